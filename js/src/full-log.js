import { full } from './full.js';
import { gameLogOn } from './log.js';

export const GameLog = /* @__PURE__ */ gameLogOn(full);
