// A season's standings by skill, and one player's record.

import { element, shape } from '../shared/dom.js';
import { scorePlot } from '../shared/plot.js';
import { rankTable } from '../shared/standings.js';
import { number } from '../shared/words.js';
/** @import { Child } from '../shared/types.d.ts' */
/** @import { Career, Rated, Words } from './types.d.ts' */

/**
 * @param {Child} title
 * @param {Child[]} children
 */
export const titled = (title, ...children) => element('section', 'panel', element('h2', '', title), ...children);

/**
 * @param {number} value
 * @param {Words} words
 */
const tenths = (value, words) =>
  number(Math.round(10 * value) / 10 + 0, words, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

/**
 * Rows whose intervals of two standard errors are drawn on one scale.
 * @param {{ label: Child[], mean: number, error: number }[]} rows
 * @param {Words} words
 */
function intervals(rows, words) {
  const ends = rows.flatMap(({ mean, error }) => [mean - 2 * error, mean + 2 * error]);
  const [low, high] = [ends.reduce((a, b) => Math.min(a, b), 0), ends.reduce((a, b) => Math.max(a, b), 0.1)];
  const x = (/** @type {number} */ value) => `${3 + (94 * (value - low)) / (high - low)}%`;
  const line = (/** @type {(typeof rows)[number]} */ { label, mean, error }) =>
    element(
      'li',
      '',
      element('span', 'who', ...label),
      element('span', '', element('b', '', tenths(mean, words)), ` ± ${tenths(2 * error, words)}`),
      shape(
        'svg',
        { 'aria-hidden': 'true' },
        shape('line', { x1: x(0), x2: x(0), y1: 0, y2: 14, class: 'zero' }),
        shape('line', { x1: x(mean - 2 * error), x2: x(mean + 2 * error), y1: 7, y2: 7 }),
        shape('circle', { cx: x(mean), cy: 7, r: 4.5 }),
      ),
    );
  return element('ul', 'intervals', ...rows.map(line));
}

const placesOf = (/** @type {Rated} */ { places: [best, worst] }) => (best === worst ? `${best}` : `${best}–${worst}`);

/**
 * @param {Rated[]} players
 * @param {Words} words
 * @param {(player: Rated) => Child} link
 */
export function skillPanel(players, words, link) {
  const rows = players.map((player) => ({
    label: [element('span', 'quiet place', placesOf(player)), link(player)],
    mean: player.skill,
    error: player.skillStderr,
  }));
  return rows.length > 0 && titled(words.skill, element('p', 'quiet', words.skillMeans), intervals(rows, words));
}

/**
 * @param {Rated} player
 * @param {Words} words
 */
export function playPanels(player, words) {
  const { rounds, points, pointsStderr, skill, skillStderr, luck, parts, partsStderr, trend, cards } = player;
  const kinds = /** @type {(keyof typeof parts)[]} */ (Object.keys(words.skillParts));
  const scores = trend.map((totals, place) => ({ round: place + 1, totals }));
  const figures = [
    ...(pointsStderr === null ? [] : [{ label: [words.points], mean: points, error: pointsStderr }]),
    { label: [words.skill], mean: skill, error: skillStderr },
  ];
  return [
    titled(
      words.perRound,
      element('p', '', `${words.roundsPlayed}: ${rounds}. ${words.luck}: ${tenths(luck, words)}.`),
      intervals(figures, words),
      element('h3', '', words.skillPlot),
      scorePlot([words.points, words.skill], scores, { ...words, plot: words.skillPlot }),
    ),
    titled(
      words.ownMoves,
      intervals(
        kinds.map((kind) => ({ label: [words.skillParts[kind]], mean: parts[kind], error: partsStderr[kind] })),
        words,
      ),
    ),
    titled(words.herCards, element('p', '', cards[Number(words.locale !== 'en')])),
  ];
}

/**
 * @param {Career} career
 * @param {Words} words
 * @param {(evening: Career['evenings'][number]) => Child} link
 */
export function careerPanels({ label, evenings, games, wins, places, bids, made }, words, link) {
  let sum = 0;
  const scores = evenings.map(({ score }, place) => ({ round: place + 1, totals: [(sum += score)] }));
  const taken = places.flatMap((count, place) =>
    count ? [`${count} × ${words.rank.toLowerCase()} ${place + 1}`] : [],
  );
  const rows = evenings.map((evening) => ({ rank: evening.rank, name: link(evening), figures: [evening.score] }));
  return [
    titled(
      label,
      element('p', '', `${words.games}: ${games}. ${words.wins}: ${wins}. ${words.contracts(made, bids)}.`),
      element('p', '', `${words.places}: ${taken.join(', ')}`),
      element('h3', '', words.recordPlot),
      scorePlot([label], scores, { ...words, plot: words.recordPlot }),
    ),
    titled(words.evenings, rankTable([words.total], rows, words)),
  ];
}

/**
 * @template {Career} Own
 * @param {Own[]} standings
 * @param {Words} words
 * @param {(career: Own) => Child} link
 */
export function careerTable(standings, words, link) {
  const rows = standings.map((career) => {
    const { rank, bots, score, evenings, wins } = career;
    return { rank, name: link(career), bots, figures: [score, evenings.length, wins] };
  });
  return rankTable([words.total, words.evenings, words.wins], rows, words);
}

/**
 * A person in the register is known by her id, which two clubs may share.
 * @param {Career} career
 * @param {Rated[]} players
 */
export function ratingOf({ id, label }, players) {
  const bearers = players.filter((player) => player.id === id);
  return bearers.length === 1 ? bearers[0] : bearers.find(({ name }) => name === label);
}
