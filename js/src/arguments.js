// What a program hands in. It goes as numbers if it is spelt as the package spells it, and else as text,
// so that Rust alone decides what is accepted and words what is wrong.
/** @import * as api from '../api.js' */
/** @import { Core, PackedAction } from './core.js' */
import { CALLS, stringify } from './core.js';
import { AmerikanerError } from './error.js';
import { packAction, packState } from './pack.js';

/**
 * Hands a state to a module, for the calls that follow.
 * @param {Core} core
 * @param {api.State} state
 */
export function hold(core, state) {
  const length = packState(core.numbers(), state);
  if (length > 0 && core.run(CALLS.hold, length)) return;
  if (typeof state === 'object' && state !== null && 'dinHånd' in state && !('hender' in state)) {
    throw new AmerikanerError('malformed', "state: expected the whole state, not a seat's view");
  }
  core.ask({ call: 'hold' }, [stringify('state', state)]);
}

/**
 * @param {Core} core
 * @param {unknown} handling
 */
export function actionOf(core, handling) {
  return packAction(handling) ?? /** @type {PackedAction} */ (packAction(core.ask({ call: 'action', handling })));
}

/**
 * A seat at the table that is held.
 * @param {Core} core
 * @param {unknown} spiller
 * @returns {number}
 */
export function seatOf(core, spiller) {
  return typeof spiller === 'number' && (spiller & 7) === spiller && spiller < 6
    ? spiller
    : core.ask({ call: 'seat', spiller });
}

/**
 * @param {string} place
 * @param {unknown} data
 */
export function fileOf(place, data) {
  if (typeof data === 'string') return data;
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  // `instanceof` would miss a buffer from outside a test's sandbox.
  if (Object.prototype.toString.call(data) === '[object ArrayBuffer]')
    return new Uint8Array(/** @type {ArrayBuffer} */ (data));
  throw new AmerikanerError(
    'malformed',
    `${place}: expected a file's contents, as a string, a Uint8Array or an ArrayBuffer`,
  );
}

/** 256 secure bits, as 64 hex digits. */
export function randomSeed() {
  if (!globalThis.crypto?.getRandomValues) {
    const advice = 'in React Native, import react-native-get-random-values first';
    throw new AmerikanerError(
      'unsupported',
      `a secure seed needs crypto.getRandomValues, which is missing here; ${advice}`,
    );
  }
  const bytes = crypto.getRandomValues(new Uint8Array(32));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
