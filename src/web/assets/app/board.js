// Following a tournament.
import { element } from '../shared/dom.js';
import { ask, pause, tournamentPath } from './api.js';
import { countdown } from './controls.js';
import { deviceId } from './storage.js';
/** @import { Board, Words } from './types.d.ts' */

const EVERY_MS = 2000;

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
      await Promise.race([pause(EVERY_MS), hurried]);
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

export const commitmentText = (/** @type {Board['opening']} */ opening) => `${JSON.stringify(opening, null, 2)}\n`;
