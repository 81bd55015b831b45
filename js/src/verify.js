/** @import * as api from '../api.js' */
import { fileOf } from './arguments.js';
import { AmerikanerError } from './error.js';
import { full } from './full.js';

/** The options that are files. They go beside the JSON, which only says that they are there. */
const PROOFS = ['key', 'checkpoint', 'commitment', 'secret', 'signedHeads'];

/** @type {typeof api.verify} */
export function verify(data, given) {
  const [names, files] = [['data'], [fileOf('data', data)]];
  /** @type {any} */
  let options = given ?? {};
  for (const name of PROOFS.filter((it) => (options[it] ?? null) !== null)) {
    const proofs = name === 'signedHeads' ? options[name] : [options[name]];
    if (!Array.isArray(proofs)) throw new AmerikanerError('malformed', `${name}: expected a list`);
    for (const proof of proofs) {
      names.push(name);
      files.push(fileOf(name, proof));
    }
    options = { ...options, [name]: true };
  }
  return full.withFile(() => full.ask({ call: 'verify', options, names }, files));
}
