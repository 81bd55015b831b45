// Ed25519 and BLAKE3, which a page on plain HTTP has no other way to. `tools/signer` is the other side.

/** @import { Signer } from './types.d.ts' */

export const toHex = (/** @type {Uint8Array} */ bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

export const fromHex = (/** @type {string} */ text) =>
  Uint8Array.from(text.match(/../g) ?? [], (two) => parseInt(two, 16));

export const utf8 = (/** @type {string} */ text) => new TextEncoder().encode(text);

/** @param {ArrayLike<number>[]} parts */
export function joined(...parts) {
  const all = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => (all.set(part, at), at + part.length), 0);
  return all;
}

/**
 * The lowest byte first.
 * @param {number | bigint} number
 * @param {number} length
 */
export const inBytes = (number, length) =>
  Array.from({ length }, (_, at) => Number((BigInt(number) >> BigInt(8 * at)) & 255n));

/**
 * @param {any} module the exports of `signer.wasm`
 * @returns {Signer}
 */
export function signerOf(module) {
  const call = (
    /** @type {string} */ name,
    /** @type {number} */ length,
    /** @type {ArrayLike<number>[]} */ ...parts
  ) => {
    const input = joined(...parts);
    const start = module.buffer(input.length) >>> 0;
    new Uint8Array(module.memory.buffer).set(input, start);
    module[name]();
    return new Uint8Array(module.memory.buffer, start, length).slice();
  };
  return {
    hash: (bytes) => call('hash', 32, new Uint8Array(32), bytes),
    keyed: (key, bytes) => call('keyed_hash', 32, key, bytes),
    derive: (key, purpose, ...input) => call('keyed_hash', 32, key, utf8(purpose), [0], ...input),
    publicKey: (secret) => call('public_key', 32, secret),
    sign: (secret, message) => call('sign', 64, secret, message),
    verify: (key, signature, message) =>
      key.length === 32 && signature.length === 64 && call('verify', 1, key, signature, message)[0] === 1,
  };
}
