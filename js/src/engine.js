// The original's functions.
/** @import * as api from '../api.js' */
import { actionOf, hold, randomSeed, seatOf } from './arguments.js';
import { CALLS } from './core.js';
import { NULL } from './layout.js';
import { small } from './small.js';
import { SHAPES, unpack } from './unpack.js';

/** @type {typeof api.opprettSpill} */
export function opprettSpill(regler, frø) {
  small.ask({ call: 'new', regler, frø: frø ?? randomSeed() });
  return unpack(small.numbers(), SHAPES.state);
}

/** @type {typeof api.lovligeHandlinger} */
export function lovligeHandlinger(state) {
  hold(small, state);
  small.run(CALLS.legal, 0);
  return unpack(small.numbers(), SHAPES.legal);
}

/** @type {typeof api.lovligeKort} */
export function lovligeKort(state, spiller) {
  hold(small, state);
  small.run(CALLS.legalCards, seatOf(small, spiller));
  return unpack(small.numbers(), SHAPES.cards);
}

/** @type {typeof api.lovligeEtterlys} */
export function lovligeEtterlys(state, trumf) {
  hold(small, state);
  return small.ask({ call: 'callable', trumf });
}

/** @type {typeof api.utfør} */
export function utfør(state, handling) {
  hold(small, state);
  small.run(CALLS.apply, 0, actionOf(small, handling));
  return unpack(small.numbers(), SHAPES.outcome);
}

/** @type {typeof api.spillerVisning} */
export function spillerVisning(state, spiller) {
  hold(small, state);
  small.run(CALLS.view, spiller === null ? NULL : seatOf(small, spiller));
  return unpack(small.numbers(), SHAPES.view);
}
