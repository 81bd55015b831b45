// Numbers as plain JSON. Every object is new, so a program may do what it likes with it.
/** @import * as api from '../api.js' */
import {
  AMERIKANER,
  AMERIKANERS,
  FIRST_BIDS,
  HALF_DECK,
  NULL,
  PASS,
  PHASES,
  SOLO,
  SUITS,
  WINNER_RULES,
  lastSeed,
} from './layout.js';

/**
 * @template T
 * @typedef {{ -readonly [K in keyof T]: T[K] }} Open
 */

/** @type {Int32Array} */
let from;
let at = 0;

function next() {
  return from[at++];
}

/** Whether the next value is null, which is then passed over. */
function isNull() {
  return from[at] === NULL && ++at > 0;
}

function wholeOrNull() {
  return isNull() ? null : next();
}

function flag() {
  return next() === 1;
}

function points() {
  return next() / 4;
}

function suit() {
  return SUITS[next()];
}

/**
 * Makes what a constructor gives as plain as a literal. Once a program has kept many objects of a literal,
 * V8 puts all its later ones among the long-lived, where they are slow to collect. It never does so for a constructor.
 * @template {unknown[]} A
 * @template T
 * @param {(this: T, ...parts: A) => void} fill
 * @returns {new (...parts: A) => T}
 */
function plain(fill) {
  fill.prototype = Object.prototype;
  return /** @type {any} */ (fill);
}

const Card = plain(
  /** @this {Open<api.Kort>} @param {number} number */ function (number) {
    this.farge = SUITS[(number / 13) | 0];
    this.verdi = /** @type {api.Verdi} */ ((number % 13) + 2);
  },
);

const Play = plain(
  /** @this {Open<api.SpiltKort>} */ function () {
    this.spiller = next();
    this.kort = card();
  },
);

function card() {
  return new Card(next());
}

/** @returns {api.Bud} */
function bid() {
  const number = next();
  return number === PASS ? 'PASS' : number === AMERIKANER ? 'AMERIKANER' : number === SOLO ? 'SOLO' : number;
}

/** @returns {api.Melding} */
function contract() {
  const number = next();
  return number >= 0 ? { type: 'tall', bud: number } : { type: number === SOLO ? 'solo' : 'amerikaner', bud: 0 };
}

const BLANKS = Array.from({ length: 65 }, (_, length) => Array.from({ length }, () => null));

/**
 * A list to fill. V8 treats `new Array` as it does a literal.
 * @param {number} length
 * @returns {any[]}
 */
function blank(length) {
  return BLANKS[length]?.slice() ?? new Array(length);
}

/**
 * @template T
 * @param {() => T} item
 * @returns {T[]}
 */
function list(item) {
  const items = blank(next());
  for (let place = 0; place < items.length; place++) items[place] = item();
  return items;
}

// Cards and tricks are most of a state, and a loop of their own spares each a call through `list`.

/** @returns {api.Kort[]} */
function cards() {
  const items = blank(next());
  for (let place = 0; place < items.length; place++) items[place] = card();
  return items;
}

/** @returns {api.SpiltKort[]} */
function trick() {
  const items = blank(next());
  for (let place = 0; place < items.length; place++) items[place] = new Play();
  return items;
}

const Taken = plain(
  /** @this {Open<api.Stikk>} */ function () {
    this.kort = trick();
    this.vinner = next();
  },
);
const taken = () => new Taken();

const Said = plain(
  /** @this {Open<{ spiller: number, bud: api.Bud }>} */ function () {
    this.spiller = next();
    this.bud = bid();
  },
);
const said = () => new Said();

const Auction = plain(
  /** @this {Open<api.Bord['budrunde']>} */ function () {
    this.passet = list(flag);
    this.høyeste = isNull() ? null : said();
  },
);

/** @returns {api.Regler} */
function rules() {
  return {
    antallSpillere: next(),
    medByttekort: flag(),
    målPoeng: next(),
    antallRunder: wholeOrNull(),
    minsteBud: next(),
    budvinnerFaktor: /** @type {1 | 2} */ (next()),
    amerikaner: AMERIKANERS[next()],
    førsteBud: FIRST_BIDS[next()],
    vinnerregel: WINNER_RULES[next()],
  };
}

const Result = plain(
  /** @this {Open<api.RundeResultat>} */ function () {
    this.delta = list(points);
    this.klart = flag();
    this.lagStikk = next();
    this.melding = contract();
    this.budvinner = next();
    this.makker = wholeOrNull();
    this.stikkVunnet = list(next);
  },
);

function seed() {
  const words = next();
  if (words === NULL) return null;
  if (words === 1) return next() >>> 0;
  let isLast = true;
  for (let word = 0; word < words; word++) isLast &&= from[at + word] === lastSeed.words[word];
  if (!isLast) {
    lastSeed.words.set(from.subarray(at, at + words));
    lastSeed.hex = Array.from(lastSeed.words, (word) => (word >>> 0).toString(16).padStart(8, '0')).join('');
  }
  at += words;
  return lastSeed.hex;
}

