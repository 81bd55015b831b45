// `amerikaner-replay/witness`: a player's own witness, for a client of `serve`. docs/witness.md has the protocol.

import type { Bud, Handling, Visning } from './shapes.js';

/** An answer of `/chance`. */
export interface DrawNotes {
  club: string;
  commitment: string | null;
  member: string | null;
  gathering: boolean;
  follows: boolean;
  notes: string[];
}

/** An answer of `/view`. */
export interface SeenView {
  head: string;
  visning: Visning;
  proof?: { note: string; club: string | null; before: string } | null;
}

export type Motion =
  | 'stop'
  | {
      number: number;
      row: {
        declarer?: number | null;
        bid?: Bud | null;
        partner?: number | null;
        tricks?: (number | null)[] | null;
        points?: number[] | null;
      };
    };

/** A body of `/actions` or `/sheet`. */
export interface Signable {
  handling?: Handling;
  propose?: Motion;
  confirm?: Motion;
  dispute?: string;
}

/** Plain JSON, with the secret in it. */
export interface WitnessState {
  secret: string;
  seen: {
    version: 1;
    key: string;
    club: string | null;
    commitment: string | null;
    member: string | null;
    draws: { note: string; live: boolean; value: string | null; leftOut: boolean; agrees: boolean | null }[];
    views: string[];
    doubts: number;
  };
  promised: number | null;
  signed: string[];
}

export interface WitnessedRound {
  round: number;
  /** Empty if it has none. */
  dice: string;
  agrees: boolean | null;
  /** `lost`: the phone sent its value, and the draw lacks it. `absent`: it slept, or was not there. */
  part: 'in' | 'left-out' | 'lost' | 'absent';
}

/** It does no I/O. Save `state` after each call, and before you send what the call gave. */
export class Witness {
  /** From a saved state, or from 32 random bytes that are used for nothing else. */
  constructor(from: WitnessState | Uint8Array);
  state: WitnessState;
  /** The `key` to join a table with, or to send to `/key`. */
  get key(): string;
  /** How often the server has said something that it had not signed, or gone back on it. Tell the player. */
  get doubts(): number;
  /** The body of the next request to `/chance`. */
  chance(): { after: string | null; promise: string | null; value: string | null };
  /** Takes in its answer. While this gives true a draw is under way, so ask again within a quarter of a second. */
  hear(answer: DrawNotes): boolean;
  /** The draws so far. */
  rounds(): WitnessedRound[];
  /** Notes whether she saw a round's dice rolled, after her phone had the roll call. */
  confirmDice(round: number, agrees: boolean): void;
  /** Takes in a view before it is shown, with any `steps` since the last. False unless the club has signed that they lead there. */
  see(seen: SeenView, steps?: Visning[]): boolean;
  /** Why it cannot sign for this seat, or null if it can. */
  hindrance(seen: SeenView): 'no-key' | 'other-key' | 'forged' | null;
  /** The `signature` of a move or a mark, at the view that `see` last got. It throws if there is a hindrance. */
  sign(seen: SeenView, body: Signable): string;
  /** The `signature` for one of these routes. */
  signWish(seen: SeenView, route: 'leave' | 'stop'): string;
  /** The witness file, with the tournament's `/log` or the game's `/file` once there is one. */
  file(evidence?: Uint8Array): Uint8Array<ArrayBuffer>;
}
