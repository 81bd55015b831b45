// The JSON that goes in and out. All of it survives JSON.stringify and JSON.parse.

/** Spades, hearts, diamonds (ruter), clubs (kløver). */
export type Farge = 'S' | 'H' | 'R' | 'K';
export type Verdi = 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | 10 | 11 | 12 | 13 | 14;
export interface Kort {
  readonly farge: Farge;
  readonly verdi: Verdi;
}
/** A card's short id, which is accepted wherever a card goes in. */
export type KortId = `${Farge}${2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | 10 | 'J' | 'Q' | 'K' | 'A'}`;
export type Bud = number | 'PASS' | 'AMERIKANER' | 'SOLO';
export type Fase = 'GIVING' | 'BUDRUNDE' | 'VRAK' | 'VELG' | 'SPILL' | 'RUNDE_SLUTT' | 'FERDIG';
/** 64 hex digits, or a whole number. A number can be guessed: use it for tests and audits only. */
export type Frø = string | number;

export interface Regler {
  /** 3 to 6. The default is 4. */
  readonly antallSpillere: number;
  /** The target. The default is 100. */
  readonly målPoeng: number;
  /** Whether there is a kitty, as there is by default. */
  readonly medByttekort: boolean;
  /** Ends the game after this many played rounds. */
  readonly antallRunder: number | null;
  /** The default is 5. */
  readonly minsteBud: number;
  /** The declarer's multiple of a number bid. The default is 2. */
  readonly budvinnerFaktor: 1 | 2;
  readonly amerikaner: 'MED_MAKKER' | 'ALENE' | 'ALENE_UTEN_TRUMF';
  readonly førsteBud: 'FORHÅND' | 'GIVER';
  readonly vinnerregel: 'BUDLAG' | 'HØYEST';
}

export type Handling<K = Kort> =
  | { readonly type: 'BUD'; readonly spiller: number; readonly bud: Bud }
  | { readonly type: 'VRAK'; readonly spiller: number; readonly kort: readonly K[] }
  | { readonly type: 'VELG'; readonly spiller: number; readonly trumf: Farge; readonly etterlyst: K | null }
  | { readonly type: 'SPILL'; readonly spiller: number; readonly kort: K }
  | { readonly type: 'NESTE' };

export interface AvgittBud {
  readonly spiller: number;
  readonly bud: Bud;
}
export interface SpiltKort {
  readonly spiller: number;
  readonly kort: Kort;
}
export interface Stikk {
  readonly kort: readonly SpiltKort[];
  readonly vinner: number;
}
/** The contract. `bud` is 0 unless it is a number bid. */
export interface Melding {
  readonly type: 'tall' | 'amerikaner' | 'solo';
  readonly bud: number;
}

export interface RundeResultat {
  readonly delta: readonly number[];
  readonly klart: boolean;
  readonly lagStikk: number;
  readonly melding: Melding;
  readonly budvinner: number;
  readonly makker: number | null;
  readonly stikkVunnet: readonly number[];
}

/** Every event is public. */
export type Hendelse = Readonly<
  | { type: 'KORT_GITT'; rundeNr: number }
  | { type: 'BUD'; spiller: number; bud: Bud }
  | { type: 'PASS'; spiller: number }
  | { type: 'ALLE_PASSET' }
  | { type: 'BUDVINNER'; spiller: number; bud: Bud }
  | { type: 'VRAKET'; spiller: number; antall: number }
  | { type: 'TRUMF_VALGT'; trumf: Farge; etterlyst: Kort | null }
  | { type: 'KORT_SPILT'; spiller: number; kort: Kort }
  | { type: 'MAKKER_AVSLØRT'; spiller: number }
  | { type: 'STIKK_FERDIG'; vinner: number; stikk: readonly SpiltKort[] }
  | { type: 'RUNDE_SLUTT'; resultat: RundeResultat; totalPoeng: readonly number[] }
  | { type: 'NY_RUNDE'; rundeNr: number; giver: number }
  | { type: 'KAMP_SLUTT'; vinner: number | null }
>;

/** It tells of the hand of the seat to act, so show it to that seat only. */
export type LovligeHandlinger = Readonly<
  | { fase: 'GIVING' }
  | { fase: 'BUDRUNDE'; spiller: number; bud: Bud[] }
  | { fase: 'VRAK'; spiller: number; antall: number; hånd: Kort[] }
  | { fase: 'VELG'; spiller: number; trumf: Farge[]; måEtterlyse: boolean; kanEtterlyse: boolean }
  | { fase: 'SPILL'; spiller: number; kort: Kort[] }
  | { fase: 'RUNDE_SLUTT'; kanFortsette: true }
  | { fase: 'FERDIG' }
>;

/** What everybody at the table knows. */
export interface Bord {
  readonly regler: Regler;
  readonly fase: Fase;
  readonly iTur: number | null;
  readonly rundeNr: number;
  readonly spilteRunder: number;
  readonly giver: number;
  readonly totalPoeng: readonly number[];
  readonly vinner: number | null;
  readonly budrunde: { readonly passet: readonly boolean[]; readonly høyeste: AvgittBud | null };
  /** Null in a round that began in a state saved by amerikaneren-motor. */
  readonly budhistorikk: readonly AvgittBud[] | null;
  readonly budvinner: number | null;
  readonly melding: Melding | null;
  readonly trumf: Farge | null;
  readonly etterlyst: Kort | null;
  readonly bord: readonly SpiltKort[];
  readonly stikkVunnet: readonly number[];
  readonly stikkSpilt: number;
  readonly forrigeStikk: Stikk | null;
  readonly historikk: readonly Stikk[];
  readonly sisteRunde: RundeResultat | null;
}

