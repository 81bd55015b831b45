import type { BotPin, Words as SharedWords } from '../shared/types.d.ts';
import type { SEASON_WORDS } from './words.js';

export type Words = SharedWords & typeof SEASON_WORDS.en;

export interface Career {
  rank: number;
  id: string;
  label: string;
  score: number;
  evenings: { name: string; commitment: string; rank: number; score: number }[];
  games: number;
  wins: number;
  places: number[];
  bids: number;
  made: number;
  bots: BotPin[];
}

type Parts = Record<'bidding' | 'declaring' | 'partnering' | 'defence', number>;

/** As `Analysis::published` has her. */
export interface Rated {
  name: string;
  id: string | null;
  rounds: number;
  points: number;
  pointsStderr: number | null;
  skill: number;
  skillStderr: number;
  luck: number;
  parts: Parts;
  partsStderr: Parts;
  places: [number, number];
  /** Her points and her skill, added up after each game. */
  trend: [number, number][];
  /** In English and in Norwegian. */
  cards: [string, string];
}

export interface SeasonData {
  lang: 'en' | 'no';
  season: { evenings: string[]; standings: Career[] };
  players: Rated[];
}
