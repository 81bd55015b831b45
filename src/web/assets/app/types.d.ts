// What the server's pages are given. `web/scene.rs` and `server/board.rs` write it.
import type { Bud, Handling, LovligeHandlinger, Regler, Visning } from '../../../../js/shapes.d.ts';
import type { Card, Language } from '../shared/types.d.ts';

export type { Bud as Bid, Handling as Action, Regler as Rules };
export type Words = typeof import('./words.js').APP_WORDS.en;
export type Status = 'running' | 'finished' | 'ended' | 'abandoned' | 'voided';

/** One address of the page, for as long as it is shown. */
export interface Screen {
  root: HTMLElement;
  lang: Language;
  words: Words;
  /** The address's fragment. */
  params: URLSearchParams;
  /** The operator's token, or an empty string. */
  operator: string;
  signal: AbortSignal;
}

export interface Request {
  method?: string;
  token: string;
  body?: object;
  signal?: AbortSignal;
  patience?: number;
}

/** The table after one entry. */
export interface Frame {
  revision: number;
  view: Visning;
  text: string[];
  byBot: boolean;
}

export interface SheetRow {
  declarer: number | null;
  bid: Bud | null;
  partner: number | null;
  tricks?: (number | null)[];
}
export type Motion = { number: number; row: SheetRow } | 'stop';
export interface Sheet {
  tricks: number;
  bids: { bid: Bud; partner: boolean | null }[];
  carried: number[];
  rounds: {
    row: SheetRow;
    made: boolean | null;
    points: number[];
    totals: number[];
    ruled: boolean;
    counts: boolean;
  }[];
  proposal: { seat: number; motion: Motion; points: number[] | null } | null;
}

export interface ScoredRound {
  round: number;
  text: string;
  made: boolean;
  points: number[];
  totals: number[];
}

export interface Scene {
  seat: number | null;
  names: string[];
  houseRules: string;
  rulesInBrief: string[];
  frames: Frame[];
  /** Whether the frames do not follow on what the page has shown. */
  isJump: boolean;
  /** Only when they have changed. */
  rounds: ScoredRound[] | null;
  adjustments: number[];
  result: string | null;
  help: { rule: string; whyNot: Record<string, string>; callable: Card[] } | null;
  /** A sheet's rounds and its proposal, in words. */
  told: string[] | null;
  proposed: string | null;
  checkpoint: string | null;
  isDrawn: boolean;
  isCalling: boolean;
  now: {
    revision: number;
    head: string;
    status: Status;
    visning: Visning;
    lovlige: LovligeHandlinger | null;
    deadline: number | null;
    clock: { now: number; paused: boolean } | null;
    sheet?: Sheet;
  };
}

/** One game, as a page follows it. */
export interface Feed {
  game: string;
  token: string;
  scene: Scene;
  /** It lags behind the scene while bots' moves are shown at a person's pace. */
  frame: Frame;
  rounds: ScoredRound[];
  /** When the clock moves, by this device's time. */
  deadline: number | null;
  isBehind: boolean;
  isSending: boolean;
  /** Whether a round's result is being read. */
  isHeld: boolean;
  release(): void;
  send(route: string, body: object): Promise<boolean>;
}

export interface Member {
  id: string;
  name: string;
  bot: object | null;
  present: boolean;
}
export interface DrawnRound {
  round: number;
  final: boolean;
  outsideValue: string;
  tables: { game: string; players: { id: string | null; name: string }[] }[];
}
export interface TableStanding {
  status: Status;
  names: string[];
  scores: number[] | null;
  played: number;
  turn: number | null;
  moved: number | null;
  onPaper: boolean;
  isCalling: boolean;
}
export interface OwnGame {
  game: string;
  round: number;
  table: number;
  seat: number;
  token: string | null;
  status: Status;
  names: string[];
}

export interface Board {
  opening: {
    name: string;
    hash: string;
    key: string;
    scoring: 'placement' | 'points' | 'duplicate';
    paper: object | null;
    fill: object | null;
  };
  closed: boolean;
  present: number;
  rollCall: { round: number; final: boolean; present: number } | null;
  signedHeads: (string | null)[];
  outsideValues: string[];
  ends: number | null;
  ranking: { standings: import('../shared/types.d.ts').Placing[] };
  /** The server's time less this device's. */
  skew: number;
}
export interface PlayerBoard extends Board {
  own: { member: Member; isCalled: boolean | null; games: OwnGame[] };
}
export interface RoomBoard extends Board {
  players: Member[];
  rounds: DrawnRound[];
  tables: Record<string, TableStanding>;
  final: { game: string; token: string } | null;
}

/** What a player's phone has seen of a tournament, as it first saw it. */
export interface Seen {
  opening: Board['opening'];
  heads: Record<string, { note: string; beforeDice: boolean }>;
  values: string[];
}

export interface Links {
  projector: string;
  players: { id: string; name: string; token: string }[];
}
export interface Row {
  id: string;
  status: Status;
  players: (string | null)[];
  scores: number[];
  winner: number | null;
  began: number | null;
  withheld: boolean;
}
export interface Listed {
  name: string;
  time: number;
  players: number;
  rounds: number;
  closed: boolean;
}
export interface Career {
  rank: number;
  id: string;
  name: string;
  score: number;
  games: number;
  wins: number;
  places: number[];
  bids: number;
  made: number;
  clubs: string[];
  bots: import('../shared/types.d.ts').BotPin[];
  evenings: { name: string; rank: number; score: number; counts: boolean }[];
}

/** The director's desk for one tournament. */
export interface Desk {
  screen: Screen;
  name: string;
  /** Posts to one of the tournament's routes, and then draws the desk again. */
  step(route: string, body: object): Promise<any>;
  refresh(): void;
}
