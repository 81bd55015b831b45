// The score, round by round, as a plot.
import { element, shape } from './dom.js';
import { number } from './words.js';
/** @import { Words } from './types.d.ts' */

const BOX = { width: 400, height: 170, left: 44, right: 12, top: 10, bottom: 24 };

/**
 * A round distance that cuts `span` into at most `parts` parts.
 * @param {number} span
 * @param {number} parts
 */
function tickDistance(span, parts) {
  const least = Math.max(1, span / parts);
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** @typedef {{ round: number, totals: readonly number[] }[]} Scores At least one. */

/**
 * @param {Scores} scores
 * @param {Words} words
 */
function lines(scores, words) {
  const all = scores.flatMap(({ totals }) => totals);
  const [least, most] = [all.reduce((a, b) => Math.min(a, b), 0), all.reduce((a, b) => Math.max(a, b), 1)];
  const tick = tickDistance(most - least, 5);
  const [low, high] = [Math.floor(least / tick) * tick, Math.ceil(most / tick) * tick];
  const { width, height, left, right, top, bottom } = BOX;
  const x = (/** @type {number} */ rounds) => left + ((width - left - right) * rounds) / scores.length;
  const y = (/** @type {number} */ points) => top + ((height - top - bottom) * (high - points)) / (high - low);

  const svg = shape('svg', { viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': words.plot });
  for (let points = low; points <= high; points += tick) {
    svg.append(
      shape('line', { x1: left, x2: width - right, y1: y(points), y2: y(points), class: points === 0 && 'zero' }),
      shape('text', { x: left - 6, y: y(points) + 4, 'text-anchor': 'end' }, number(points, words)),
    );
  }
  const every = tickDistance(scores.length, 8);
  for (let rounds = every; rounds <= scores.length; rounds += every) {
    svg.append(
      shape('text', { x: x(rounds), y: height - 6, 'text-anchor': 'middle' }, String(scores[rounds - 1].round)),
    );
  }
  scores[0].totals.forEach((_, seat) => {
    const line = [0, ...scores.map(({ totals }) => totals[seat])].map((points, rounds) => `${x(rounds)},${y(points)}`);
    svg.append(shape('polyline', { points: line.join(' '), class: `seat-${seat}` }));
  });
  return svg;
}

/**
 * Each seat has its own dashes too, so that the lines can be told apart without colour.
 * @param {string[]} names
 * @param {Scores} scores
 * @param {Words} words
 */
export function scorePlot(names, scores, words) {
  const { totals } = scores[scores.length - 1];
  const legend = names.map((name, seat) =>
    element(
      'li',
      '',
      shape(
        'svg',
        { viewBox: '0 0 28 6', 'aria-hidden': 'true' },
        shape('polyline', { points: '0,3 28,3', class: `seat-${seat}` }),
      ),
      element('bdi', '', name),
      element('b', '', number(totals[seat], words)),
    ),
  );
  return element('div', 'plot', lines(scores, words), element('ul', 'legend', ...legend));
}
