// What `web::report_data` writes. Cards and bids are signs with blanks between, such as "♠A ♥10".
import type { Card, Language, View } from '../shared/types.d.ts';

/** A place in `ReportData.texts`. */
export type TextId = number;

export interface ReportData {
  lang: Language;
  id: string;
  /** The one seat whose knowledge it holds, or null if it holds every hand. */
  seat: number | null;
  texts: [english: string, norwegian: string][];
  rules: TextId;
  result: TextId;
  /** The seats that bots had at the start, with their settings. */
  bots: TextId[];
  lineups: TextId[][];
  frames: PackedFrame[];
  rounds: Round[];
  adjustments: number[] | null;
  notices: { entry: number; round: number; text: TextId[] }[];
  omitted: { moves: number; notices: number };
  checks: {
    levels: { name: 'rules' | 'hashes' | 'bots' | 'deals' | 'seal' | 'scores'; held: boolean }[];
    findings: Finding[];
    notes: string[];
    head: string;
    entries: number;
  };
}

export interface Round {
  round: number;
  side: TextId | null;
  tally: TextId;
  /** Hindsight: whether the contract could be made, and where it was decided. */
  fate: TextId | null;
  /** Whether the deciding card was found, or there is known to be none. */
  traced: boolean;
  /** The step of the deciding card. */
  decidedAt: number | null;
  made: boolean | null;
  points: number[] | null;
  totals: number[];
}

/** One entry of the log. */
interface Told {
  entry: number;
  step?: number;
  text: TextId[];
  move?: Move;
  hindsight?: Hindsight;
  reasons?: Reasons;
  /** Of a person's move: what follows from her view, and perhaps what follows from all hands. */
  coach?: number[];
  fault?: Finding;
}

/** With what changed at the table. */
export interface PackedFrame extends Told {
  /** Keys of a spectator's view. A trick is its seats and cards, such as "2♠A 3♠10". */
  view: Partial<Omit<View, 'bord' | 'forrigeStikk'>> & {
    bord?: string;
    forrigeStikk?: { kort: string; vinner: number } | null;
  };
  /** Hands by their seats, the kitty or the discard, and the partner before it is known. */
  secrets: { [seat: number]: string; faceDown?: string; partner?: number | null };
  lineup?: number;
}

/** With the whole table after it. */
export interface Frame extends Told {
  view: View;
  hands: (Card[] | undefined)[];
  faceDown: Card[];
  secretPartner: number | null;
  lineup: number;
  /** Both from 1. The trick is 0 before the first card. */
  round: number;
  trick: number;
}

/** Only the seat is there if the data does not hold its hand. */
export interface Move {
  seat: number;
  made?: string;
  rule?: TextId;
  /** What was legal. */
  cards?: string;
  bids?: string;
}

export interface Hindsight {
  /** These two are missing if the card was not solved. */
  cost?: number;
  rows?: [tricks: number, cards: string][];
  /** With best play, the card changed the contract's outcome. The last that did so decided it. */
  turn?: { loses: boolean; decides: boolean; text: TextId };
}

export interface Reasons {
  bot: TextId;
  outcome: 'agrees' | 'differs' | 'unknown' | 'skipped';
  text: TextId[];
  /** The revision to ask the server about, if it has not been worked out yet. */
  later?: number;
  ratings?: true;
  /** The bot's choice comes first. */
  rows?: [move: string, figure: number, tricks: number | null, trump: string | null][];
}

export interface Finding {
  step: number | null;
  wrong: boolean;
  /** It tells of no hand, unlike `refused` and `detail`. */
  text: TextId;
  offender?: number;
  refused?: { text: TextId; code: string; move: string };
  detail?: string;
}

/** Whose cards are shown. */
export type Viewer = number | 'all' | 'none';

/** What the reader has chosen. Without an index it is the summary. */
export interface Place {
  index: number | null;
  viewer: Viewer;
  lang: Language;
}

export interface Game {
  data: ReportData;
  frames: Frame[];
  host?: Host;
}

/** What a server adds to a report. */
export interface Host {
  /** The token of the link that led here. The address keeps it. */
  share: string | null;
  tools(sight: Sight): Node[];
  explain(revision: number): Promise<{ reasons: Reasons; texts: ReportData['texts'] }>;
}

/** A game as one reader sees it, in one language. */
export interface Sight extends Game {
  viewer: Viewer;
  lang: Language;
  words: typeof import('./words.js').REPORT_WORDS.en;
  /** The texts, as sentences in a row. */
  say(...texts: TextId[]): string;
  /** Whether the reader may see what only this seat knew. */
  sees(seat: number | null | undefined): boolean;
  names(lineup: number): string[];
}
