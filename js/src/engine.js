/** @import * as api from '../api.js' */
import { ask, exchange, randomSeed } from './core.js';

/** @type {typeof api.opprettSpill} */
export function opprettSpill(regler, frø) {
  return exchange({ call: 'new', regler, frø: frø ?? randomSeed() }).answer;
}

/** @type {typeof api.lovligeHandlinger} */
export function lovligeHandlinger(state) {
  return ask(state, { call: 'legal' });
}

/** @type {typeof api.lovligeKort} */
export function lovligeKort(state, spiller) {
  return ask(state, { call: 'legalCards', spiller });
}

/** @type {typeof api.lovligeEtterlys} */
export function lovligeEtterlys(state, trumf) {
  return ask(state, { call: 'callable', trumf });
}

/** @type {typeof api.utfør} */
export function utfør(state, handling) {
  return ask(state, { call: 'apply', handling });
}

/** @type {typeof api.spillerVisning} */
export function spillerVisning(state, spiller) {
  return ask(state, { call: 'view', spiller });
}
