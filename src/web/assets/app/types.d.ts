// The pages' types. Those of the server's answers are made from its OpenAPI file by `npm run types`.
import type { Handling, Kort, LovligeHandlinger, Visning } from '../../../../js/shapes.d.ts';
import type { components } from '../../../../tools/web/api.d.ts';
import type { Language } from '../shared/types.d.ts';

type Generated = components['schemas'];

/** The engine's own shapes are told more exactly by the npm package's types. */
type Exact<T> = T extends Generated['View']
  ? Visning
  : T extends Generated['Legal']
    ? LovligeHandlinger
    : T extends Generated['Action']
      ? Handling
      : T extends Generated['Card']
        ? Kort
        : T extends object
          ? { [Key in keyof T]: Exact<T[Key]> }
          : T;

export type Api = Exact<Generated>;
export type Action = Handling;
export type Bid = Api['Bid'];
export type Rules = Api['Rules'];
export type Status = Api['Status'];
export type Frame = Api['Frame'];
export type SheetRow = Api['SheetRow'];
export type Motion = Api['Motion'];
export type Sheet = Api['Sheet'];
export type ScoredRound = Api['ScoredRound'];
export type Scene = Api['Scene'];
export type Member = Api['Member'];
export type DrawnRound = Api['SeatedRound'];
export type TableStanding = Api['TableStanding'];
export type OwnGame = Api['OwnGame'];
export type Person = Api['Person'];
export type PreviewRow = Api['PreviewRow'];
export type Links = Api['Links'];
export type Row = Api['ListRow'];
export type Listed = Api['ListedTournament'];
export type Career = Api['Season']['standings'][number];

/** The server's time less this device's. */
type Skewed = { skew: number };
export type PlayerBoard = Api['PlayerBoard'] & Skewed;
export type RoomBoard = Api['RoomBoard'] & Skewed;
export type Board = PlayerBoard | RoomBoard;

export type Words = typeof import('./words.js').APP_WORDS.en;

/** One address of the page, for as long as it is shown. */
export interface Screen {
  root: HTMLElement;
  lang: Language;
  words: Words;
  /** The address's fragment. */
  params: URLSearchParams;
  /** The director's token, or an empty string. */
  director: string;
  signal: AbortSignal;
}

export interface Request {
  method?: string;
  token: string;
  body?: object;
  signal?: AbortSignal;
  patience?: number;
}

/** One game, as a page follows it. */
export interface Feed {
  game: string;
  token: string;
  scene: Scene;
  /** Null for a spectator, and in a browser that cannot keep one. */
  witness: Witness | null;
  /** Why the phone cannot sign for its seat. */
  hindrance: 'no-key' | 'other-key' | 'forged' | null;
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
  /** Asks to leave the seat, or to stop the game. */
  wish(route: 'leave' | 'stop', body?: object): Promise<unknown>;
}

/** Does something with the phone's witness for one table or evening, and stores what that changes. */
export type Witness = <Answer>(
  work: (phone: InstanceType<typeof import('../witness/phone.js').Phone>) => Answer,
) => Answer;

/** The director's desk for one tournament. */
export interface Desk {
  screen: Screen;
  name: string;
  /** Posts to one of the tournament's routes, and then draws the desk again. */
  step(route: string, body: object): Promise<any>;
  refresh(): void;
}
