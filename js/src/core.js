// The way into the WebAssembly module. `wasm/src/abi.rs` is the other side.
import base64 from '../dist/wasm.js';
import { AmerikanerError } from './error.js';

/**
 * @typedef {object} Core
 * @property {WebAssembly.Memory} memory
 * @property {() => void} prepare
 * @property {(length: number) => void} buffer_reset
 * @property {() => number} buffer_start
 * @property {() => number} buffer_length
 * @property {(length: number) => number} respond
 */

const NEWLINE = 10;
/** An instance never gives memory back, so one that a large file has grown past this is dropped. */
const MOST_BYTES = 256 << 20;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** @type {WebAssembly.Module | undefined} */
let compiled;
/** @type {Core | undefined} */
let running;

/** The module is in the script and is compiled at the first call, so nothing is fetched or awaited. */
function start() {
  try {
    compiled ??= new WebAssembly.Module(fromBase64(base64));
    const instance = new WebAssembly.Instance(compiled, { host: { now: () => performance.now() } });
    const core = /** @type {Core} */ (/** @type {unknown} */ (instance.exports));
    core.prepare();
    return core;
  } catch (cause) {
    throw new AmerikanerError('unsupported', `WebAssembly cannot be run here: ${cause}`, null, { cause });
  }
}

/** @param {string} text */
function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** @param {Core} core */
function buffer(core) {
  return new Uint8Array(core.memory.buffer, core.buffer_start() >>> 0, core.buffer_length() >>> 0);
}

/**
 * @param {Core} core
 * @param {string} text
 * @param {Uint8Array} [file]
 */
function respond(core, text, file) {
  // A UTF-16 unit takes at most three bytes.
  core.buffer_reset(3 * text.length + (file?.length ?? 0));
  const request = buffer(core);
  const { written } = encoder.encodeInto(text, request);
  if (file) request.set(file, written);
  return core.respond(written + (file?.length ?? 0));
}

/**
 * @param {string} place
 * @param {unknown} value
 * @param {(key: string, value: unknown) => unknown} [replacer]
 */
function stringify(place, value, replacer) {
  try {
    return JSON.stringify(value, replacer);
  } catch (cause) {
    throw new AmerikanerError('malformed', `${place} must be plain JSON: ${cause}`, null, { cause });
  }
}

/**
 * JSON would turn NaN and the infinities into null, which means "use the default".
 * @param {string} _key
 * @param {unknown} value
 */
function keepNonFinite(_key, value) {
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
}

/**
 * Sends a request, with a state's text or a file's bytes.
 * @param {{ call: string } & Record<string, unknown>} request
 * @param {string | Uint8Array} [data]
 * @returns {{ answer: any, bytes: Uint8Array }}
 */
export function exchange(request, data = '') {
  const line = `${stringify('the arguments', request, keepNonFinite)}\n`;
  const core = (running ??= start());
  let granted;
  try {
    granted = typeof data === 'string' ? respond(core, line + data) : respond(core, line, data);
  } catch (cause) {
    // It stopped in the middle of something. It held only caches, so the next call starts a new one.
    running = undefined;
    const panic = decoder.decode(buffer(core).subarray(0, 1000));
    const detail = panic.startsWith('panicked') ? panic : cause;
    throw new AmerikanerError('internal', `the engine failed, or ran out of memory: ${detail}`, null, { cause });
  }
  if (core.memory.buffer.byteLength > MOST_BYTES) running = undefined;
  const reply = buffer(core);
  const end = reply.indexOf(NEWLINE);
  const answer = JSON.parse(decoder.decode(reply.subarray(0, end)));
  if (!granted) throw new AmerikanerError(answer.code, answer.message, answer.paragraph);
  return { answer, bytes: reply.slice(end + 1) };
}

/**
 * Asks something about a state.
 * @param {unknown} state
 * @param {{ call: string } & Record<string, unknown>} request
 * @returns {any}
 */
export function ask(state, request) {
  if (state instanceof Object && 'dinHånd' in state && !('hender' in state)) {
    throw new AmerikanerError('malformed', "state: expected the whole state, not a seat's view");
  }
  return exchange(request, stringify('state', state) ?? 'null').answer;
}

/** 256 secure bits, as 64 hex digits. */
export function randomSeed() {
  if (!globalThis.crypto?.getRandomValues) {
    throw new AmerikanerError('unsupported', 'a secure seed needs crypto.getRandomValues, which is missing here');
  }
  const bytes = crypto.getRandomValues(new Uint8Array(32));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
