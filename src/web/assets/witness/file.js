// A witness file: what the phone saw, and then the blocks of the evidence. docs/format.md has the layout.

import { inBytes, joined, utf8 } from './signer.js';
/** @import { Signer } from './types.d.ts' */

const PREAMBLE = [...utf8('AMLOG'), 1, 254, 10];
const [GAME, RECORD, END] = utf8('GRE');
const WITNESS = 10;

/** A count in MessagePack's one allowed spelling. */
function packed(/** @type {number} */ count) {
  const form = count < 256 ? [0xcc, 1] : count < 65536 ? [0xcd, 2] : [0xce, 4];
  return count < 128 ? [count] : [form[0], ...inBytes(count, form[1]).reverse()];
}

/**
 * A witness that the evidence brings along is left out, since it is not hers.
 * @param {Signer} signer
 * @param {object} seen
 * @param {Uint8Array} evidence
 */
export function witnessFile(signer, seen, evidence) {
  /** @type {{ tag: number, payload: Uint8Array }[]} */
  const blocks = [{ tag: RECORD, payload: joined([WITNESS], utf8(JSON.stringify(seen))) }];
  const isLog = PREAMBLE.every((byte, at) => evidence[at] === byte);
  for (let at = PREAMBLE.length; isLog && at + 5 <= evidence.length;) {
    const length = new DataView(evidence.buffer, evidence.byteOffset).getUint32(at + 1, true);
    const [tag, payload] = [evidence[at], evidence.subarray(at + 5, at + 5 + length)];
    if (tag !== END && !(tag === RECORD && payload[0] === WITNESS)) blocks.push({ tag, payload });
    at += 5 + length;
  }
  const counts = [GAME, RECORD].flatMap((kind) => packed(blocks.filter(({ tag }) => tag === kind).length));
  const digest = signer.hash(Uint8Array.from(blocks.flatMap(({ tag, payload }) => [tag, ...signer.hash(payload)])));
  blocks.push({ tag: END, payload: joined([0x93], counts, [0xc4, 32], digest) });
  return joined(PREAMBLE, ...blocks.map(({ tag, payload }) => joined([tag], inBytes(payload.length, 4), payload)));
}