/** What one seat knows. */
export interface Visning extends Bord {
  /** Null for a spectator. */
  readonly deg: number | null;
  readonly dinHånd: readonly Kort[];
  readonly antallKort: readonly number[];
  /** Null until the called card is played. */
  readonly makker: number | null;
  readonly dittVrak: readonly Kort[];
  readonly lovligeKort: readonly Kort[];
}

/** The whole game, with every hand and the seed. Never send it to a player. */
export interface State extends Bord {
  readonly giving: { readonly kortPerSpiller: number; readonly talong: number; readonly antallStikk: number };
  readonly antallSpillere: number;
  /** Null if the cards are shuffled by hand. */
  readonly frø: Frø | null;
  readonly hender: readonly (readonly Kort[])[];
  readonly talong: readonly Kort[];
  readonly vrak: readonly Kort[];
  readonly makker: number | null;
  readonly makkerAvslørt: boolean;
  readonly utspiller: number | null;
}

export type Level = 'rules' | 'hashes' | 'bots' | 'deals' | 'seal' | 'scores' | 'signed';

export interface Finding {
  code: string;
  message: string;
  source: string | null;
  line: number | null;
  game: string | null;
  /** The action's index, from 0. */
  step: number | null;
  round: number | null;
  trick: number | null;
  seat: number | null;
  player: string | null;
  /** The paragraph of REGLER.md that was broken. */
  paragraph: number | null;
}

/** A ruling, a change of player, an abandonment or a look at the cards. `player` is who sat in the seat just before it. */
export type Intervention = { source: string; game: string; entry: number; step: number } & (
  | { kind: 'adjust'; seat: number; player: string; points: number; by: string; why: string }
  | { kind: 'void'; by: string; why: string }
  | { kind: 'player'; seat: number; player: string; successor: string }
  | { kind: 'abandon'; reason: string }
  | { kind: 'shown' }
  | { kind: 'substitute'; seat: number; player: string; successor: string; by: string; why: string }
  | { kind: 'stop'; by: string; why: string }
  | { kind: 'absent'; seat: number; player: string; by: string; why: string }
  | { kind: 'undo'; revision: number; by: string; why: string }
  | { kind: 'to-paper'; by: string; why: string }
  | { kind: 'round'; number: number; row: Record<string, unknown>; impossible: string | null; by: string; why: string }
);

/** What `amerikaner-replay verify --json` prints. */
export interface Report {
  /** Whether all that was asked for was checked, and nothing is wrong. */
  ok: boolean;
  /** What to tell a person first, in the language of `lang`. */
  verdict: {
    grade: 'proved' | 'partly-proved' | 'not-proved' | 'unchecked' | 'wrong';
    title: string;
    summary: string;
    shown: { level: Level; text: string }[];
    open: { level: Level; text: string }[];
  };
  games: number;
  actions: number;
  claims: number;
  unfinished: number;
  /** The games that were played with real cards, and their rounds. */
  paperGames: number;
  paperRounds: number;
  /** The counts are whole, and the first 1,000 are listed. */
  interventions: {
    rulings: number;
    playerChanges: number;
    abandonments: number;
    shown: number;
    listed: Intervention[];
  };
  /** The moves in valid games that a clock made. */
  timeOuts: number;
  erased: { source: string; game: string; revision: number; head: string; why: string; time: number }[];
  /** What `--remember` let the command skip. */
  remembered: { games: number; actions: number; decisions: number } | null;
  bots: { decisions: number; cutShort: number; fellBack: number };
  /** The bots that played, and under which names. */
  botPlayers: { name: string | null; bot: { name: string; version: number; settings: string }; seats: number }[];
  /** The tournaments that were run round by round, each with all that its organizer did which can change a result. */
  tournaments: {
    name: string;
    commitment: string;
    source: string;
    closed: boolean;
    players: number;
    dice: string[];
    deals: boolean;
    seal: boolean;
    acts: ({ entry: number; time: number; kind: string } & Record<string, unknown>)[];
  }[];
  /** These two are of a folder, which only the command reads. */
  skipped: string[];
  changedPolicy: string | null;
  newer: { game: string; sealed: boolean; entries: number }[];
  /** The levels that held for every game. */
  /** Whose phones, and which dice, each draw came from. */
  draws: {
    name: string;
    round: number | null;
    phones: string[];
    missing: string[];
    dice: string;
    thrownAway: number;
  }[];
  /** Who signed her moves. */
  signatures: {
    games: number;
    signed: number;
    unsigned: number;
    keylessGames: number;
    seats: { game: string; seat: number; player: string; keys: string[]; signed: number; unsigned: number }[];
  };
  /** How many witness files were used. */
  witnesses: number;
  checked: Level[];
  findings: Finding[];
  unchecked: Finding[];
  notes: string[];
}
