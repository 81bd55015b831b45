// Her three costliest moves, after a game.

import { withCards } from '../shared/cards.js';
import { element, fill } from '../shared/dom.js';
import { ask, gamePath } from './api.js';
import { button } from './controls.js';
import { openReport } from './extras.js';
/** @import { Api, Feed, Screen } from './types.d.ts' */

/**
 * The ending is drawn again and again, and the server is asked once.
 * @type {WeakMap<Screen, HTMLElement>}
 */
const drawn = new WeakMap();

/**
 * @param {Screen} screen
 * @param {Feed} feed
 */
export function costliestMoves(screen, { game, token }) {
  const [{ words, lang, signal }, known] = [screen, drawn.get(screen)];
  if (known) return known;
  const made = element('div', 'coach');
  const line = (/** @type {Api['CoachedMove']} */ { round, step, text }) =>
    element(
      'li',
      '',
      button(`move ${step}`, words.roundNumber(round), () => openReport(game, token, step), 'small'),
      ' ',
      ...withCards(text),
    );
  const show = (/** @type {Api['Coached']} */ { moves }) =>
    fill(
      made,
      element('h3', '', words.costliest),
      moves.length > 0 ? element('ul', 'list', ...moves.map(line)) : element('p', 'quiet', words.noMistakes),
    );
  // The result stands without it.
  ask(gamePath(game, `/coach?lang=${lang}`), { token, signal, patience: 60_000 }).then(show, () => {});
  drawn.set(screen, made);
  return made;
}
