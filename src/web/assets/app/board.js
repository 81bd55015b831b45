// Following a tournament.
import { element } from '../shared/dom.js';
import { ask, pause, tournamentPath } from './api.js';
import { countdown } from './controls.js';
import { deviceId } from './storage.js';
/** @import { Board, RoomBoard, Words } from './types.d.ts' */

const EVERY_MS = 2000;
/** A draw may begin at any moment, and waits only two seconds for a phone. */
const BETWEEN_ROUNDS_MS = 700;

/**
 * Calls `draw` after each look, until the signal is aborted or the link is refused.
 * @param {string} name
 * @param {string} token
 * @param {AbortSignal} signal
 * @param {(board: any) => void} draw
 */
export function followBoard(name, token, signal, draw) {
  let hurry = () => {};
  const run = async () => {
    for (let [version, board] = ['', /** @type {Board | null} */ (null)]; ;) {
      const hurried = new Promise((resolve) => {
        hurry = () => resolve(undefined);
      });
      const answer = await ask(tournamentPath(name, `/board?version=${version}&device=${deviceId()}`), {
        token,
        signal,
      });
      version = answer.version;
      board = answer.board ? { ...answer.board, skew: answer.now - Date.now() } : board;
      draw(board);
      await Promise.race([pause(board?.playing || board?.closed ? EVERY_MS : BETWEEN_ROUNDS_MS), hurried]);
    }
  };
  return { done: run(), refresh: () => hurry() };
}

/**
 * A hash in groups of four, for reading aloud.
 * @param {string} hash
 */
export const fingerprint = (hash) => element('code', 'fingerprint', hash.replace(/.{4}/g, '$& ').trim());

/**
 * @param {Board} board
 * @param {Words} words
 */
export function timeLeft({ ends, skew }, words) {
  return ends !== null && element('p', 'time-left', `${words.timeLeft} `, countdown(words.timeLeft, ends - skew));
}

/**
 * @param {NonNullable<Board['rollCall']>} call
 * @param {Words} words
 */
export const rollTitle = ({ round, final, present }, words) =>
  final ? words.finalCalled : words.rollCalled(round, present);

/**
 * Where a round's chance came from.
 * @param {RoomBoard['rounds'][number]} round
 * @param {Words} words
 */
export const chanceOf = ({ phones, missing, outsideValue }, words) =>
  [
    phones.length > 0 && words.fromPhones(phones.join(', ')),
    missing.length > 0 && words.noValueFrom(missing.join(', ')),
    outsideValue && words.fromDice(outsideValue, ''),
  ]
    .filter(Boolean)
    .join(' ');

/**
 * Everybody is told of a roll call that was taken back, until its round is drawn.
 * @param {Board} board
 * @param {Words} words
 */
export const recalls = ({ recalled, rollCall }, words) =>
  recalled
    .filter(({ round }) => round === rollCall?.round)
    .map(({ round, grounds: { by, why } }) => element('p', 'alert', words.recalled(by, round, why)));

/**
 * Those who have checked in, under names that tell namesakes apart.
 * @param {RoomBoard} board
 */
export function labelled({ players, ranking }) {
  const labels = new Map(ranking.standings.map(({ id, label }) => [id, label]));
  return players
    .map((player) => ({ ...player, label: labels.get(player.id) ?? player.name }))
    .toSorted((a, b) => a.label.localeCompare(b.label, 'nb'));
}

export const commitmentText = (/** @type {Board['opening']} */ opening) => `${JSON.stringify(opening, null, 2)}\n`;
