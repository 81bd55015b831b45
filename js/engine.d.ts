// The engine and the log alone, for a small bundle. This `GameLog` can neither seat a bot nor move one.
export {
  AmerikanerError,
  GameLog,
  lovligeEtterlys,
  lovligeHandlinger,
  lovligeKort,
  opprettSpill,
  spillerVisning,
  utfør,
} from './api.js';
export type { FileData, GameOptions, Player, Step, Utfall } from './api.js';
export type * from './shapes.js';
