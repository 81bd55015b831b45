import type { Placing } from '../../src/web/assets/shared/types.d.ts';
import type { Report, VerifyOptions } from '../api.js';

export type Lang = 'en' | 'no';
export type Words = typeof import('./words.js').CHECKER_WORDS.en;

/** All that the player has given. */
export interface Given extends Pick<VerifyOptions, 'regler' | 'cells' | 'alone' | 'tricks'> {
  lang: Lang;
  files: { name: string; bytes: Uint8Array }[];
  outsideValues: string[];
  /** Recomputes the bots, however long that takes. */
  allBots: boolean;
}

export type Question = Given & ({ call: 'check' } | { call: 'showGame'; file: number; game: string });
export type Reply = { progress: number } | { answer: unknown } | { error: string };

export interface GameLine {
  file: number;
  id: string;
  valid: boolean;
  status: string;
  players: string[];
  scores: number[];
}

/** What `check` answers. */
export interface Outcome {
  /** What each file was taken for, and why it cannot be used. */
  files: { name: string; kind: keyof Words['kinds']; fault: string | null }[];
  report: Report;
  /** A sentence for each of the report's. */
  findings: string[];
  unchecked: string[];
  tournaments: string[];
  draws: string[];
  rulings: string[];
  bots: string[];
  games: GameLine[];
  evenings: { name: string; ranking: { standings: Placing[] } }[];
  schedules: {
    name: string;
    standings: { rank: number; name: string; bots: Placing['bots']; points: number; wins: number }[];
  }[];
}
