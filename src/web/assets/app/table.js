// One table, for a seat or a spectator.
import { withCards } from '../shared/cards.js';
import { element } from '../shared/dom.js';
import { scoreTable } from '../shared/scores.js';
import { otherDevices } from './access.js';
import { ask, gamePath, tablePath } from './api.js';
import { drawChoices, legalNow, nothingPicked, picksOf, tapCard } from './choices.js';
import { address, button, countdown, update } from './controls.js';
import { prepareDeck } from './deck.js';
import { askFirst } from './dialog.js';
import { afterwards, roundResult, winnerOf } from './ending.js';
import { scoreRow, showMenu, showScore, shownRounds } from './extras.js';
import { followGame } from './feed.js';
import { lastTrick, liveFelt } from './felt.js';
import { heldHand } from './hand.js';
import { celebrate } from './motion.js';
import { notices } from './notices.js';
import { keepSeat, seatIn } from './seats.js';
import { liveSheet } from './sheet.js';
import { shell } from './shell.js';
import { sound } from './signals.js';
import { deviceId } from './storage.js';
import { warnings } from './witness-panel.js';
import { contribute, followAsWitness, listWitness, witnessId, witnessOf } from './witness.js';
/** @import { Api, Feed, Scene, Screen } from './types.d.ts' */

const LOW_TIME_MS = 5000;

const isOver = (/** @type {Feed} */ { scene, isBehind }) => scene.now.status !== 'running' && !isBehind;

/**
 * Between two of a tournament's games the phone goes back to the player's own page, to witness the next draw.
 * @param {Screen} screen
 * @param {string} game
 */
async function awaitNextRound({ params, signal }, game) {
  const [player, token] = [params.get('player'), params.get('pass') ?? ''];
  if (player === null) return;
  let before = '';
  await followAsWitness(await witnessOf(witnessId(token)), player, token, signal, (board) => {
    const now = `${board.notes} ${board.closed}`;
    if (now !== (before ||= now) && (board.rollCall || board.closed || board.own.games.at(-1)?.game !== game))
      location.hash = address({ player, token });
  }).done;
}

/**
 * The cloth, the hand and the choices of a game whose cards are dealt here.
 * @param {Screen} screen
 * @param {(text: string) => void} say
 */
