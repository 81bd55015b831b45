// A module as a script. `src/embedded.js` reads it.
import { SIGNS, SINGLES } from '../../src/embedded.js';

/**
 * Base64 would spread each byte over two signs in three ways, which compresses a third worse.
 * @param {Buffer} wasm
 */
export function embed(wasm) {
  const counts = new Uint32Array(256);
  for (const byte of wasm) counts[byte]++;
  const bytes = [...counts.keys()].sort((a, b) => counts[b] - counts[a] || a - b);
  /** @type {string[]} */
  const spellings = [];
  bytes.forEach((byte, rank) => {
    const rare = rank - SINGLES;
    spellings[byte] =
      rare < 0 ? SIGNS[rank] : SIGNS[SINGLES + Math.floor(rare / SIGNS.length)] + SIGNS[rare % SIGNS.length];
  });
  const text = Array.from(wasm, (byte) => spellings[byte]).join('');
  return `// @ts-nocheck
import { starter } from '../src/embedded.js';
export default /* @__PURE__ */ starter({ length: ${wasm.length}, bytes: [${bytes}], text: '${text}' });
`;
}
