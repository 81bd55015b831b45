// One table, for a seat or a spectator.
import { cardFace, withCards } from '../shared/cards.js';
import { element } from '../shared/dom.js';
import { scoreTable } from '../shared/scores.js';
import { drawTable } from '../shared/table.js';
import { otherDevices } from './access.js';
import { ask, gamePath } from './api.js';
import { followBoard } from './board.js';
import { drawChoices, drawHand, legalNow, nothingPicked } from './choices.js';
import { address, button, countdown, redraw, row, update } from './controls.js';
import { askFirst } from './dialog.js';
import { afterwards, scoreRow, showMenu, showScore, shownRounds } from './extras.js';
import { followGame } from './feed.js';
import { drawSheet } from './sheet.js';
import { shell } from './shell.js';
import { deviceId, keep } from './storage.js';
import { witness } from './witness.js';
/** @import { Feed, PlayerBoard, Screen, Words } from './types.d.ts' */

/**
 * The cloth with its seats and cards. The own hand is drawn apart from it.
 * @param {Feed} feed
 * @param {Words} words
 */
export function felt({ frame: { view }, scene: { names, now, adjustments }, isBehind }, words) {
  return drawTable(view, words, {
    names,
    adjustments,
    acting: now.status === 'running' || isBehind ? view.iTur : null,
  });
}

/**
 * @param {Feed} feed
 * @param {Words} words
 */
function lastTrick(
  {
    frame: {
      view: { forrigeStikk: trick, fase },
    },
    scene: { names },
  },
  words,
) {
  const cards = trick
    ? trick.kort.map(({ spiller, kort }) =>
        cardFace(kort, words, spiller === trick.vinner ? 'winner' : '', names[spiller]),
      )
    : [];
  // The line is there from the first trick, so that the hand below it stays in its place.
  return (
    fase === 'SPILL' &&
    element(
      'p',
      'last-trick',
      trick && words.lastTrick,
      ...cards,
      trick && element('bdi', '', `→ ${names[trick.vinner]}`),
    )
  );
}

/**
 * @param {Feed} feed
 * @param {Words} words
 */
function roundResult(feed, words) {
  const rows = shownRounds(feed)
    .slice(-1)
    .map((round) => scoreRow(round, words));
  return element(
    'section',
    'panel result',
    scoreTable(feed.scene.names, rows, words),
    feed.isHeld &&
      feed.scene.seat !== null &&
      row(
        element('span', 'wide quiet', feed.isBehind && words.nextHasBegun),
        button('next', words.nextRound, feed.release, 'primary offered'),
      ),
  );
}

/**
 * Between two of a tournament's games the phone goes back to the player's own page, to witness the next draw.
 * @param {Screen} screen
 * @param {string} game
 */
function awaitNextRound({ params, signal }, game) {
  const [player, token] = [params.get('player'), params.get('pass') ?? ''];
  let before = '';
  return (
    player !== null &&
    followBoard(player, token, signal, (/** @type {PlayerBoard} */ board) => {
      witness(board);
      const now = `${board.signedHeads.length} ${board.closed}`;
      if (now !== (before ||= now) && (board.rollCall || board.closed || board.own.games.at(-1)?.game !== game))
        location.hash = address({ player, token });
    }).done
  );
}

