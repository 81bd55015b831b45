// The module with the engine and the log. It stands alone, so that a bundler can leave the other out.
import start from '../dist/small.js';
import { Core } from './core.js';

export const small = /* @__PURE__ */ new Core(start);
