// The data that `src/report` puts in the page. A list of cards is one string, such as "♠A ♥10".

type Language = 'en' | 'no';
type Said = Record<Language, string>;

interface GameData {
  lang: Language;
  id: string;
  status: 'running' | 'finished' | 'abandoned' | 'voided' | 'ended' | 'invalid';
  rules: Said;
  lineups: Said[][];
  frames: Frame[];
  scores: { entry: number; round: number; totals: number[] }[];
  notices: { entry: number; text: Said }[];
  omitted: number;
  checks: {
    levels: { name: 'rules' | 'hashes' | 'bots' | 'deals' | 'seal'; held: boolean }[];
    findings: Finding[];
    notes: string[];
    head: string;
    entries: number;
  };
}

/** One entry of the log, and the table after it. */
interface Frame {
  entry: number;
  step?: number | null;
  text: Said;
  lineup: number;
  table: CardTable;
  move?: Move | null;
  hindsight?: Hindsight | 'unsolved' | null;
  reasons?: Reasons | null;
  fault?: Finding;
}

interface CardTable {
  round: number;
  trickNumber: number;
  dealer: number;
  seats: { hand: string; tricks: number; score: number; bid: string | null }[];
  declarer: number | null;
  bid: string | null;
  trump: string | null;
  called: string | null;
  partner: number | null;
  secretPartner: number | null;
  faceDown: string;
  discarder: number | null;
  trick: [seat: number, card: string][];
  winner: number | null;
}

interface Move {
  seat: number;
  made: string | null;
  options: string;
  rule: Said;
  /** The hand before the move, its legal cards, and those that left it. */
  held: { hand: string; legal: string; given: string } | null;
}

interface Hindsight {
  cost: number;
  rows: { tricks: number; cards: string }[];
}

interface Reasons {
  bot: string;
  outcome: 'agrees' | 'differs' | 'unknown' | 'skipped';
  worlds: number;
  candidates: { move: string; chosen: boolean; points: number; tricks: number | null }[];
}

interface Finding {
  code: string;
  step: number | null;
  seat: number | null;
  wrong: boolean;
  message: Said;
}

/** What the reader has chosen to look at. `viewer` is a seat, or null for all hands. */
interface Sight {
  game: GameData;
  frame: Frame;
  viewer: number | null;
  lang: Language;
  words: typeof ENGLISH;
}
