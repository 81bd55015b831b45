// The card table, drawn from a view.
import { cardFace, holds, readCards, sorted, suitFace, tokens } from './cards.js';
import { classes, element, nameTag } from './dom.js';
import { number } from './words.js';
/** @import { Card, Child, TableExtras, View, Words } from './types.d.ts' */

/** @typedef {TableExtras & { view: View, words: Words }} Scene */

/**
 * The view's own seat is at the bottom. A whole trick stays on the table until the next is led.
 * @param {View} view
 * @param {Words} words
 * @param {TableExtras} extras
 */
export function drawTable(view, words, extras) {
  const hands = view.antallKort.map((_, seat) => (seat === view.deg ? view.dinHånd : undefined));
  const scene = { hands, faceDown: view.dittVrak, acting: view.iTur, ...extras, view, words };
  return element(
    'div',
    `felt seats-${hands.length}`,
    contractLine(scene),
    ...hands.map((_, seat) => seatBox(scene, seat)),
    centre(scene),
  );
}

/**
 * A seat's place, clockwise from the bottom.
 * @param {View} view
 * @param {number} seat
 */
function placeOf({ deg, antallKort: { length } }, seat) {
  return `place-${(seat - (deg ?? 0) + length) % length}`;
}

/** @param {View} view */
function trickOnShow({ bord, forrigeStikk }) {
  return bord.length === 0 && forrigeStikk ? forrigeStikk : { kort: bord, vinner: null };
}

/** @param {Scene} scene */
function contractLine({ view, words, faceDown = [] }) {
  const fact = (/** @type {string} */ label, /** @type {Child} */ value) =>
    value && element('span', 'fact', label, value);
  const { melding: contract, trumf: trump, etterlyst: called } = view;
  const aside =
    faceDown.length > 0 && element('span', 'tokens', ...sorted(faceDown).map((card) => cardFace(card, words)));
  return element(
    'div',
    'contract',
    fact(words.bid, contract && element('b', '', contract.bud ? String(contract.bud) : contract.type.toUpperCase())),
    fact(words.trump, trump && suitFace(trump, words)),
    fact(words.called, called && cardFace(called, words)),
    fact(contract ? words.discard : words.kitty, aside),
  );
}

/**
 * @param {Scene} scene
 * @param {number} seat
 */
function roleOf({ view, words, secretPartner }, seat) {
  if (seat === view.budvinner) return words.declarer;
  if (seat === view.makker) return words.partner;
  if (seat === secretPartner) return words.secretPartner;
  return seat === view.giver && view.budvinner === null && words.dealer;
}

/**
 * @param {Scene} scene
 * @param {number} seat
 */
function seatBox(scene, seat) {
  const { view, words, names, acting, refused, adjustments, badges } = scene;
  const role = roleOf(scene, seat);
  const bid =
    view.fase !== 'SPILL' && view.stikkSpilt === 0 && view.budhistorikk?.findLast(({ spiller }) => spiller === seat);
  const isRefused = seat === acting && refused !== undefined;
  const look = classes('seat', placeOf(view, seat), seat === acting && 'acting', isRefused && 'offending');
  return element(
    'div',
    { class: look, 'data-seat': seat, role: 'group', 'aria-label': names[seat] },
    nameTag(seat, names[seat]),
    element(
      'div',
      'tags',
      badges?.[seat],
      role && element('span', 'role', role),
      trickOnShow(view).kort[0]?.spiller === seat && element('span', 'lead', words.led),
      bid && element('span', 'token', String(bid.bud)),
    ),
    element(
      'div',
      'tally',
      element('span', '', `${words.tricks} ${view.stikkVunnet[seat]}`),
      element('span', '', `${words.points} ${number(view.totalPoeng[seat] + (adjustments?.[seat] ?? 0), words)}`),
    ),
    hand(scene, seat),
    isRefused && element('div', 'refused', `✕ ${words.illegal}`, tokens(refused, words)),
  );
}

/**
 * @param {Scene} scene
 * @param {number} seat
 */
function hand({ view, words, hands, acting, legal, chosen, refused = '' }, seat) {
  const [cards, count] = [hands?.[seat], view.antallKort[seat]];
  if (!cards) {
    const backs = Array.from({ length: count }, () => element('span', 'card back'));
    return element(
      'div',
      { class: 'hand backs', role: 'img', 'aria-label': `${words.hiddenCards}: ${count}` },
      ...backs,
    );
  }
  const face = (/** @type {Card} */ card) => {
    if (seat !== acting) return cardFace(card, words);
    if (holds(readCards(refused), card)) return cardFace(card, words, 'illegal', words.illegal);
    if (holds(chosen, card)) return cardFace(card, words, 'chosen', words.chosen);
    return legal && !holds(legal, card) ? cardFace(card, words, 'barred', words.notAllowed) : cardFace(card, words);
  };
  return element('div', 'hand', ...sorted(cards).map(face));
}

/**
 * The trick, with each card on its seat's side.
 * @param {Scene} scene
 */
function centre({ view, words, names, acting, flagged, face = cardFace }) {
  const { kort: plays, vinner: winner } = trickOnShow(view);
  return element(
    'div',
    'centre',
    ...plays.map(({ spiller: seat, kort: card }, order) => {
      const look = classes(
        placeOf(view, seat),
        order === 0 && 'led',
        seat === winner && 'winner',
        flagged && seat === acting && 'flagged',
      );
      const remarks = [names[seat], order === 0 && words.led, seat === winner && words.takesTrick];
      const remark = remarks.filter(Boolean).join(', ');
      return face(card, words, look, remark);
    }),
  );
}
