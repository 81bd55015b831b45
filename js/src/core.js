// The way into a module that is built from the Rust library. `wasm/src/abi.rs` is the other side.
import { AmerikanerError } from './error.js';

/**
 * @typedef {object} Instance
 * @property {{ buffer: ArrayBuffer }} memory
 * @property {() => void} prepare
 * @property {(length: number) => void} buffer_reset
 * @property {() => number} buffer_start
 * @property {() => number} buffer_length
 * @property {(isText: number) => void} add_part
 * @property {() => number} respond
 * @property {(isText: number) => void} take_file
 * @property {() => number} numbers_start
 * @property {() => number} numbers_length
 * @property {(call: number, subject: number, kind: number, seat: number, first: number, second: number) => number} run
 */
/** @typedef {{ host: { now: () => number, compose: () => void, progress: (share: number) => void } }} Imports */
/** @typedef {{ call: string } & Record<string, unknown>} Request */
/** @typedef {readonly [number, number, number, number]} PackedAction */

/** The calls in numbers. */
export const CALLS = { hold: 0, apply: 1, view: 2, legal: 3, legalCards: 4, append: 5, logState: 6 };

/** @type {PackedAction} */
const NO_ACTION = [0, 0, 0, 0];
/** An instance never gives memory back, so one that a large file has grown past this is dropped. */
const MOST_BYTES = 256 << 20;
/** A function takes only so many arguments. */
const UNITS_AT_ONCE = 4096;

export class Core {
  /** @param {(imports: Imports) => Instance} start */
  constructor(start) {
    this.start = start;
    /** @type {Instance | undefined} */
    this.running = undefined;
    this.view = new Int32Array(0);
    /** @type {ArrayBuffer | undefined} */
    this.viewed = undefined;
    /** @type {(share: number) => void} */
    this.onProgress = () => {};
  }

  instance() {
    if (this.running) return this.running;
    const now = () => (globalThis.performance ?? Date).now();
    const compose = () => fillBuffer(this.instance(), text(this.instance()).normalize());
    try {
      const instance = this.start({ host: { now, compose, progress: (share) => this.onProgress(share) } });
      instance.prepare();
      return (this.running = instance);
    } catch (cause) {
      throw new AmerikanerError('unsupported', `WebAssembly cannot be run here: ${cause}`, null, { cause });
    }
  }

  /** The buffer of numbers. Any call can move it. */
  numbers() {
    const instance = this.instance();
    const { buffer } = instance.memory;
    if (buffer !== this.viewed) {
      this.view = new Int32Array(buffer, instance.numbers_start() >>> 0, instance.numbers_length());
      this.viewed = buffer;
    }
    return this.view;
  }

  /**
   * Makes a call in numbers. False means that its state or its log must come in text first.
   * @param {number} call
   * @param {number} subject
   * @param {PackedAction} action
   */
  run(call, subject, action = NO_ACTION) {
    const instance = this.instance();
    let outcome;
    try {
      outcome = instance.run(call, subject, action[0], action[1], action[2], action[3]);
    } catch (cause) {
      throw this.failure(instance, cause);
    }
    if (outcome < 0) throw refusal(instance);
    return outcome > 0;
  }

  /**
   * Makes a call in text.
   * @param {Request} request
   * @param {(string | Uint8Array)[]} files a state's text, or files
   * @returns {any}
   */
  ask(request, files = []) {
    const parts = [stringify('the arguments', request, keepNonFinite), ...files];
    const instance = this.instance();
    let isGranted;
    try {
      for (const part of parts) {
        fillBuffer(instance, part);
        instance.add_part(Number(typeof part === 'string'));
      }
      isGranted = instance.respond();
    } catch (cause) {
      throw this.failure(instance, cause);
    }
    if (!isGranted) throw refusal(instance);
    return JSON.parse(text(instance));
  }

  /** The file that came with the last answer. */
  bytes() {
    this.instance().take_file(0);
    return buffer(this.instance()).slice();
  }

  /** The same as text. */
  text() {
    this.instance().take_file(1);
    return text(this.instance());
  }

  /**
   * Does work on a user's file, which can be of any size.
   * @template T
   * @param {() => T} work
   */
  withFile(work) {
    try {
      return work();
    } finally {
      if ((this.running?.memory.buffer.byteLength ?? 0) > MOST_BYTES) this.drop();
    }
  }

  /** An instance holds only caches, so the next call can start a new one. */
  drop() {
    this.running = this.viewed = undefined;
    this.view = new Int32Array(0);
  }

  /**
   * @param {Instance} instance one that stopped in the middle of something
   * @param {unknown} cause
   */
  failure(instance, cause) {
    this.drop();
    const panic = text(instance, 1000);
    const detail = panic.startsWith('panicked') ? panic : cause;
    return new AmerikanerError('internal', `the engine failed, or ran out of memory: ${detail}`, null, { cause });
  }
}

/** @param {Instance} instance */
function buffer(instance) {
  return new Uint8Array(instance.memory.buffer, instance.buffer_start() >>> 0, instance.buffer_length() >>> 0);
}

/**
 * @param {Instance} instance
 * @param {string | Uint8Array} part
 */
function fillBuffer(instance, part) {
  const isText = typeof part === 'string';
  instance.buffer_reset(isText ? 2 * part.length : part.length);
  const bytes = buffer(instance);
  if (isText) {
    for (let at = 0; at < part.length; at++) {
      const unit = part.charCodeAt(at);
      bytes[2 * at] = unit;
      bytes[2 * at + 1] = unit >> 8;
    }
  } else {
    bytes.set(part);
  }
}

/** @param {Instance} instance */
function text(instance, most = Infinity) {
  const bytes = buffer(instance);
  const units = new Uint16Array(bytes.slice(0, 2 * Math.min(bytes.length >>> 1, most)).buffer);
  let all = '';
  for (let at = 0; at < units.length; at += UNITS_AT_ONCE) {
    all += Reflect.apply(String.fromCharCode, null, units.subarray(at, at + UNITS_AT_ONCE));
  }
  return all;
}

/** @param {Instance} instance */
function refusal(instance) {
  const { code, message, paragraph } = JSON.parse(text(instance));
  return new AmerikanerError(code, message, paragraph);
}

/**
 * @param {string} place
 * @param {unknown} value
 * @param {(key: string, value: unknown) => unknown} [replacer]
 */
export function stringify(place, value, replacer) {
  try {
    return JSON.stringify(value, replacer) ?? 'null';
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
