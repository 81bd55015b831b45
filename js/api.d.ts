import type {
  Farge,
  Frø,
  Handling,
  Hendelse,
  Kort,
  KortId,
  Level,
  LovligeHandlinger,
  Regler,
  Report,
  State,
  Visning,
} from './shapes.js';

export type * from './shapes.js';

/** What every function here throws. */
export class AmerikanerError extends Error {
  constructor(code: string, message: string, paragraph?: number | null, options?: { cause?: unknown });
  /** A stable name, such as `must-follow-suit` or `malformed`. */
  readonly code: string;
  /** The paragraph of REGLER.md that an action breaks. */
  readonly paragraph: number | null;
}

export interface Utfall {
  state: State;
  hendelser: Hendelse[];
}

/** A game at its first bid. A missing rule is the standard one. Without `frø` the deals are secure. */
export function opprettSpill(regler?: Partial<Regler>, frø?: Frø): State;
/** What the seat to act may do. */
export function lovligeHandlinger(state: State): LovligeHandlinger;
/** The cards that a seat may play now: none, unless the game waits for its card. */
export function lovligeKort(state: State, spiller: number): Kort[];
/** The cards that the declarer may call with this trump: none outside the phase `VELG`. */
export function lovligeEtterlys(state: State, trumf: Farge): Kort[];
/** The next state and what happened. It throws if the action is illegal, and never changes `state`. */
export function utfør(state: State, handling: Handling<Kort | KortId>): Utfall;
/** What a seat knows, or with null what a spectator knows. */
export function spillerVisning(state: State, spiller: number | null): Visning;

export interface BotValg {
  /** A bot's name as the command takes it, such as `master` or `pimc:fast`. The default is `pimc`. */
  bot?: string;
  /** How many worlds to sample. */
  verdener?: number;
  /** How many of the last tricks to solve exactly. */
  terskel?: number;
  /** The most solver nodes for each world. */
  nodeTak?: number;
  /** The most time for a decision, which may then finish fewer worlds. */
  tidsbudsjettMs?: number;
  /** The bot's key, which makes its moves repeatable. The default is a random one. */
  frø?: Frø;
}

/** As many worlds as fit in `MAKS_MS_3S`. */
export const KVALITET_3S: Readonly<{ verdener: number; terskel: number; tidsbudsjettMs: number }>;
export const MAKS_MS_3S: 2650;
/** Forty worlds, each solved exactly, with no limit on time. */
export const MAKS_STYRKE: Readonly<{ verdener: number; terskel: number }>;

/** A bot's move for the seat to act, from that seat's view alone. After a round it is `NESTE`. */
export function velgHandling(state: State, valg?: BotValg): Handling;

/** A bot for one seat, which keeps a deadline and can think while it waits. */
export class BotAgent {
  constructor(plass: number, valg?: BotValg);
  readonly plass: number;
  /** Thinks for at most this long, on turn or off. Returns whether there is more to do for this state. */
  pondre(state: State, ms: number): boolean;
  /** The seat's move within `maksMs`, or else `tidsbudsjettMs`, or else 1.7 s. After a round it is `NESTE`. */
  beslutt(state: State, maksMs?: number): Handling;
}

/** A file's contents. */
export type FileData = string | Uint8Array | ArrayBuffer;

/** One file, or any number. */
export type Files = FileData | readonly FileData[];

export interface GameOptions {
  /** 1 to 128 bytes. */
  id: string;
  regler?: Partial<Regler>;
  /** Without it the deals are secure. With a number, the game is recorded as simulated. */
  frø?: Frø;
  /** For each seat a person's name, null for a nameless person, or a bot. */
  players?: readonly (string | null | { name?: string; bot?: string })[];
}

export interface Player {
  name: string | null;
  bot: { name: string; version: number; settings: string } | null;
}

export interface Step extends Utfall {
  /** A `VRAK` is secret, and the events are not. */
  handling: Handling;
}

/** A game that is recorded with the hash of every state. */
export class GameLog {
  constructor(options: GameOptions);
  /** The games of a file, ready to be played on. It throws at the first fault. */
  static read(data: FileData, name?: string): GameLog[];
  get id(): string;
  /** The last hash. It stands for the whole log, and is safe to show to players. */
  get head(): string;
  get status(): 'running' | 'finished' | 'abandoned' | 'voided' | 'ended';
  get players(): Player[];
  get state(): State;
  /** Records a person's move. A refused move changes nothing. */
  append(handling: Handling<Kort | KortId>): Step;
  /** Has the bot in the seat to act move, and records that with its receipt. After a round it is `NESTE`. */
  playBot(): Step;
  /** A `.amlog` file. It holds the seed, so keep it from the players while the game runs. */
  toBytes(): Uint8Array;
  /** The same as a `.jsonl` file. */
  toText(): string;
}

export interface VerifyOptions {
  /** The file's name, for findings and as the id of a game that states none. A score sheet is known by its ending. */
  name?: string;
  /** The language of the findings. The default is English. */
  lang?: 'en' | 'no';
  /** Checks this game alone. */
  game?: string;
  /** Recomputes every bot, also beyond the default budget of about a minute. False is `noBots`. */
  bots?: boolean;
  /** Leaves the bots' moves unchecked. */
  noBots?: boolean;
  /** The most worlds to recompute in all, in place of the budget and of the limit for one move. */
  maxWorlds?: number;
  /** Levels that must be checked for `ok` to be true. */
  require?: readonly Level[];
  expectGames?: number;
  requireFinished?: boolean;
  /** Lets an abandoned game pass `requireFinished`. */
  allowAbandoned?: boolean;
  /** A club's public key. */
  key?: Files;
  /** The seal of a game or of a store. */
  checkpoint?: Files;
  /** A commitment from before play. */
  commitment?: Files;
  /** Each round's dice as you saw them yourself, in order, for one commitment after the other. */
  outsideValues?: readonly string[];
  /** The seals of roll calls, which you were shown before the dice. */
  signedHeads?: Files;
  /** What `tournament reveal` wrote, if the commitment fixes a whole schedule. */
  secret?: Files;
  /** The rules of a score sheet or a typed round. */
  regler?: Partial<Regler> | 'traditional';
  /** What a score sheet's cells hold. The default is `tricks`. */
  cells?: 'tricks' | 'points' | 'totals';
  /** On a score sheet, the declarer plays a number bid with no partner. */
  alone?: boolean;
  /** The tricks of a round on a score sheet, if the pack was another than the rules have. */
  tricks?: number;
}

/** Audits files. What is wrong with them is in the report, and only bad arguments throw. */
export function verify(data: Files, options?: VerifyOptions): Report;