function cardTable(screen, say) {
  const { words, signal } = screen;
  const [standing, score, controls] = [
    element('p', 'standing'),
    element('div', { class: 'side-score', tabindex: 0 }),
    element('div', 'stack controls'),
  ];
  const [told, trick] = [element('p', { id: 'told', 'aria-live': 'polite' }), element('p', 'last-trick')];
  let [picked, pickedAt, usesKeys, hurry] = [nothingPicked(), -1, false, 0];
  /** @type {Feed} */
  let feed;
  const pick = (/** @type {Partial<typeof picked>} */ change) => {
    picked = { ...picked, ...change, since: Date.now() };
    say('');
    drawControls();
  };
  const chooser = () => ({ screen, feed, words, picked, pick, hint: say });
  const hand = heldHand(words, (card, event) => {
    const wasSending = feed.isSending;
    tapCard(chooser(), card, event);
    return feed.isSending && !wasSending;
  });
  const cloth = liveFelt(words, hand.boxOf);
  addEventListener('keydown', () => (usesKeys = true), { signal });
  addEventListener('pointerdown', () => (usesKeys = false), { signal });
  signal.addEventListener('abort', () => clearTimeout(hurry));

  async function suggest() {
    /** @type {Api['Hint']} */
    const { revision, handling } = await ask(gamePath(feed.game, '/hint'), {
      token: feed.token,
      signal,
      patience: 30_000,
    });
    if (revision !== feed.scene.now.revision || !legalNow(feed)) return;
    pick(picksOf(handling));
    say(words.hinted);
  }

  function prompt() {
    const [{ names, seat, help, mayHint }, { view }, choices] = [feed.scene, feed.frame, drawChoices(chooser())];
    const waits = feed.isSending
      ? words.sending
      : view.iTur !== null && view.iTur !== seat && words.waitingFor(names[view.iTur]);
    const meaning = choices && (choices.meaning ?? help?.task);
    return [
      element(
        'div',
        choices ? 'row prompt own' : 'row prompt',
        element('div', 'wide', element('p', '', choices?.prompt ?? waits), meaning && element('small', '', meaning)),
        feed.deadline !== null && !feed.isBehind && countdown(words.timeLeft, feed.deadline),
        choices && (choices.send || (mayHint && button('hint', words.hint, suggest, 'small'))),
      ),
      choices?.options,
    ];
  }

  function drawControls() {
    const [{ view }, legal, { isHeld, isBehind, isSending, deadline }] = [feed.frame, legalNow(feed), feed];
    hand.show(isOver(feed) ? { ...view, dinHånd: [] } : view, legal, picked.cards);
    const data = [
      view.fase,
      view.iTur,
      legal,
      picked,
      isHeld,
      isBehind,
      isSending,
      isOver(feed),
      deadline && Math.round(deadline / 1000),
    ];
    update(controls, data, () =>
      isOver(feed) ? [] : [...prompt(), view.fase === 'RUNDE_SLUTT' && roundResult(feed, words)],
    );
    controls.parentElement?.classList.toggle('is-naming', legal?.fase === 'VELG');
    const next = controls.querySelector('.offered') ?? hand.node.querySelector('.offered');
    const focus = document.activeElement;
    const isLost =
      !focus?.matches('.offered, .primary, .naming *') &&
      (focus === document.body || controls.contains(focus) || hand.node.contains(focus));
    if (usesKeys && isLost && pickedAt !== feed.scene.now.revision && next instanceof HTMLElement) next.focus();
  }

  /** @param {Feed} fed */
  function show(fed) {
    if (!feed) prepareDeck();
    feed = fed;
    const { scene, frame, deadline } = feed;
    const isHerTurn = Boolean(legalNow(feed)) && scene.now.visning.iTur !== null;
    if (pickedAt !== scene.now.revision) picked = nothingPicked();
    // Before the hand, since her card flies from where it lay there.
    cloth.show(feed);
    update(standing, frame.standing, () => [
      element('span', '', frame.standing[0]),
      element('b', '', frame.standing[1]),
    ]);
    update(told, frame.revision, () =>
      withCards(frame.text.slice(0, frame.view.fase === 'SPILL' ? 3 : 2).join(' ') || ' '),
    );
    update(trick, [frame.view.fase, frame.view.forrigeStikk], () => lastTrick(feed, words));
    const rounds = shownRounds(feed);
    update(score, [rounds.length, scene.names], () => [
      scoreTable(
        scene.names,
        rounds.toReversed().map((round) => scoreRow(round, words)),
        words,
      ),
    ]);
    drawControls();
    if (isHerTurn && pickedAt !== scene.now.revision) sound('turn');
    if (legalNow(feed)) pickedAt = scene.now.revision;
    clearTimeout(hurry);
    const untilLow = (deadline ?? 0) - LOW_TIME_MS - Date.now();
    if (isHerTurn && untilLow > 0) hurry = setTimeout(() => sound('hurry'), untilLow);
    document.title = isHerTurn ? `${words.yourTurn} · Amerikaner` : 'Amerikaner';
  }

  return { nodes: [standing, cloth.node, score, element('div', 'story', told, trick), controls, hand.node], show };
}

