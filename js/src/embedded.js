// A WebAssembly module that is inside a script. It is compiled at the first call, so nothing is fetched or awaited.
/** @import { Imports, Instance } from './core.js' */

/** They need no escape in a script or in a page. */
export const SIGNS = ' !#%&()*+,-./0123456789:;=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_abcdefghijklmnopqrstuvwxyz{|}~';
/** So many of the commonest bytes take one sign. Each of the last two signs begins a pair. */
export const SINGLES = SIGNS.length - 2;

/** @typedef {{ length: number, bytes: number[], text: string }} Embedded `bytes` are the commonest first. */

/** @param {Embedded} embedded */
function decode({ length, bytes, text }) {
  const ranks = new Uint8Array(128);
  for (let rank = 0; rank < SIGNS.length; rank++) ranks[SIGNS.charCodeAt(rank)] = rank;
  const wasm = new Uint8Array(length);
  for (let from = 0, to = 0; to < length; to++) {
    const rank = ranks[text.charCodeAt(from++)];
    wasm[to] =
      bytes[rank < SINGLES ? rank : SINGLES + (rank - SINGLES) * SIGNS.length + ranks[text.charCodeAt(from++)]];
  }
  return wasm;
}

/**
 * @param {Embedded} embedded
 * @returns {(imports: Imports) => Instance}
 */
export function starter(embedded) {
  /** @type {WebAssembly.Module | undefined} */
  let compiled;
  return (imports) => {
    compiled ??= new WebAssembly.Module(decode(embedded));
    /** @type {WebAssembly.Imports} */
    const all = { ...imports };
    // The crate that reads spreadsheets asks for JavaScript's clock and chance, which only its writer uses.
    for (const { module, name } of WebAssembly.Module.imports(compiled)) {
      (all[module] ??= {})[name] ??= () => {
        throw new Error(`${name} was called`);
      };
    }
    return /** @type {Instance} */ (/** @type {unknown} */ (new WebAssembly.Instance(compiled, all).exports));
  };
}
