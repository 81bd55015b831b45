// `amerikaner-replay/engine`.
import { gameLogOn } from './log.js';
import { small } from './small.js';

export { lovligeEtterlys, lovligeHandlinger, lovligeKort, opprettSpill, spillerVisning, utfør } from './engine.js';
export { AmerikanerError } from './error.js';
export const GameLog = /* @__PURE__ */ gameLogOn(small);
