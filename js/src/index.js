export { BotAgent, KVALITET_3S, MAKS_MS_3S, MAKS_STYRKE, velgHandling } from './bots.js';
export { lovligeEtterlys, lovligeHandlinger, lovligeKort, opprettSpill, spillerVisning, utfør } from './engine.js';
export { AmerikanerError } from './error.js';
export { GameLog } from './full-log.js';
export { verify } from './verify.js';
