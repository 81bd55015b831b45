/** @import * as api from '../api.js' */
import { exchange, randomSeed } from './core.js';
import { AmerikanerError } from './error.js';

/** @typedef {Pick<api.GameLog, 'id' | 'head' | 'status' | 'players'> & { state: string }} Summary */

/** A game that the core has checked. Only this module can make one. */
class Checked {
  /**
   * @param {Summary} summary
   * @param {Uint8Array} bytes a log file of this game alone
   */
  constructor(summary, bytes) {
    this.summary = summary;
    this.bytes = bytes;
  }
}

/** @param {api.FileData} data */
function bytesOf(data) {
  if (typeof data === 'string') return new TextEncoder().encode(data);
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  throw new AmerikanerError('malformed', "data: expected a file's contents, as a string, a Uint8Array or an ArrayBuffer");
}

/** @param {api.GameOptions} options */
function create(options) {
  const { answer, bytes } = exchange({ call: 'newLog', options, frø: options?.frø ?? randomSeed(), key: randomSeed() });
  return new Checked(answer, bytes);
}

export class GameLog {
  #game;

  /** @param {api.GameOptions | Checked} options */
  constructor(options) {
    this.#game = options instanceof Checked ? options : create(options);
  }

  /**
   * @param {api.FileData} data
   * @param {string} [name]
   */
  static read(data, name = 'input') {
    /** @type {{ answer: { summary: Summary, length: number }[], bytes: Uint8Array }} */
    const { answer, bytes } = exchange({ call: 'readLogs', name }, bytesOf(data));
    let end = 0;
    return answer.map(({ summary, length }) => new GameLog(new Checked(summary, bytes.slice(end, (end += length)))));
  }

  get id() {
    return this.#game.summary.id;
  }

  get head() {
    return this.#game.summary.head;
  }

  get status() {
    return this.#game.summary.status;
  }

  get players() {
    return this.#game.summary.players.map(({ name, bot }) => ({ name, bot: bot && { ...bot } }));
  }

  /** @returns {api.State} */
  get state() {
    return JSON.parse(this.#game.summary.state);
  }

  /** @type {api.GameLog['append']} */
  append(handling) {
    return this.#step({ call: 'append', handling });
  }

  playBot() {
    return this.#step({ call: 'playBot' });
  }

  toBytes() {
    return this.#game.bytes.slice();
  }

  toText() {
    return new TextDecoder().decode(exchange({ call: 'logText' }, this.#game.bytes).bytes);
  }

  /**
   * @param {{ call: string, handling?: unknown }} request
   * @returns {api.Step}
   */
  #step(request) {
    const { answer, bytes } = exchange(request, this.#game.bytes);
    this.#game = new Checked(answer.summary, bytes);
    return { state: this.state, hendelser: answer.hendelser, handling: answer.handling };
  }
}

/** @type {typeof api.verify} */
export function verify(data, options) {
  return exchange({ call: 'verify', options: options ?? {} }, bytesOf(data)).answer;
}