/** @param {Screen} screen */
export const showTable = async (screen) => {
  const { words, params } = screen;
  const [game, link] = [params.get('game') ?? '', params.get('link')];
  const join = (/** @type {string} */ token) =>
    ask(gamePath(game, '/join'), { token, signal: screen.signal, body: { device: deviceId() } });
  /** @type {string} */
  const token = link ? (await join(link)).token : (params.get('token') ?? screen.director);
  const [tools, cloth, controls, footer] = [
    element('div', 'row'),
    element('div', 'stack cloth'),
    element('div', 'stack controls'),
    element('div', 'stack'),
  ];
  const [told, hint] = [
    element('p', { id: 'told', 'aria-live': 'polite' }),
    element('p', { id: 'hint', role: 'alert' }),
  ];
  const [others, called] = [
    element('div', { hidden: '' }),
    element('div', { class: 'calls', role: 'status', hidden: '' }),
  ];
  shell(screen, 'Amerikaner', 'playing', tools).append(called, others, cloth, told, hint, controls, footer);
  const say = (/** @type {string} */ text) =>
    hint.replaceChildren(text && element('span', '', ...withCards(text[0].toUpperCase() + text.slice(1))));
  let [picked, pickedAt, usesKeys] = [nothingPicked(), -1, false];
  addEventListener(
    'keydown',
    () => {
      usesKeys = true;
    },
    { signal: screen.signal },
  );
  addEventListener(
    'pointerdown',
    () => {
      usesKeys = false;
    },
    { signal: screen.signal },
  );

  /** @param {Feed} feed */
  function drawControls(feed) {
    const {
      scene: { names, now, seat },
      frame: { view },
      deadline,
    } = feed;
    const pick = (/** @type {Partial<typeof picked>} */ change) => {
      picked = { ...picked, ...change, since: Date.now() };
      say('');
      drawControls(feed);
    };
    const chooser = { feed, words, picked, pick, hint: say };
    const isOver = now.status !== 'running' && !feed.isBehind;
    update(
      controls,
      [
        view,
        legalNow(feed),
        picked,
        feed.isHeld,
        feed.isHeld && feed.isBehind,
        feed.isSending,
        isOver,
        now.clock?.paused,
        deadline && Math.round(deadline / 1000),
      ],
      () => {
        const choices = drawChoices(chooser);
        const waits = feed.isSending
          ? words.sending
          : view.iTur !== null && view.iTur !== seat && words.waitingFor(names[view.iTur]);
        return [
          !isOver &&
            (view.fase !== 'RUNDE_SLUTT' || deadline !== null) &&
            element(
              'div',
              choices ? 'row prompt own' : 'row prompt',
              element('p', 'wide', choices?.prompt ?? waits),
              deadline !== null && countdown(words.timeLeft, deadline),
              choices?.send,
            ),
          now.clock?.paused &&
            seat !== null &&
            row(
              element('span', 'wide', words.paused),
              button('resume', words.resume, () => ask(gamePath(game, '/resume'), { method: 'POST', token })),
            ),
          view.dinHånd.length > 0 && !isOver && drawHand(chooser),
          choices?.options,
          ['RUNDE_SLUTT', 'FERDIG'].includes(view.fase) && view.sisteRunde && roundResult(feed, words),
        ];
      },
    );
    const next = controls.querySelector('.offered');
    const isLost =
      !controls.querySelector('.offered:focus, .primary:focus, .naming :focus') &&
      (document.activeElement === document.body || controls.contains(document.activeElement));
    if (usesKeys && isLost && pickedAt !== now.revision && next instanceof HTMLElement) next.focus();
  }

  /** @param {Feed} feed */
  function draw(feed) {
    const {
      scene,
      frame,
      scene: { now },
    } = feed;
    const isOver = now.status !== 'running' && !feed.isBehind;
    if (pickedAt !== now.revision) picked = nothingPicked();
    const call = (/** @type {boolean} */ calling) => ask(gamePath(game, '/call'), { token, body: { calling } });
    const mayCall = scene.isDrawn && scene.seat !== null;
    update(called, scene.isCalling, () => [
      mayCall && scene.isCalling && button('stop-calling', words.calling, () => call(false), 'calling large'),
    ]);
    update(tools, Boolean(now.sheet), () => [
      mayCall && button('call', words.director, () => askFirst(screen, words.callDirector, () => call(true)), 'plain'),
      !now.sheet && button('score', words.score, () => showScore(screen, feed), 'plain'),
      button('rules', words.rules, () => showMenu(screen, feed), 'plain'),
    ]);
    update(cloth, [frame.revision, now.sheet && now.revision, scene.names, scene.adjustments, isOver], () =>
      now.sheet ? drawSheet(screen, feed, now.sheet) : [felt(feed, words), lastTrick(feed, words)],
    );
    update(told, frame.revision, () =>
      withCards(frame.text.slice(0, frame.view.fase === 'SPILL' ? 3 : 2).join(' ') || ' '),
    );
    told.classList.toggle('unseen', Boolean(now.sheet));
    if (now.sheet) redraw(controls);
    else drawControls(feed);
    if (legalNow(feed)) pickedAt = now.revision;
    update(others, scene.devices, () => [otherDevices(scene.devices, words)]);
    others.hidden = !others.firstChild;
    update(footer, [isOver, scene.result], () => [isOver && afterwards(screen, feed)]);
    document.title = legalNow(feed) && now.visning.iTur !== null ? `${words.yourTurn} · Amerikaner` : 'Amerikaner';
    if (scene.seat !== null && screen.director) keep('unfinished', isOver ? null : { game, token, names: scene.names });
  }

  await Promise.all([followGame(screen, game, token, draw, say), awaitNextRound(screen, game)]);
};
