// States and actions as numbers. Every field is read each time, so an edit is always noticed.
// Anything that is not spelt exactly as the package spells it is left to the reader of text.
/** @import { PackedAction } from './core.js' */
import {
  AMERIKANER,
  AMERIKANERS,
  FIRST_BIDS,
  HALF_DECK,
  NULL,
  PASS,
  PHASES,
  SOLO,
  WINNER_RULES,
  lastSeed,
} from './layout.js';

const RULE_COUNT = 9;
/** No list in a state is longer. */
const LONGEST_LIST = 64;

/** @type {Int32Array} */
let out;
let at = 0;

/** @returns {never} */
function otherSpelling() {
  throw undefined;
}

/** @param {number} number */
function put(number) {
  out[at++] = number;
}

/** @param {unknown} value */
function whole(value) {
  return typeof value === 'number' && (value & 0x7fffffff) === value ? value : otherSpelling();
}

/** @param {unknown} value */
function wholeOrNull(value) {
  return value === null ? NULL : whole(value);
}

/** @param {unknown} value */
function flag(value) {
  return value === true ? 1 : value === false ? 0 : otherSpelling();
}

/** @param {unknown} value */
function quarters(value) {
  return typeof value === 'number' && ((4 * value) | 0) === 4 * value ? 4 * value : otherSpelling();
}

/**
 * @param {readonly unknown[]} names
 * @param {unknown} name
 */
function placeIn(names, name) {
  for (let place = 0; place < names.length; place++) if (names[place] === name) return place;
  return otherSpelling();
}

/** @param {unknown} name */
function suit(name) {
  return name === 'S' ? 0 : name === 'H' ? 1 : name === 'R' ? 2 : name === 'K' ? 3 : otherSpelling();
}

/** @param {any} value */
function card({ farge, verdi }) {
  return typeof verdi === 'number' && (verdi & 15) === verdi && verdi >= 2 && verdi <= 14
    ? 13 * suit(farge) + verdi - 2
    : otherSpelling();
}

/** @param {unknown} value */
function bid(value) {
  return value === 'PASS' ? PASS : value === 'AMERIKANER' ? AMERIKANER : value === 'SOLO' ? SOLO : whole(value);
}

/** @param {any} melding */
function contract({ type, bud }) {
  if (type === 'tall') return whole(bud);
  return bud !== 0 ? otherSpelling() : type === 'amerikaner' ? AMERIKANER : type === 'solo' ? SOLO : otherSpelling();
}

/**
 * Puts a list's length.
 * @param {unknown} value
 * @returns {any[]}
 */
function list(value) {
  if (!Array.isArray(value) || value.length > LONGEST_LIST) otherSpelling();
  put(value.length);
  return value;
}

/**
 * @param {unknown} value
 * @param {(item: unknown) => number} number
 */
function putEach(value, number) {
  const items = list(value);
  for (let place = 0; place < items.length; place++) put(number(items[place]));
}

/** @param {unknown} value */
function putCards(value) {
  const cards = list(value);
  for (let place = 0; place < cards.length; place++) put(card(cards[place]));
}

/** @param {unknown} value */
function putTrick(value) {
  const plays = list(value);
  for (let place = 0; place < plays.length; place++) {
    put(whole(plays[place].spiller));
    put(card(plays[place].kort));
  }
}

/** @param {any} stikk */
function putTaken({ kort, vinner }) {
  putTrick(kort);
  put(whole(vinner));
}

/** @param {any} said */
function putSaid({ spiller, bud }) {
  put(whole(spiller));
  put(bid(bud));
}

/** @param {any} rules */
function putRules(rules) {
  // An unknown rule is refused, while other fields of a program's own are passed over.
  if (Object.keys(rules).length !== RULE_COUNT) otherSpelling();
  put(whole(rules.antallSpillere));
  put(flag(rules.medByttekort));
  put(whole(rules.målPoeng));
  put(wholeOrNull(rules.antallRunder));
  put(whole(rules.minsteBud));
  put(whole(rules.budvinnerFaktor));
  put(placeIn(AMERIKANERS, rules.amerikaner));
  put(placeIn(FIRST_BIDS, rules.førsteBud));
  put(placeIn(WINNER_RULES, rules.vinnerregel));
}

