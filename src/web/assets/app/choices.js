// What a seat may do. A move takes two taps, so that a slip makes none, unless she has chosen one for her cards.
import { cardFace, cardSign, holds, sorted, suitFace, withCards } from '../shared/cards.js';
import { element } from '../shared/dom.js';
import { BOUNCE_MS, button, choice, group } from './controls.js';
import { askFirst } from './dialog.js';
import { kept } from './storage.js';
/** @import { Card, Child, Suit } from '../shared/types.d.ts' */
/** @import { Action, Bid, Feed, Screen, Words } from './types.d.ts' */

/**
 * What is chosen, and not yet sent.
 * @typedef {{ cards: Card[], bid: Bid | null, trump: Suit | null, called: Card | null | undefined, since: number }} Picked
 * @typedef {{ screen: Screen, feed: Feed, words: Words, picked: Picked, pick(change: Partial<Picked>): void, hint(text: string): void }} Chooser
 */

/** With one tap for a card, a bounce could play the next as well. */
let playedAt = 0;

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
function act({ screen, feed, words }, handling) {
  const { revision } = feed.scene.now;
  const send = async () => revision === feed.scene.now.revision && feed.send('actions', { handling });
  const bid = handling.type === 'BUD' && handling.bud;
  if (bid !== 'AMERIKANER' && bid !== 'SOLO') return send();
  return askFirst(screen, words.sureOfBid(bid), send, element('p', '', feed.scene.help?.bids[bid]));
}

/**
 * @param {Chooser} chooser
 * @param {MouseEvent} event a key's has no count of clicks
 */
const isMeant = ({ picked }, event) => event.detail === 0 || Date.now() - Math.max(picked.since, playedAt) > BOUNCE_MS;

/**
 * @param {Chooser} chooser
 * @param {Card} card
 * @param {MouseEvent} event
 */
export function tapCard(chooser, card, event) {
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
  } else if (!holds(cards, card) && !kept('one tap', false)) {
    pick({ cards: [card] });
  } else if (isMeant(chooser, event)) {
    playedAt = Date.now();
    act(chooser, { type: 'SPILL', spiller: legal.spiller, kort: card });
  }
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
    meaning: chooser.feed.scene.help?.bids[picked.bid ?? ''],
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
 * What to pick, so that one more tap makes this move.
 * @param {Action} action
 * @returns {Partial<Picked>}
 */
export function picksOf(action) {
  if (action.type === 'BUD') return { bid: action.bud };
  if (action.type === 'VELG') return { trump: action.trumf, called: action.etterlyst };
  return { cards: 'kort' in action ? [action.kort].flat() : [] };
}

/**
 * What the seat is asked, what it can choose among beside its cards, and the button that sends its choice.
 * @param {Chooser} chooser
 * @returns {{ prompt: string, meaning?: string, options?: Child, send: Child } | null}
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
        prompt: cards[0] ? words.yourTurn : kept('one tap', false) ? words.oneTapPrompt : words.chooseCard,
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