/** @param {Screen} screen */
export const showTable = async (screen) => {
  const { words, params, root } = screen;
  const [game, link] = [params.get('game') ?? '', params.get('link')];
  const join = (/** @type {string} */ token) =>
    ask(gamePath(game, '/join'), { token, signal: screen.signal, body: { device: deviceId() } });
  // While a bot has her seat its link leads nowhere, but her token does.
  const orOwn = (/** @type {unknown} */ error) => seatIn(game) ?? Promise.reject(error);
  /** @type {string} */
  const token = link ? (await join(link).catch(orOwn)).token : (params.get('token') ?? screen.director);
  const [tools, above, ending] = [
    element('div', 'row'),
    element('div', { class: 'stack notices', role: 'status' }),
    element('div'),
  ];
  const hint = element('p', { id: 'hint', role: 'alert' });
  const main = shell(screen, 'Amerikaner', 'playing', tools);
  const say = (/** @type {string} */ text) =>
    (text || hint.textContent) &&
    hint.replaceChildren(text && element('span', '', ...withCards(text[0].toUpperCase() + text.slice(1))));
  const call = (/** @type {boolean} */ calling) => ask(gamePath(game, '/call'), { token, body: { calling } });
  const [cards, sheet] = [cardTable(screen, say), liveSheet(screen)];
  let [shown, wasRunning, remembered] = [/** @type {unknown} */ (null), false, ''];

  /** @type {{ scene?: Scene, texts: string[] }} */
  let warned = { texts: [] };

  /** @param {Feed} feed */
  function draw(feed) {
    const { scene } = feed;
    const { now, seat, names } = scene;
    const [part, mayCall] = [now.sheet ? sheet : cards, scene.isDrawn && seat !== null];
    if (shown !== part) {
      main.classList.toggle('cards', !now.sheet);
      main.replaceChildren(above, hint, ending, ...part.nodes);
      shown = part;
    }
    const isEarly = !scene.isDrawn && now.visning.rundeNr === 0;
    // A frame is drawn for each card, and the witness has news only with a new scene.
    if (warned.scene !== scene) warned = { scene, texts: seat === null ? [] : warnings(feed.witness, words, isEarly) };
    const alarms = [...warned.texts];
    const hindered = { 'other-key': words.otherKey, forged: words.forged, 'no-key': '' }[feed.hindrance ?? 'no-key'];
    if (hindered && now.status === 'running') alarms.push(hindered);
    update(
      above,
      [alarms, scene.isCalling, scene.devices, scene.missed, scene.wishing, scene.bots, now.clock?.paused, now.status],
      () => [
        mayCall && scene.isCalling && button('stop-calling', words.calling, () => call(false), 'calling large'),
        ...alarms.map((text) => element('p', 'alert wrong', text)),
        otherDevices(scene.devices, words),
        ...notices(feed, words),
      ],
    );
    update(tools, Boolean(now.sheet), () => [
      mayCall && button('call', words.director, () => askFirst(screen, words.callDirector, () => call(true)), 'plain'),
      !now.sheet && button('score', words.score, () => showScore(screen, feed), 'plain'),
      button('rules', words.menu, () => showMenu(screen, feed), 'plain'),
    ]);
    part.show(feed);
    update(ending, [isOver(feed), scene.result, scene.adjustments, isOver(feed) && scene.wishing], () => [
      isOver(feed) && afterwards(screen, feed),
    ]);
    if (wasRunning && isOver(feed)) {
      scrollTo(0, 0);
      if (winnerOf(feed) !== null && (now.sheet || winnerOf(feed) === seat)) {
        celebrate(root);
        sound('win');
      }
    }
    wasRunning = !isOver(feed);
    const state = JSON.stringify([wasRunning, names]);
    if (seat !== null && !params.has('player') && state !== remembered)
      keepSeat(game, wasRunning ? { token, names } : null);
    remembered = state;
  }

  /** @param {Scene} scene */
  async function witnessFor({ isDrawn }) {
    const [id, player] = [witnessId(params.get('pass') ?? token), params.get('player')];
    const witness = await witnessOf(id);
    if (witness) listWitness(id, player ?? game);
    if (witness && !isDrawn) await contribute(witness, tablePath(game, '/chance'), token, screen.signal);
    return witness;
  }

  await Promise.all([followGame(screen, game, token, draw, say, witnessFor), awaitNextRound(screen, game)]);
};
