// A game as one reader sees it.
import { element } from '../shared/dom.js';
import { addressOf } from './address.js';
import { REPORT_WORDS } from './words.js';
/** @import { Child } from '../shared/types.d.ts' */
/** @import { Frame, Game, Place, Sight } from './types.d.ts' */

/**
 * @param {Game} game
 * @param {Place} place
 * @returns {Sight}
 */
export function sightOf(game, { viewer, lang }) {
  const text = (/** @type {number} */ id) => game.data.texts[id][lang === 'en' ? 0 : 1];
  return {
    ...game,
    viewer,
    lang,
    words: REPORT_WORDS[lang],
    say: (...ids) => ids.map(text).join(' '),
    sees: (seat) => viewer === 'all' || viewer === seat,
    names: (lineup) => game.data.lineups[lineup].map(text),
  };
}

/**
 * Hindsight comes from all hands, so it is shown only with them.
 * @param {Sight} sight
 * @param {Frame} frame
 */
export function hindsightOf({ viewer }, { hindsight }) {
  return viewer === 'all' ? hindsight : undefined;
}

/**
 * A link to a frame, or with null to the summary.
 * @param {Sight} sight
 * @param {number | null} index
 * @param {Child[]} children
 */
export function linkTo(sight, index, ...children) {
  return element('a', { href: addressOf(sight, { ...sight, index }) }, ...children);
}

/**
 * A link to a frame that the report may have had no room for.
 * @param {Sight} sight
 * @param {number | undefined} index
 * @param {Child[]} children
 */
export function linkIfShown(sight, index, ...children) {
  return index === undefined ? element('span', '', ...children) : linkTo(sight, index, ...children);
}

/**
 * @param {HTMLAnchorElement} link
 * @param {boolean} isCurrent
 */
export function markCurrent(link, isCurrent) {
  if (isCurrent) link.setAttribute('aria-current', 'true');
  else link.removeAttribute('aria-current');
  return link;
}
