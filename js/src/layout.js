// The names behind the numbers of `src/json/numbers` in the Rust library.

export const NULL = -1;
export const PASS = -2;
export const AMERIKANER = -3;
export const SOLO = -4;
/** A discard is a set of cards in two numbers, with this many bits in each. */
export const HALF_DECK = 26;

export const SUITS = /** @type {const} */ (['S', 'H', 'R', 'K']);
export const PHASES = /** @type {const} */ (['GIVING', 'BUDRUNDE', 'VRAK', 'VELG', 'SPILL', 'RUNDE_SLUTT', 'FERDIG']);
export const AMERIKANERS = /** @type {const} */ (['MED_MAKKER', 'ALENE', 'ALENE_UTEN_TRUMF']);
export const FIRST_BIDS = /** @type {const} */ (['FORHÅND', 'GIVER']);
export const WINNER_RULES = /** @type {const} */ (['BUDLAG', 'HØYEST']);

/** The last long seed in both its forms, since changing between them costs as much as the rest of a state. */
export const lastSeed = { hex: '0'.repeat(64), words: /* @__PURE__ */ new Int32Array(8) };
