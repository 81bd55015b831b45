// The cards that a player holds. Each keeps its place until the round is over, so that none moves under her finger.
import { cardName, cardSign, holds, sorted } from '../shared/cards.js';
import { choice, group } from './controls.js';
import { playingCard } from './deck.js';
import { deal, lift } from './motion.js';
/** @import { Card, View } from '../shared/types.d.ts' */
/** @import { Api, Words } from './types.d.ts' */

const MOST_IN_ONE_ROW = 8;

/**
 * Where a narrow screen's second row begins: between two suits, and as near the middle as can be.
 * @param {Card[]} cards
 */
function breakAt(cards) {
  const longest = (/** @type {number} */ place) => Math.max(place, cards.length - place);
  const starts = [...cards.keys()].filter((place) => cards[place].farge !== cards[place - 1]?.farge);
  return cards.length <= MOST_IN_ONE_ROW ? 0 : starts.toSorted((a, b) => longest(a) - longest(b))[0];
}

/**
 * @param {Words} words
 * @param {(card: Card, event: MouseEvent) => boolean} tap says whether that played it
 */
export function heldHand(words, tap) {
  const node = group(words.yourHand, [], 'own-hand');
  /** @type {Map<string, { card: Card, held: HTMLButtonElement, face: HTMLElement }>} */
  const slots = new Map();
  let [round, hasDiscarded] = [-1, false];

  /** @param {Card[]} cards */
  function layOut(cards) {
    const second = breakAt(cards);
    slots.clear();
    for (const [place, card] of cards.entries()) {
      const [face, row] = [playingCard(card, words), Number(place >= second)];
      const held = choice(cardSign(card), face, false, (event) => tap(card, event) && lift(face), 'bare');
      const [column, columns] = row ? [place - second, cards.length - second] : [place, second];
      for (const [name, value] of Object.entries({ row, column, columns, place, places: cards.length }))
        held.style.setProperty(`--${name}`, String(value));
      slots.set(cardSign(card), { card, held, face });
    }
    node.replaceChildren(...[...slots.values()].map(({ held }) => held));
  }

  return {
    node,
    boxOf(/** @type {string} */ sign) {
      const face = slots.get(sign)?.face;
      return face?.isConnected ? face.getBoundingClientRect() : undefined;
    },
    /**
     * @param {View} view
     * @param {Api['Scene']['now']['lovlige']} legal
     * @param {Card[]} picked
     */
    show({ dinHånd: cards, dittVrak: discard, rundeNr, trumf: trump }, legal, picked) {
      const isNew = (/** @type {Card} */ card) => !slots.get(cardSign(card))?.held.parentNode;
      if (round !== rundeNr || hasDiscarded !== discard.length > 0 || cards.some(isNew)) {
        const dealt = round === rundeNr ? cards.filter(isNew) : sorted(cards);
        layOut(sorted(cards));
        deal(dealt.flatMap((card) => slots.get(cardSign(card))?.face ?? []));
        [round, hasDiscarded] = [rundeNr, discard.length > 0];
      }
      for (const { card, held, face } of slots.values()) {
        if (!holds(cards, card)) held.remove();
        const isBarred = legal?.fase === 'SPILL' && !holds(legal.kort, card);
        held.setAttribute('aria-pressed', String(holds(picked, card)));
        held.classList.toggle('offered', legal?.fase === 'VRAK' || (legal?.fase === 'SPILL' && !isBarred));
        face.classList.toggle('barred', isBarred);
        face.classList.toggle('trump', card.farge === trump);
        face.setAttribute('aria-label', cardName(card, words, isBarred ? words.notAllowed : ''));
      }
    },
  };
}
