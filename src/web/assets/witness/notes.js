// What a club signs for a phone. Each has one spelling, since the checker takes no other.

import { toHex, utf8 } from './signer.js';
/** @import { Signer } from './types.d.ts' */

const [HASH, COUNT] = ['([0-9a-f]{64})', '(0|[1-9][0-9]{0,14})'];
const ABOUT = `1\ncommitment ${HASH}\nof [^\r\n]+\n`;
const OF_DRAW = new RegExp(
  `^amerikaner-replay chance ${ABOUT}round ${COUNT} call ${HASH}\n(called|listed|drawn)(?:(?<=drawn) (\\S.*))?\n((?:[0-9a-f]{64}(?: missing)?\n)*)$`,
);
const OF_VIEW = new RegExp(
  `^amerikaner-replay shown ${ABOUT}game ${HASH} entries ${COUNT} head ${HASH}\nseat ([0-5]) key ${HASH} since ${COUNT}\nmoves ${HASH} shown ${HASH}\n$`,
);

const textOf = (/** @type {string} */ note) => note.slice(0, note.indexOf('\n\n') + 1) || note;

/** @param {string} note */
export function readDraw(note) {
  const [, commitment, round, call, stage, dice = '', lines] = OF_DRAW.exec(textOf(note)) ?? [];
  return stage ? { commitment, round: Number(round), call, stage, dice, lines: lines.split('\n') } : null;
}

/** @param {string} note */
export function readView(note) {
  const [, , game, revision, head, seat, key, since, moves, shown] = OF_VIEW.exec(textOf(note)) ?? [];
  return game
    ? { game, revision: Number(revision), head, seat: Number(seat), key, since: Number(since), moves, shown }
    : null;
}

/** @param {string} text */
function fromBase64(text) {
  const bytes = /^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}[AEIMQUYcgkosw048]=)?$/.test(text) ? atob(text) : '';
  return Uint8Array.from(bytes, (sign) => sign.charCodeAt(0));
}

/**
 * @param {Signer} signer
 * @param {string} note
 * @param {string | null} club the line of its public key
 */
export function isSigned(signer, note, club) {
  const [, name, id, key = ''] = /^([^+]+)\+([0-9a-f]{8})\+(\S+)$/.exec(club ?? '') ?? [];
  const [, by, signed = ''] = /^\n— (\S+) (\S+)\n$/.exec(note.slice(textOf(note).length)) ?? [];
  const signature = fromBase64(signed);
  const isOwn = by === name && toHex(signature.subarray(0, 4)) === id;
  return isOwn && signer.verify(fromBase64(key).subarray(1), signature.subarray(4), utf8(textOf(note)));
}
