// The words that every page needs. What happens in a game is worded in Rust, by the narrator.
/** @import { Words } from './types.d.ts' */

const en = {
  locale: 'en',
  otherLanguage: 'Norsk',
  suits: { S: 'spades', H: 'hearts', R: 'diamonds', K: 'clubs' },
  honours: ['jack', 'queen', 'king', 'ace'],
  card: (/** @type {string} */ rank, /** @type {string} */ suit) => `${rank} of ${suit}`,
  round: 'Round',
  trick: 'Trick',
  tricks: 'Tricks',
  points: 'Points',
  bid: 'Bid',
  trump: 'Trump',
  called: 'Called',
  kitty: 'Kitty',
  discard: 'Discard',
  dealer: 'dealer',
  declarer: 'declarer',
  partner: 'partner',
  secretPartner: 'secret partner',
  led: 'led',
  takesTrick: 'takes the trick',
  illegal: 'illegal',
  chosen: 'chosen',
  notAllowed: 'not allowed',
  hiddenCards: 'Hidden cards',
  plot: 'Each player’s total after each round',
  standings: 'Standings',
  rank: 'Rank',
  name: 'Name',
  total: 'Score',
  games: 'Games',
  wins: 'Wins',
  finalist: 'final',
  nothingYet: 'Nothing yet.',
};

/** @type {typeof en} */
const no = {
  locale: 'nb',
  otherLanguage: 'English',
  suits: { S: 'spar', H: 'hjerter', R: 'ruter', K: 'kløver' },
  honours: ['knekt', 'dame', 'konge', 'ess'],
  card: (rank, suit) => `${suit} ${rank}`,
  round: 'Runde',
  trick: 'Stikk',
  tricks: 'Stikk',
  points: 'Poeng',
  bid: 'Bud',
  trump: 'Trumf',
  called: 'Etterlyst',
  kitty: 'Talong',
  discard: 'Vrak',
  dealer: 'giver',
  declarer: 'budvinner',
  partner: 'makker',
  secretPartner: 'skjult makker',
  led: 'utspill',
  takesTrick: 'tar stikket',
  illegal: 'ulovlig',
  chosen: 'valgt',
  notAllowed: 'ikke lov',
  hiddenCards: 'Skjulte kort',
  plot: 'Hver spillers sum etter hver runde',
  standings: 'Resultater',
  rank: 'Nr.',
  name: 'Navn',
  total: 'Score',
  games: 'Kamper',
  wins: 'Seire',
  finalist: 'finale',
  nothingYet: 'Ingenting ennå.',
};

export const WORDS = { en, no };

/**
 * Making a format takes far longer than using it.
 * @type {Map<string, Intl.NumberFormat>}
 */
const formats = new Map();

/**
 * @param {number} value
 * @param {Words} words
 * @param {Intl.NumberFormatOptions} options
 */
export function number(value, { locale }, options = {}) {
  const key = JSON.stringify([locale, options]);
  const format = formats.get(key) ?? new Intl.NumberFormat(locale, options);
  formats.set(key, format);
  return format.format(value).replace('-', '−');
}
