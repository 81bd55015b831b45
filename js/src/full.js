// The module with everything: the bots and every level of an audit too.
import start from '../dist/full.js';
import { Core } from './core.js';

export const full = /* @__PURE__ */ new Core(start);
