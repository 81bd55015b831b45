// Cards, as the engine's JSON has them and as people read them.
import { classes, element } from './dom.js';
/** @import { Card, Child, Suit, Words } from './types.d.ts' */

/** Red and black suits alternate, as in a held hand. */
const SUITS = /** @type {const} */ (['S', 'H', 'K', 'R']);
const SYMBOLS = '♠♥♣♦';
const RANKS = '2 3 4 5 6 7 8 9 10 J Q K A'.split(' ');
/** It keeps a phone from drawing the suit before it as an emoji. */
const AS_TEXT = '\ufe0e';

/**
 * Such as "♥10".
 * @param {Card} card
 */
export function cardSign({ farge, verdi }) {
  return SYMBOLS[SUITS.indexOf(farge)] + RANKS[verdi - 2];
}

/**
 * The cards among some signs, such as "♠A ♥10".
 * @param {string} signs
 */
export function readCards(signs) {
  return signs.split(' ').flatMap((sign) => {
    const [farge, rank] = [SUITS[SYMBOLS.indexOf(sign[0])], RANKS.indexOf(sign.slice(1))];
    return farge && rank >= 0 ? [/** @type {Card} */ ({ farge, verdi: rank + 2 })] : [];
  });
}

/**
 * @param {readonly Card[] | undefined} cards
 * @param {Card} card
 */
export function holds(cards, { farge, verdi }) {
  return cards?.some((held) => held.farge === farge && held.verdi === verdi) ?? false;
}

/** @param {readonly Card[]} cards */
export function sorted(cards) {
  return cards.toSorted((a, b) => SUITS.indexOf(a.farge) - SUITS.indexOf(b.farge) || b.verdi - a.verdi);
}

/**
 * @param {Suit} suit
 * @param {string} label
 * @param {string} look
 * @param {Child} rank
 */
function face(suit, label, look, rank) {
  const symbol = element('span', '', SYMBOLS[SUITS.indexOf(suit)] + AS_TEXT);
  return element(
    'span',
    { class: classes('card', 'HR'.includes(suit) && 'red', look), role: 'img', 'aria-label': label },
    rank,
    symbol,
  );
}

/**
 * What a screen reader says.
 * @param {Card} card
 * @param {Words} words
 * @param {string} remark
 */
export function cardName(card, words, remark) {
  const name = words.card(words.honours[card.verdi - 11] ?? String(card.verdi), words.suits[card.farge]);
  return remark ? `${name}, ${remark}` : name;
}

/**
 * @param {Card} card
 * @param {Words} words
 * @param {string} look classes
 * @param {string} remark what the look means, for one who cannot see it
 */
export function cardFace(card, words, look = '', remark = '') {
  const made = face(card.farge, cardName(card, words, remark), look, element('b', '', RANKS[card.verdi - 2]));
  made.dataset.card = cardSign(card);
  return made;
}

/**
 * @param {Suit} suit
 * @param {Words} words
 */
export function suitFace(suit, words) {
  return face(suit, words.suits[suit], 'suit', null);
}

/**
 * Cards, suits and bids in a line, from their signs.
 * @param {string} signs
 * @param {Words} words
 */
export function tokens(signs, words) {
  const token = (/** @type {string} */ sign) => {
    const [[card], suit] = [readCards(sign), SUITS[SYMBOLS.indexOf(sign[0])]];
    if (card) return cardFace(card, words);
    return suit ? suitFace(suit, words) : element('span', 'token', sign);
  };
  return element('span', 'tokens', ...signs.split(' ').filter(Boolean).map(token));
}

/**
 * A sentence whose cards stand out.
 * @param {string} text
 * @returns {Child[]}
 */
export function withCards(text) {
  return text
    .split(/([♠♥♣♦](?:10|[2-9JQKA])?)/)
    .map((part, index) =>
      index % 2 === 0
        ? part
        : element('span', classes('sign', '♥♦'.includes(part[0]) && 'red'), part[0] + AS_TEXT + part.slice(1)),
    );
}
