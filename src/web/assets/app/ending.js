// A round's result, and what comes after the game.
import { element, nameTag } from '../shared/dom.js';
import { scoreTable } from '../shared/scores.js';
import { number } from '../shared/words.js';
import { ask, gamePath } from './api.js';
import { legalNow } from './choices.js';
import { costliestMoves } from './coach.js';
import { address, button, linkTo, row } from './controls.js';
import { openReport, proofButton, scoreRow, shownRounds } from './extras.js';
import { keepSeat } from './seats.js';
import { joinWithKey } from './witness.js';
/** @import { Api, Feed, Screen, Words } from './types.d.ts' */

/**
 * @param {Feed} feed
 * @param {Words} words
 */
function lastRound(feed, words) {
  const round = shownRounds(feed).at(-1);
  return round ? [scoreTable(feed.scene.names, [scoreRow(round, words)], words), element('p', 'quiet', round.why)] : [];
}

/**
 * @param {Feed} feed
 * @param {Words} words
 */
export function roundResult(feed, words) {
  return element(
    'section',
    { class: 'panel result', tabindex: 0, 'aria-label': words.score },
    ...lastRound(feed, words),
    (feed.isHeld || legalNow(feed) !== null) &&
      feed.scene.seat !== null &&
      row(
        element('span', 'wide quiet', feed.isBehind && words.nextHasBegun),
        button('next', words.nextRound, feed.release, 'primary offered'),
      ),
  );
}

/** @param {Feed} feed */
export function winnerOf({ scene: { now } }) {
  return now.status === 'finished' ? now.visning.vinner : null;
}

/**
 * @param {Screen} screen
 * @param {Feed} feed
 */
export function afterwards(screen, feed) {
  const { words, params } = screen;
  const { game, token, scene } = feed;
  const { names, seat, wishing, now } = scene;
  const [player, pass, winner] = [params.get('player'), params.get('pass'), winnerOf(feed)];
  const again = async () => {
    /** @type {Api['Seated']} */
    const next = await joinWithKey(`again ${game}`, (key) => ask(gamePath(game, '/again'), { token, body: { key } }));
    keepSeat(next.id, { token: next.token, names, isWaiting: true });
    location.hash = address(next.started ? { game: next.id, token: next.token } : { table: next.id });
  };
  const totals = now.visning.totalPoeng.map((total, place) => total + scene.adjustments[place]);
  const order = [...totals.keys()].toSorted(
    (a, b) => Number(b === winner) - Number(a === winner) || totals[b] - totals[a],
  );
  const others = wishing.filter((other) => other !== seat).map((other) => names[other]);
  const isOwn = winner !== null && winner === seat && !now.sheet;
  return element(
    'section',
    { class: 'panel result final', tabindex: 0, 'aria-label': words.score },
    winner !== null && element('div', { class: 'crown', 'aria-hidden': 'true' }, '♛\ufe0e'),
    element('h2', '', isOwn ? words.youWon : scene.result),
    !now.sheet &&
      element(
        'ol',
        'places',
        ...order.map((place) =>
          element(
            'li',
            place === winner ? 'first' : '',
            nameTag(place, names[place]),
            element('b', '', number(totals[place], words)),
          ),
        ),
      ),
    now.visning.fase === 'FERDIG' &&
      !now.sheet &&
      element('details', '', element('summary', '', words.lastRound), ...lastRound(feed, words)),
    others.length > 0 && element('p', { class: 'alert', role: 'status' }, words.wantsAgain(others.join(', '))),
    row(
      player !== null && linkTo({ player, token: pass ?? '' }, words.toTournament, 'button primary'),
      seat !== null &&
        !scene.isDrawn &&
        button('again', others.length > 0 ? words.joinAgain : words.again, again, 'primary'),
      button('report', words.report, () => openReport(game, token)),
      player === null && proofButton(screen, feed),
    ),
    seat !== null && !now.sheet && costliestMoves(screen, feed),
  );
}
