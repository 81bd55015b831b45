// One frame's table, and the lines above it that tell what happened.
import { readCards, withCards } from '../shared/cards.js';
import { element } from '../shared/dom.js';
import { drawTable } from '../shared/table.js';
import { findingAlert, refusalOf } from './audit.js';
import { hindsightOf } from './sight.js';
/** @import { Child } from '../shared/types.d.ts' */
/** @import { Frame, Sight } from './types.d.ts' */

/**
 * What hindsight has against a card, if anything, in a word or two.
 * @param {Sight} sight
 * @param {Frame} frame
 */
export function badge(sight, frame) {
  const { words } = sight;
  const { turn, cost } = hindsightOf(sight, frame) ?? {};
  if (turn?.decides) return element('span', 'badge decides', turn.loses ? words.lostIt : words.gaveIt);
  if (turn) return element('span', 'badge turns', words.gaveChance);
  return cost ? element('span', 'badge', words.costBadge(cost)) : null;
}

/**
 * @param {Sight} sight
 * @param {Frame} frame
 * @returns {Child[]}
 */
export function caption(sight, frame) {
  const { say, sees, data } = sight;
  const { move, fault, step } = frame;
  const findings = fault ? [fault] : data.checks.findings.filter((finding) => finding.step === step);
  return [
    element('p', 'told', ...withCards(say(...frame.text)), ' ', badge(sight, frame)),
    ...findings.map((finding) => findingAlert(sight, finding)),
    !fault && move?.rule !== undefined && sees(move.seat) && element('p', { id: 'rule' }, ...withCards(say(move.rule))),
  ];
}

/**
 * The seat that moved shows the hand that it chose from.
 * @param {Sight} sight
 * @param {Frame} frame
 */
export function board(sight, frame) {
  const { viewer, sees, words } = sight;
  const { view, move, fault, secretPartner } = frame;
  const own = move?.cards !== undefined && sees(move.seat) ? move : undefined;
  const chosen = readCards(own?.made ?? '');
  const hands = frame.hands.map((hand, seat) =>
    hand && sees(seat) ? [...hand, ...(seat === own?.seat ? chosen : [])] : undefined,
  );
  const isRefused = fault?.offender !== undefined;
  const seen = {
    ...view,
    deg: typeof viewer === 'number' ? viewer : null,
    forrigeStikk: isRefused ? null : view.forrigeStikk,
  };
  return drawTable(seen, words, {
    names: sight.names(frame.lineup),
    hands,
    faceDown: sees(view.budvinner) ? frame.faceDown : [],
    secretPartner: sees(secretPartner) ? secretPartner : null,
    acting: fault?.offender ?? move?.seat ?? null,
    legal: own?.cards === undefined ? undefined : readCards(own.cards),
    chosen,
    refused: isRefused ? (refusalOf(sight, fault)?.move ?? '') : undefined,
    flagged: badge(sight, frame) !== null,
  });
}