/** What a state and a view have in common. The rest is added to it, which is far faster than spreading it. */
const Table = plain(
  /** @this {Open<api.Bord>} */ function () {
    this.regler = rules();
    this.fase = PHASES[next()];
    this.iTur = wholeOrNull();
    this.rundeNr = next();
    this.spilteRunder = next();
    this.giver = next();
    this.totalPoeng = list(points);
    this.vinner = wholeOrNull();
    this.budrunde = new Auction();
    this.budhistorikk = isNull() ? null : list(said);
    this.budvinner = wholeOrNull();
    this.melding = isNull() ? null : contract();
    this.trumf = isNull() ? null : suit();
    this.etterlyst = isNull() ? null : card();
    this.bord = trick();
    this.stikkVunnet = list(next);
    this.stikkSpilt = next();
    this.forrigeStikk = isNull() ? null : taken();
    this.historikk = list(taken);
    this.sisteRunde = isNull() ? null : new Result();
  },
);

/** @returns {api.State} */
function state() {
  const made = /** @type {any} */ (new Table());
  made.giving = { kortPerSpiller: next(), talong: next(), antallStikk: next() };
  made.antallSpillere = next();
  made.frø = seed();
  made.hender = list(cards);
  made.talong = cards();
  made.vrak = cards();
  made.makker = wholeOrNull();
  made.makkerAvslørt = flag();
  made.utspiller = wholeOrNull();
  return made;
}

/** @returns {api.Visning} */
function view() {
  const made = /** @type {any} */ (new Table());
  made.deg = wholeOrNull();
  made.dinHånd = cards();
  made.antallKort = list(next);
  made.makker = wholeOrNull();
  made.dittVrak = cards();
  made.lovligeKort = cards();
  return made;
}

/** @returns {api.Hendelse} */
function event() {
  switch (next()) {
    case 0:
      return { type: 'KORT_GITT', rundeNr: next() };
    case 1:
      return { type: 'BUD', spiller: next(), bud: bid() };
    case 2:
      return { type: 'PASS', spiller: next() };
    case 3:
      return { type: 'ALLE_PASSET' };
    case 4:
      return { type: 'BUDVINNER', spiller: next(), bud: bid() };
    case 5:
      return { type: 'VRAKET', spiller: next(), antall: next() };
    case 6:
      return { type: 'TRUMF_VALGT', trumf: suit(), etterlyst: isNull() ? null : card() };
    case 7:
      return { type: 'KORT_SPILT', spiller: next(), kort: card() };
    case 8:
      return { type: 'MAKKER_AVSLØRT', spiller: next() };
    case 9:
      return { type: 'STIKK_FERDIG', vinner: next(), stikk: trick() };
    case 10:
      return { type: 'RUNDE_SLUTT', resultat: new Result(), totalPoeng: list(points) };
    case 11:
      return { type: 'NY_RUNDE', rundeNr: next(), giver: next() };
    default:
      return { type: 'KAMP_SLUTT', vinner: wholeOrNull() };
  }
}

/** @returns {api.Handling} */
function action() {
  const [kind, spiller] = [next(), next()];
  if (kind === 3) return { type: 'SPILL', spiller, kort: card() };
  if (kind === 0) return { type: 'BUD', spiller, bud: bid() };
  if (kind === 2) return { type: 'VELG', spiller, trumf: suit(), etterlyst: isNull() ? null : card() };
  if (kind === 4) return { type: 'NESTE' };
  const kort = [];
  for (const first of [0, HALF_DECK]) {
    for (let bits = next(), number = first; bits > 0; bits >>= 1, number++) if (bits & 1) kort.push(new Card(number));
  }
  return { type: 'VRAK', spiller, kort };
}

/** @returns {api.LovligeHandlinger} */
function legal() {
  const fase = PHASES[next()];
  switch (fase) {
    case 'BUDRUNDE':
      return { fase, spiller: next(), bud: list(bid) };
    case 'VRAK':
      return { fase, spiller: next(), antall: next(), hånd: cards() };
    case 'VELG':
      return { fase, spiller: next(), trumf: list(suit), måEtterlyse: flag(), kanEtterlyse: flag() };
    case 'SPILL':
      return { fase, spiller: next(), kort: cards() };
    case 'RUNDE_SLUTT':
      return { fase, kanFortsette: true };
    default:
      return { fase };
  }
}

/** What an answer in numbers can be. */
export const SHAPES = {
  state,
  view,
  legal,
  cards,
  outcome: () => ({ state: state(), hendelser: list(event) }),
  step: () => ({ state: state(), hendelser: list(event), handling: action() }),
};

/**
 * @template T
 * @param {Int32Array} numbers
 * @param {() => T} shape
 */
export function unpack(numbers, shape) {
  from = numbers;
  at = 0;
  return shape();
}
