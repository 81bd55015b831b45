/** @import * as api from '../api.js' */
/** @import { Request } from './core.js' */
import { hold, randomSeed } from './arguments.js';
import { full } from './full.js';

export const MAKS_MS_3S = 2650;
export const KVALITET_3S = /* @__PURE__ */ Object.freeze({ verdener: 10_000, terskel: 9, tidsbudsjettMs: MAKS_MS_3S });
export const MAKS_STYRKE = /* @__PURE__ */ Object.freeze({ verdener: 40, terskel: 17 });

/**
 * A bot's options, and a random key if they have none. A key that came from the state could carry
 * hidden cards to the bot, and a fixed one would let the others work out what it holds.
 * @param {api.BotValg | undefined} valg
 */
function describe(valg) {
  return { valg: valg ?? {}, key: (valg?.frø ?? null) === null ? randomSeed() : null };
}

/**
 * @param {api.State} state
 * @param {Request} request
 */
function ask(state, request) {
  hold(full, state);
  return full.ask(request);
}

/** @type {typeof api.velgHandling} */
export function velgHandling(state, valg) {
  return ask(state, { call: 'choose', ...describe(valg) });
}

let agents = 0;

export class BotAgent {
  #agent;

  /**
   * @param {number} plass
   * @param {api.BotValg} [valg]
   */
  constructor(plass, valg) {
    const agent = { agent: agents++, plass, ...describe(valg) };
    full.ask({ call: 'checkAgent', ...agent });
    this.#agent = { ...agent, valg: { ...valg } };
  }

  get plass() {
    return this.#agent.plass;
  }

  /** @type {api.BotAgent['pondre']} */
  pondre(state, ms) {
    return ask(state, { call: 'ponder', ...this.#agent, ms });
  }

  /** @type {api.BotAgent['beslutt']} */
  beslutt(state, maksMs) {
    return ask(state, { call: 'decide', ...this.#agent, maksMs });
  }
}
