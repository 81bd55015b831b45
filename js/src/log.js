// A recorded game. A module keeps the logs that were used lately, and this keeps enough to open one again,
// so a log that a program drops leaves nothing behind.
/** @import * as api from '../api.js' */
/** @import { Core, PackedAction } from './core.js' */
import { actionOf, fileOf, randomSeed } from './arguments.js';
import { CALLS } from './core.js';
import { SHAPES, unpack } from './unpack.js';

/** @typedef {Pick<api.GameLog, 'id' | 'head' | 'status' | 'players'>} Summary */

/** @typedef {{ handling: api.Handling, receipt: unknown }} BotMove */

let logCount = 0;

/** A game that a module has checked. Only this file can make one. */
class Checked {
  /**
   * @param {Core} core
   * @param {Summary} summary
   * @param {Uint8Array} bytes a log file of this game alone
   */
  constructor(core, summary, bytes) {
    this.core = core;
    this.number = logCount = (logCount + 1) | 0;
    this.summary = summary;
    this.bytes = bytes;
    /** @type {(PackedAction | BotMove)[]} The actions that came after those in `bytes`. */
    this.actions = [];
    this.isSummaryOld = false;
  }

  open() {
    this.core.ask({ call: 'openLog', log: this.number }, [this.bytes]);
    for (const action of this.actions) {
      if ('receipt' in action) this.core.ask({ call: 'restore', log: this.number, ...action });
      else this.core.run(CALLS.append, this.number, action);
    }
  }

  /**
   * @param {number} call
   * @param {PackedAction} [action]
   */
  run(call, action) {
    while (!this.core.run(call, this.number, action)) this.open();
  }

  /** @param {string} call one that answers with the summary, and perhaps with a move that it made */
  ask(call) {
    let answer;
    while (!(answer = this.core.ask({ call, log: this.number }))) this.open();
    if (answer.move) this.actions.push(answer.move);
    [this.summary, this.isSummaryOld] = [answer.summary ?? answer, false];
  }

  save() {
    this.ask('logBytes');
    [this.bytes, this.actions] = [this.core.bytes(), []];
  }
}

/**
 * The class `GameLog`, with the bots of this module.
 * @param {Core} core
 * @returns {typeof api.GameLog}
 */
export function gameLogOn(core) {
  return class GameLog {
    #game;

    /** @param {api.GameOptions | Checked} options */
    constructor(options) {
      if (options instanceof Checked) {
        this.#game = options;
      } else {
        const summary = core.ask({ call: 'newLog', options, frø: options?.frø ?? randomSeed(), key: randomSeed() });
        this.#game = new Checked(core, summary, core.bytes());
      }
    }

    /** @type {typeof api.GameLog.read} */
    static read(data, name = 'input') {
      return core.withFile(() => {
        /** @type {{ summary: Summary, length: number }[]} */
        const games = core.ask({ call: 'readLogs', name }, [fileOf('data', data)]);
        const bytes = core.bytes();
        let end = 0;
        return games.map(
          ({ summary, length }) => new GameLog(new Checked(core, summary, bytes.slice(end, (end += length)))),
        );
      });
    }

    get id() {
      return this.#game.summary.id;
    }

    get head() {
      if (this.#game.isSummaryOld) this.#game.ask('summary');
      return this.#game.summary.head;
    }

    get status() {
      return this.#game.summary.status;
    }

    get players() {
      return this.#game.summary.players.map(({ name, bot }) => ({ name, bot: bot && { ...bot } }));
    }

    get state() {
      this.#game.run(CALLS.logState);
      return unpack(core.numbers(), SHAPES.state);
    }

    /** @type {api.GameLog['append']} */
    append(handling) {
      const [game, action] = [this.#game, actionOf(core, handling)];
      game.run(CALLS.append, action);
      game.actions.push(action);
      game.isSummaryOld = true;
      const step = unpack(core.numbers(), SHAPES.step);
      // Until the game ends, a move changes only the summary's head.
      if (step.state.fase === 'FERDIG') game.ask('summary');
      return step;
    }

    playBot() {
      this.#game.ask('playBot');
      return unpack(core.numbers(), SHAPES.step);
    }

    toBytes() {
      if (this.#game.actions.length > 0) this.#game.save();
      return this.#game.bytes.slice();
    }

    toText() {
      this.#game.ask('logText');
      return core.text();
    }
  };
}
