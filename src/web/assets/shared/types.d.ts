// A view is the JSON that the engine writes, and that the npm package describes.
import type { Kort, Visning } from '../../../../js/shapes.d.ts';

export type { Farge as Suit, Kort as Card, SpiltKort as Play } from '../../../../js/shapes.d.ts';
export type Language = 'en' | 'no';
export type Words = typeof import('./words.js').WORDS.en;
export type Child = Node | string | false | null | undefined;

/** The part of a view that a table is drawn from. */
export type View = Omit<Visning, 'historikk' | 'lovligeKort'>;

/** What a table shows beside its view. Only the names are needed. */
export interface TableExtras {
  names: string[];
  /** What rulings have given each seat. */
  adjustments?: number[];
  /** Open hands, by seat, in place of the view's own. A seat without one shows backs. */
  hands?: (readonly Kort[] | undefined)[];
  /** The kitty or the discard, in place of the view's own discard. */
  faceDown?: readonly Kort[];
  secretPartner?: number | null;
  /** The seat to point out, in place of the one whose turn it is. */
  acting?: number | null;
  /** The acting seat's legal cards. Its other cards are dimmed. */
  legal?: readonly Kort[];
  /** The cards that the acting seat chose from its hand. */
  chosen?: readonly Kort[];
  /** The acting seat's illegal move in signs, such as "♠8" or "7". It is empty if it may not be shown. */
  refused?: string;
  /** Whether the acting seat's card in the trick is marked as a bad one. */
  flagged?: boolean;
  /** Draws a card of the trick. */
  face?(card: Kort, words: Words, look: string, remark: string): HTMLElement;
  /** What more there is to say of each seat. */
  badges?: Child[];
}

export interface ScoreRow {
  label: Child;
  /** What happened, in words. */
  told: Child[];
  /** What each seat won or lost, if the row scores. */
  points: readonly number[] | null;
  totals: readonly number[];
}

export interface BotPin {
  name: string;
  version: number;
  settings: string;
}
export interface Placing {
  rank: number;
  id: string;
  name: string;
  label: string;
  score: number;
  points: number;
  games: number;
  wins: number;
  final: number | null;
  bots: BotPin[];
}
