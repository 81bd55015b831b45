/** @import * as api from '../api.js' */
import { fileOf } from './arguments.js';
import { full } from './full.js';

/** The options that are files. They go beside the JSON, which only says that they are there. */
const PROOFS = ['key', 'checkpoint', 'commitment', 'secret', 'signedHeads'];

/** @type {typeof api.verify} */
export function verify(data, given) {
  /** @type {any} */
  let options = given ?? {};
  const proofs = PROOFS.filter((name) => (options[name] ?? null) !== null);
  const named = [['data', data], ...proofs.map((name) => [name, options[name]])].flatMap(([name, some]) =>
    (Array.isArray(some) ? some : [some]).map((file) => ({ name, file: fileOf(name, file) })),
  );
  options = { ...options, ...Object.fromEntries(proofs.map((name) => [name, true])) };
  return full.withFile(() =>
    full.ask(
      { call: 'verify', options, names: named.map(({ name }) => name) },
      named.map(({ file }) => file),
    ),
  );
}
