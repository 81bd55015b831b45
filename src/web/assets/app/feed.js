// Following one game over a line that may fail, at a pace that a person can follow.
import { holds } from '../shared/cards.js';
import { Refusal, ask, gamePath, pause } from './api.js';
import { explain } from './dialog.js';
import { deviceId, keep, kept, randomId } from './storage.js';
import { unlessRefused } from './witness.js';
/** @import { Play } from '../shared/types.d.ts' */
/** @import { Feed, Frame, Scene, Screen, Witness } from './types.d.ts' */

/** The time between two moves of bots. */
export const PACES = { slow: 1200, normal: 700, instant: 0 };
/** A page that has this many frames to show hurries. */
const FAR_BEHIND = 12;
const SPECTATOR_READS_MS = 5000;

/**
 * A person's move is shown at once. A bot's waits, and longer after a whole trick.
 * @param {Frame} shown
 * @param {Frame[]} waiting
 */
function gapBefore(shown, waiting) {
  const pace = PACES[kept('pace', /** @type {keyof typeof PACES} */ ('normal'))];
  if (!waiting[0].byBot || document.hidden) return 0;
  if (waiting.length > FAR_BEHIND) return pace / 5;
  return shown.view.bord.length === 0 && shown.view.forrigeStikk ? pace * 1.7 : pace;
}

/**
 * @param {Frame} frame
 * @param {Play} play
 * @returns {Frame}
 */
function withPlayed(frame, { spiller, kort }) {
  const { view } = frame;
  const held = view.dinHånd.filter((card) => !holds([kort], card));
  return { ...frame, view: { ...view, dinHånd: held, bord: [...view.bord, { spiller, kort }], iTur: null } };
}

/**
 * Calls `draw` whenever there is something new to show. It ends only if the link is refused, or the screen is left.
 * @param {Screen} screen
 * @param {string} game
 * @param {string} token
 * @param {(feed: Feed) => void} draw
 * @param {(text: string) => void} hint
 * @param {(scene: Scene) => Promise<Witness | null>} witnessFor is asked once, if the token is a seat's
 */
