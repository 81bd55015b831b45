// What a witness is told, and what it keeps. docs/witness.md has the protocol.

import type { Handling, Visning } from '../../../../js/shapes.d.ts';

export type { DrawNotes, Motion, SeenView, WitnessedRound, WitnessState, Signable } from '../../../../js/witness.d.ts';
export type { Handling, Visning };

/** Ed25519 and BLAKE3, from `signer.wasm`. */
export interface Signer {
  hash(bytes: Uint8Array): Uint8Array;
  keyed(key: Uint8Array, bytes: Uint8Array): Uint8Array;
  /** As docs/format.md has it. */
  derive(key: Uint8Array, purpose: string, ...input: ArrayLike<number>[]): Uint8Array;
  publicKey(secret: Uint8Array): Uint8Array;
  sign(secret: Uint8Array, message: Uint8Array): Uint8Array;
  verify(key: Uint8Array, signature: Uint8Array, message: Uint8Array): boolean;
}

/** How far one game has been followed. */
export interface Place {
  since: number;
  revision: number;
  shown: Uint8Array;
  sight: string;
  note: string | null;
}
