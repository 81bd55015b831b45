// From the changes in the data to a whole view for each frame.
import { readCards } from '../shared/cards.js';
/** @import { View } from '../shared/types.d.ts' */
/** @import { Frame, PackedFrame, ReportData } from './types.d.ts' */

/** @param {string} plays */
function readPlays(plays) {
  return plays
    .split(' ')
    .filter(Boolean)
    .map((play) => ({ spiller: Number(play[0]), kort: readCards(play.slice(1))[0] }));
}

/**
 * @param {Frame | undefined} last
 * @param {PackedFrame} packed
 * @returns {Frame}
 */
function follow(last, { view: { bord, forrigeStikk, ...changes }, secrets, lineup, ...told }) {
  const view = /** @type {View} */ ({
    ...(last?.view ?? { deg: null, dinHånd: [], dittVrak: [] }),
    ...changes,
    ...(bord !== undefined && { bord: readPlays(bord) }),
    ...(forrigeStikk !== undefined && {
      forrigeStikk: forrigeStikk && { ...forrigeStikk, kort: readPlays(forrigeStikk.kort) },
    }),
  });
  // An illegal lead belongs to the trick that it would have begun.
  const isInTrick = view.bord.length > 0 || (told.fault?.offender !== undefined && view.fase === 'SPILL');
  return {
    ...told,
    view,
    hands: view.antallKort.map((_, seat) => (seat in secrets ? readCards(secrets[seat]) : last?.hands[seat])),
    faceDown: secrets.faceDown === undefined ? (last?.faceDown ?? []) : readCards(secrets.faceDown),
    secretPartner: secrets.partner === undefined ? (last?.secretPartner ?? null) : secrets.partner,
    lineup: lineup ?? last?.lineup ?? 0,
    round: view.rundeNr + 1,
    trick: view.stikkSpilt + Number(isInTrick),
  };
}

/** @param {ReportData} data */
export function unpack({ frames }) {
  /** @type {Frame | undefined} */
  let last;
  return frames.map((packed) => (last = follow(last, packed)));
}

/**
 * The index of the first frame of each run that has the same number.
 * @param {Frame[]} frames
 * @param {(frame: Frame) => number | null} numberOf null leaves a frame out
 */
export function starts(frames, numberOf) {
  /** @type {Map<number, number>} */
  const found = new Map();
  frames.forEach((frame, index) => {
    const number = numberOf(frame);
    if (number !== null && !found.has(number)) found.set(number, index);
  });
  return found;
}
