// Tables of names and figures.
import { element } from './dom.js';
import { number } from './words.js';
/** @import { BotPin, Child, Placing, Words } from './types.d.ts' */

/** Names each bot with its version and settings. The word is the same in both languages. */
export const botNotes = (/** @type {BotPin[]} */ bots) =>
  bots.map(({ name, version, settings }) =>
    element('small', 'bot-note', element('bdi', '', `bot: ${name} v${version}${settings && ` (${settings})`}`)),
  );

/**
 * @param {string[]} headings those of the figures
 * @param {{ rank: number, name: Child, bots?: BotPin[], figures: number[], isOwn?: boolean }[]} rows
 * @param {Words} words
 */
export function rankTable(headings, rows, words) {
  if (rows.length === 0) return element('p', 'quiet', words.nothingYet);
  return element(
    'table',
    'ranks',
    element(
      'thead',
      '',
      element(
        'tr',
        '',
        ...[words.rank, words.name, ...headings].map((heading) => element('th', { scope: 'col' }, heading)),
      ),
    ),
    element(
      'tbody',
      '',
      ...rows.map(({ rank, name, bots = [], figures, isOwn }) =>
        element(
          'tr',
          isOwn ? 'own' : '',
          element('td', '', String(rank)),
          element('th', { scope: 'row' }, name, ...botNotes(bots)),
          ...figures.map((figure) => element('td', '', number(figure, words, { maximumFractionDigits: 2 }))),
        ),
      ),
    ),
  );
}

/**
 * @param {Placing[]} standings
 * @param {Words} words
 * @param {string} [ownId]
 */
export function standingsTable(standings, words, ownId) {
  const named = (/** @type {Placing} */ { label, final }) =>
    element('span', '', element('bdi', '', label), final !== null && element('small', 'badge', words.finalist));
  const rows = standings.map((player) => ({
    rank: player.rank,
    name: named(player),
    bots: player.bots,
    figures: [player.score, player.wins, player.points],
    isOwn: player.id === ownId,
  }));
  return rankTable([words.total, words.wins, words.points], rows, words);
}
