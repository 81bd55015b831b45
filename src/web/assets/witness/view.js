// The hashed bytes of a view and of a move. Frozen, and specified in docs/witness.md.

import { inBytes, joined, utf8 } from './signer.js';
/** @import { Handling, Motion, Signable, Visning } from './types.d.ts' */
/** @typedef {Visning['bord'][number]} Play */

const NONE = 255;
const PHASES = ['GIVING', 'BUDRUNDE', 'VRAK', 'VELG', 'SPILL', 'RUNDE_SLUTT', 'FERDIG'];
const SEATS = [0, 1, 2, 3, 4, 5];
/** @type {Record<string, number>} */
const NAMED_BIDS = { PASS: 0, AMERIKANER: 30, SOLO: 31 };

const suit = (/** @type {string} */ letter) => 'SHRK'.indexOf(letter);
const card = (/** @type {Play['kort']} */ { farge, verdi }) => 13 * suit(farge) + verdi - 2;
const bid = (/** @type {number | string} */ said) =>
  typeof said === 'number' ? said : (NAMED_BIDS[said.toUpperCase()] ?? NONE);
const cardSet = (/** @type {readonly Play['kort'][]} */ cards) =>
  inBytes(
    cards.reduce((bits, one) => bits | (1n << BigInt(card(one))), 0n),
    8,
  );

/** @param {readonly Play[]} plays */
function trick(plays) {
  const cards = SEATS.map(() => NONE);
  // No game gives a seat two cards, and none has this byte.
  for (const { spiller, kort } of plays) cards[spiller] = cards[spiller] === NONE ? card(kort) : NONE - 1;
  return [plays[0]?.spiller ?? NONE, ...cards];
}

/** @param {Visning} view */
export function sightOf(view) {
  const {
    budrunde: { passet, høyeste },
    melding,
    forrigeStikk,
  } = view;
  return joined(
    cardSet(view.dinHånd),
    SEATS.flatMap((seat) => inBytes(Math.round(4 * (view.totalPoeng[seat] ?? 0)), 4)),
    inBytes(view.rundeNr, 2),
    [
      PHASES.indexOf(view.fase),
      view.vinner ?? NONE,
      SEATS.reduce((bits, seat) => bits | (Number(passet[seat] ?? 0) << seat), 0),
    ],
    [view.budvinner ?? høyeste?.spiller ?? NONE, høyeste ? bid(høyeste.bud) : 0],
    [view.trumf ? suit(view.trumf) : NONE, view.etterlyst ? card(view.etterlyst) : NONE, view.makker ?? NONE],
    SEATS.map((seat) => view.stikkVunnet[seat] ?? 0),
    trick(view.bord),
    trick(forrigeStikk?.kort ?? []),
    [forrigeStikk?.vinner ?? NONE, melding ? bid(melding.type === 'tall' ? melding.bud : melding.type) : 0],
  );
}

/** @param {Visning} view */
export const roundOf = ({ budhistorikk, historikk, dittVrak }) =>
  joined(
    (budhistorikk ?? []).flatMap(({ spiller, bud }) => [spiller, bid(bud)]),
    [NONE],
    historikk.flatMap(({ kort }) => kort).flatMap(({ spiller, kort }) => [spiller, card(kort)]),
    cardSet(dittVrak),
  );

/**
 * @param {Motion} motion
 * @param {number} seats
 */
function ofMotion(motion, seats) {
  if (motion === 'stop') return [];
  const { declarer, bid: said, partner, tricks, points } = motion.row;
  const figures = points
    ? [1, ...points.map((each) => Math.round(4 * each))]
    : [0, ...(tricks ?? Array(seats).fill(null))];
  return [motion.number, declarer, said && bid(said), partner, ...figures];
}

/** @param {Handling} move */
function ofMove(move) {
  if (move.type === 'BUD') return [0, bid(move.bud)];
  if (move.type === 'VRAK') return [1, ...move.kort.map(card).sort((a, b) => a - b)];
  if (move.type === 'VELG') return [2, suit(move.trumf), move.etterlyst && card(move.etterlyst)];
  return move.type === 'SPILL' ? [3, card(move.kort)] : [];
}

/**
 * @param {Signable} body
 * @param {number} seats
 */
export function numbersOf({ handling, propose, confirm, dispute }, seats) {
  const motion = propose ?? confirm;
  const mark = motion ? [propose ? 4 : 5, ...ofMotion(motion, seats)] : [6, ...utf8(dispute ?? '')];
  const numbers = handling ? ofMove(handling) : mark;
  return [numbers.length, ...numbers].flatMap((number) => inBytes(number ?? -1, 4));
}