export const followGame = async ({ lang, words, signal }, game, token, draw, hint, witnessFor = async () => null) => {
  const look = (/** @type {string} */ query) =>
    /** @type {Promise<Scene>} */ (
      ask(gamePath(game, `/scene?lang=${lang}&device=${deviceId()}${query}`), { token, signal })
    );
  const standstill = (/** @type {Scene} */ { now, frames, standing }) => ({
    revision: now.revision,
    view: now.visning,
    text: frames.at(-1)?.text ?? [],
    byBot: false,
    standing,
  });
  const unsent = `unsent ${token}`;
  /** @type {Frame[]} */
  let waiting = [];
  let [shownAt, isShowing, acknowledged, isOnItsWay, reading] = [0, false, 0, false, 0];

  function redraw() {
    feed.isBehind = waiting.length > 0;
    // The server gives her a while to read a result. It goes away before her own time would pay for it.
    const { seat, now } = feed.scene;
    clearTimeout(reading);
    if (feed.isHeld && feed.deadline && now.clock && seat !== null && now.visning.iTur === seat) {
      const own = now.clock.moveMs + now.clock.banksMs[seat] + waiting.length * PACES.slow;
      reading = setTimeout(feed.release, feed.deadline - own - Date.now());
    }
    feed.isSending = isOnItsWay || acknowledged > feed.scene.now.revision;
    if (!signal.aborted) draw(feed);
  }

  async function showWaiting() {
    if (isShowing) return;
    isShowing = true;
    while (waiting.length > 0 && !feed.isHeld) {
      const wait = shownAt + gapBefore(feed.frame, waiting) - Date.now();
      if (wait > 0) await pause(wait);
      const frame = waiting.shift();
      if (!frame) break;
      // The result stays until its reader is done, whoever asks for the next round.
      feed.isHeld = frame.view.fase === 'RUNDE_SLUTT' && feed.frame.view.fase !== 'RUNDE_SLUTT';
      if (feed.isHeld && feed.scene.seat === null) setTimeout(feed.release, SPECTATOR_READS_MS);
      [feed.frame, shownAt] = [frame, Date.now()];
      redraw();
    }
    isShowing = false;
  }

  /** @param {Scene} scene */
  function take(scene) {
    const { deadline, clock, sheet } = scene.now;
    const steps = scene.isJump ? [] : scene.frames.map(({ view }) => view);
    // No step is drawn that the club has not signed for.
    const [follows, hindrance] = witness?.(
      (phone) => /** @type {const} */ ([phone.see(scene.now, steps), phone.hindrance(scene.now)]),
    ) ?? [true, null];
    Object.assign(feed, {
      hindrance,
      scene,
      rounds: scene.rounds ?? feed.rounds,
      deadline: deadline && clock && Date.now() + deadline - clock.now,
    });
    if (scene.isJump || sheet || (!follows && steps.length > 0))
      [waiting, acknowledged, feed.frame, feed.isHeld] = [
        [],
        0,
        standstill(scene),
        scene.now.visning.fase === 'RUNDE_SLUTT' && scene.seat !== null,
      ];
    else waiting.push(...scene.frames);
    showWaiting();
    redraw();
  }

  /**
   * The request is kept until it is answered, so that a reload sends the very same one.
   * @param {{ route: string, body: any }} request
   */
  async function deliver(request) {
    keep(unsent, request);
    isOnItsWay = true;
    // Her own card moves at once, and goes back if the server refuses it.
    const [before, { handling, revision }] = [feed.frame, request.body];
    const hoped =
      handling?.type === 'SPILL' && revision === feed.scene.now.revision ? withPlayed(before, handling) : before;
    feed.frame = hoped;
    feed.isSending = true;
    hint('');
    // The card that she tapped is on its way already, and its first frame must not wait for the whole table.
    if (hoped === before) redraw();
    else requestAnimationFrame(() => setTimeout(redraw));
    let isDone = true;
    try {
      acknowledged = (
        await ask(gamePath(game, `/${request.route}?lang=${lang}`), { token, signal, body: request.body })
      ).revision;
    } catch (error) {
      if (signal.aborted) return false;
      const isLate = error instanceof Refusal && ['conflict', 'diverged'].includes(error.code);
      if (!isLate || request.body.handling?.type !== 'NESTE') hint(isLate ? words.movedOn : explain(error, words));
      if (feed.frame === hoped) feed.frame = before;
      isDone = false;
    }
    keep(unsent, null);
    isOnItsWay = false;
    redraw();
    return isDone;
  }

  /** @param {Scene} scene */
  async function withKey(scene) {
    const { now, seat, bots } = scene;
    if (!witness || now.proof || now.status !== 'running' || seat === null || bots[seat]) return scene;
    const body = { key: witness((phone) => phone.key) };
    const keyed = await ask(gamePath(game, '/key'), { token, signal, body }).catch(unlessRefused);
    return keyed ? look('') : scene;
  }

  const glimpse = await look('');
  const witness = glimpse.seat === null ? null : await witnessFor(glimpse);
  const first = await withKey(glimpse);
  /** @type {Feed} */
  const feed = {
    game,
    token,
    witness,
    hindrance: null,
    scene: first,
    frame: standstill(first),
    rounds: [],
    deadline: null,
    isBehind: false,
    isSending: false,
    isHeld: false,
    release() {
      feed.isHeld = false;
      if (feed.scene.now.lovlige?.fase === 'RUNDE_SLUTT' && feed.scene.now.visning.rundeNr === feed.frame.view.rundeNr)
        feed.send('actions', { handling: { type: 'NESTE' } });
      showWaiting();
      redraw();
    },
    async send(route, body) {
      const { now } = feed.scene;
      if (feed.isSending) return false;
      const signature = feed.hindrance ? undefined : witness?.((phone) => phone.sign(now, body));
      return deliver({
        route,
        body: { ...body, signature, revision: now.revision, head: now.head, commandId: randomId() },
      });
    },
    wish(route, body) {
      const signature = feed.hindrance ? undefined : witness?.((phone) => phone.signWish(feed.scene.now, route));
      return ask(gamePath(game, `/${route}`), { token, body: { ...body, signature } });
    },
  };
  take(first);
  const left = kept(unsent, null);
  if (left) deliver(left);
  for (;;)
    take(
      await withKey(
        await look(`&since=${feed.scene.now.revision}&head=${feed.scene.now.head}&calling=${feed.scene.isCalling}`),
      ),
    );
};