/** @param {any} result */
function putResult(result) {
  putEach(result.delta, quarters);
  put(flag(result.klart));
  put(whole(result.lagStikk));
  put(contract(result.melding));
  put(whole(result.budvinner));
  put(wholeOrNull(result.makker));
  putEach(result.stikkVunnet, whole);
}

/** @param {unknown} seed */
function putSeed(seed) {
  if (seed === null) return put(NULL);
  if (typeof seed === 'number') {
    put(1);
    return put(seed >>> 0 === seed ? seed : otherSpelling());
  }
  if (seed !== lastSeed.hex) {
    if (typeof seed !== 'string' || !/^[0-9a-f]{64}$/.test(seed)) otherSpelling();
    for (let word = 0; word < 8; word++) lastSeed.words[word] = parseInt(seed.slice(8 * word, 8 * word + 8), 16);
    lastSeed.hex = seed;
  }
  put(8);
  for (let word = 0; word < 8; word++) put(lastSeed.words[word]);
}

/** @param {any} state */
function putTable(state) {
  putRules(state.regler);
  put(placeIn(PHASES, state.fase));
  put(wholeOrNull(state.iTur));
  put(whole(state.rundeNr));
  put(whole(state.spilteRunder));
  put(whole(state.giver));
  putEach(state.totalPoeng, quarters);
  put(wholeOrNull(state.vinner));
  putEach(state.budrunde.passet, flag);
  if (state.budrunde.høyeste === null) put(NULL);
  else putSaid(state.budrunde.høyeste);
  if (state.budhistorikk === null) put(NULL);
  else for (const said of list(state.budhistorikk)) putSaid(said);
  put(wholeOrNull(state.budvinner));
  put(state.melding === null ? NULL : contract(state.melding));
  put(state.trumf === null ? NULL : suit(state.trumf));
  put(state.etterlyst === null ? NULL : card(state.etterlyst));
  putTrick(state.bord);
  putEach(state.stikkVunnet, whole);
  put(whole(state.stikkSpilt));
  if (state.forrigeStikk === null) put(NULL);
  else putTaken(state.forrigeStikk);
  for (const taken of list(state.historikk)) putTaken(taken);
  if (state.sisteRunde === null) put(NULL);
  else putResult(state.sisteRunde);
}

/**
 * Gives how many numbers it wrote, or 0 for another spelling.
 * @param {Int32Array} numbers
 * @param {any} state
 */
export function packState(numbers, state) {
  out = numbers;
  at = 0;
  try {
    putTable(state);
    put(whole(state.giving.kortPerSpiller));
    put(whole(state.giving.talong));
    put(whole(state.giving.antallStikk));
    put(whole(state.antallSpillere));
    putSeed(state.frø);
    for (const hand of list(state.hender)) putCards(hand);
    putCards(state.talong);
    putCards(state.vrak);
    put(wholeOrNull(state.makker));
    put(flag(state.makkerAvslørt));
    put(wholeOrNull(state.utspiller));
    return at;
  } catch {
    return 0;
  }
}

/**
 * @param {number} seat
 * @param {unknown} cards
 * @returns {PackedAction}
 */
function discard(seat, cards) {
  const halves = [0, 0];
  for (const number of Array.isArray(cards) ? Array.from(cards, card) : otherSpelling()) {
    const [half, bit] = [Number(number >= HALF_DECK), 1 << (number % HALF_DECK)];
    halves[half] = halves[half] & bit ? otherSpelling() : halves[half] | bit;
  }
  return [1, seat, halves[0], halves[1]];
}

/**
 * @param {any} action
 * @returns {PackedAction | undefined} nothing for another spelling
 */
export function packAction(action) {
  try {
    const { type } = action;
    if (type === 'NESTE') return [4, 0, 0, 0];
    const seat = whole(action.spiller);
    if (seat >= 6) return undefined;
    if (type === 'SPILL') return [3, seat, card(action.kort), 0];
    if (type === 'BUD') return bid(action.bud) < 256 ? [0, seat, bid(action.bud), 0] : undefined;
    if (type === 'VELG')
      return [2, seat, suit(action.trumf), action.etterlyst === null ? NULL : card(action.etterlyst)];
    return type === 'VRAK' ? discard(seat, action.kort) : undefined;
  } catch {
    return undefined;
  }
}
