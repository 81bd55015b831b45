// A seat's hand and what it may do. Every move takes two taps, so that a slip makes none.
import { cardFace, cardSign, holds, sorted, suitFace, withCards } from '../shared/cards.js';
import { classes, element } from '../shared/dom.js';
import { button, choice, group } from './controls.js';
/** @import { Card, Child, Suit } from '../shared/types.d.ts' */
/** @import { Action, Bid, Feed, Words } from './types.d.ts' */

/** A finger that bounces taps twice within this time. */
const BOUNCE_MS = 250;

/**
 * What is chosen, and not yet sent.
 * @typedef {{ cards: Card[], bid: Bid | null, trump: Suit | null, called: Card | null | undefined, since: number }} Picked
 * @typedef {{ feed: Feed, words: Words, picked: Picked, pick(change: Partial<Picked>): void, hint(text: string): void }} Chooser
 */

/** @returns {Picked} */
export const nothingPicked = () => ({ cards: [], bid: null, trump: null, called: undefined, since: 0 });

/** @param {Feed} feed */
export function legalNow({ isBehind, isHeld, isSending, scene }) {
  return isBehind || isHeld || isSending ? null : scene.now.lovlige;
}

/**
 * @param {Chooser} chooser
 * @param {Action} handling
 */
const act = ({ feed }, handling) => feed.send('actions', { handling });

/**
 * @param {Chooser} chooser
 * @param {MouseEvent} event a key's has no count of clicks
 */
const isMeant = ({ picked }, event) => event.detail === 0 || Date.now() - picked.since > BOUNCE_MS;

/**
 * @param {Chooser} chooser
 * @param {Card} card
 * @param {MouseEvent} event
 */
function tap(chooser, card, event) {
  const {
    feed,
    words,
    picked: { cards },
    pick,
    hint,
  } = chooser;
  const legal = legalNow(feed);
  if (legal?.fase === 'VRAK') {
    pick({
      cards: holds(cards, card)
        ? cards.filter((other) => !holds([card], other))
        : [...cards, card].slice(-legal.antall),
    });
  } else if (legal?.fase !== 'SPILL') {
    hint(legal ? words.notACard : words.notYourTurn);
  } else if (!holds(legal.kort, card)) {
    hint(feed.scene.help?.whyNot[cardSign(card)] ?? '');
  } else if (!holds(cards, card)) {
    pick({ cards: [card] });
  } else if (isMeant(chooser, event)) {
    act(chooser, { type: 'SPILL', spiller: legal.spiller, kort: card });
  }
}

/** @param {Chooser} chooser */
export function drawHand(chooser) {
  const { feed, words, picked } = chooser;
  const [legal, { dinHånd: hand, trumf: trump }] = [legalNow(feed), feed.frame.view];
  const cards = sorted(hand).map((card) => {
    const isBarred = legal?.fase === 'SPILL' && !holds(legal.kort, card);
    const face = cardFace(
      card,
      words,
      classes(isBarred && 'barred', card.farge === trump && 'trump'),
      isBarred ? words.notAllowed : '',
    );
    const isOffered = legal?.fase === 'VRAK' || (legal?.fase === 'SPILL' && !isBarred);
    return choice(
      cardSign(card),
      face,
      holds(picked.cards, card),
      (event) => tap(chooser, card, event),
      classes('bare', isOffered && 'offered'),
    );
  });
  return group(words.yourHand, cards, 'own-hand');
}

/**
 * @param {Chooser} chooser
 * @param {Child | Child[]} label
 * @param {Action} action
 */
const confirm = (chooser, label, action) =>
  button('confirm', label, (event) => isMeant(chooser, event) && act(chooser, action), 'primary');

/**
 * @param {Chooser} chooser
 * @param {number} spiller
 * @param {Bid[]} bids
 */
function bidding(chooser, spiller, bids) {
  const { words, picked, pick } = chooser;
  const one = (/** @type {Bid} */ bid) =>
    choice(
      `bid ${bid}`,
      bid === 'PASS' ? words.pass : String(bid),
      bid === picked.bid,
      (event) => {
        if (bid !== picked.bid) pick({ bid });
        else if (isMeant(chooser, event)) act(chooser, { type: 'BUD', spiller, bud: bid });
      },
      'offered',
    );
  const label = picked.bid === 'PASS' ? words.pass : words.bidding(picked.bid ?? '');
  return {
    prompt: words.chooseBid,
    options: group(words.chooseBid, bids.map(one)),
    send: picked.bid !== null && confirm(chooser, label, { type: 'BUD', spiller, bud: picked.bid }),
  };
}

/**
 * @param {Chooser} chooser
 * @param {{ spiller: number, trumf: Suit[], måEtterlyse: boolean, kanEtterlyse: boolean }} legal
 */
function naming(chooser, { spiller, trumf: suits, måEtterlyse: mustCall, kanEtterlyse: mayCall }) {
  const {
    feed,
    words,
    picked: { trump, called },
    pick,
  } = chooser;
  const callable = (/** @type {Suit | null} */ suit) =>
    sorted(feed.scene.help?.callable ?? []).filter(({ farge }) => farge === suit);
  const trumps = suits.map((suit) =>
    choice(
      `trump ${suit}`,
      suitFace(suit, words),
      suit === trump,
      () => pick({ trump: suit, called: mayCall ? (callable(suit)[0] ?? null) : null }),
      'bare offered',
    ),
  );
  const calls = callable(trump).map((card) =>
    choice(
      `call ${cardSign(card)}`,
      cardFace(card, words),
      holds(called ? [called] : [], card),
      () => pick({ called: card }),
      'bare',
    ),
  );
  if (mayCall && !mustCall)
    calls.push(choice('call none', words.noCall, called === null, () => pick({ called: null })));
  const label = withCards(called ? `${words.confirm} ${cardSign(called)}` : words.confirm);
  return {
    prompt: trump && mayCall ? words.chooseCall : words.chooseTrump,
    options: element(
      'div',
      'naming',
      group(words.chooseTrump, trumps),
      trump && mayCall && group(words.chooseCall, calls),
    ),
    send: trump && confirm(chooser, label, { type: 'VELG', spiller, trumf: trump, etterlyst: called ?? null }),
  };
}

/**
 * What the seat is asked, what it can choose among beside its cards, and the button that sends its choice.
 * @param {Chooser} chooser
 * @returns {{ prompt: string, options?: Child, send: Child } | null}
 */
export function drawChoices(chooser) {
  const {
    feed,
    words,
    picked: { cards },
  } = chooser;
  const legal = legalNow(feed);
  switch (legal?.fase) {
    case 'BUDRUNDE':
      return bidding(chooser, legal.spiller, legal.bud);
    case 'VELG':
      return naming(chooser, legal);
    case 'VRAK':
      return {
        prompt: words.chooseDiscard(legal.antall),
        send:
          cards.length === legal.antall &&
          confirm(chooser, words.discarding, { type: 'VRAK', spiller: legal.spiller, kort: cards }),
      };
    case 'SPILL':
      return {
        prompt: cards[0] ? words.yourTurn : words.chooseCard,
        send:
          cards[0] &&
          confirm(chooser, withCards(`${words.playing} ${cardSign(cards[0])}`), {
            type: 'SPILL',
            spiller: legal.spiller,
            kort: cards[0],
          }),
      };
    default:
      return null;
  }
}
