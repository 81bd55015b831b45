// The score, round by round, as a chart.

const CHART = { width: 400, height: 200, left: 44, right: 12, top: 10, bottom: 24 };

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes, text = '') {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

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

/** @param {Sight} sight */
function chart({ game: { scores }, words }) {
  const all = scores.flatMap(({ totals }) => totals);
  const [least, most] = [all.reduce((a, b) => Math.min(a, b), 0), all.reduce((a, b) => Math.max(a, b), 1)];
  const tick = tickDistance(most - least, 5);
  const [low, high] = [Math.floor(least / tick) * tick, Math.ceil(most / tick) * tick];
  const { width, height, left, right, top, bottom } = CHART;
  const x = (/** @type {number} */ rounds) => left + ((width - left - right) * rounds) / scores.length;
  const y = (/** @type {number} */ points) => top + ((height - top - bottom) * (high - points)) / (high - low);

  const svg = shape('svg', { viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': words.scoreMeans });
  for (let points = low; points <= high; points += tick) {
    svg.append(
      shape('line', { x1: left, x2: width - right, y1: y(points), y2: y(points), class: points === 0 ? 'zero' : '' }),
      shape('text', { x: left - 6, y: y(points) + 4, 'text-anchor': 'end' }, String(points)));
  }
  const every = tickDistance(scores.length, 8);
  for (let rounds = every; rounds <= scores.length; rounds += every) {
    svg.append(shape('text', { x: x(rounds), y: height - 6, 'text-anchor': 'middle' }, String(scores[rounds - 1].round)));
  }
  scores[0].totals.forEach((_, seat) => {
    const line = [0, ...scores.map(({ totals }) => totals[seat])].map((points, rounds) => `${x(rounds)},${y(points)}`);
    svg.append(shape('polyline', { points: line.join(' '), class: `seat-${seat}` }));
  });
  return svg;
}

/** @param {Sight} sight */
function drawScore(sight) {
  const { game, words, lang } = sight;
  const [heading, last] = [element('h2', '', words.score), game.scores.at(-1)];
  if (!last) {
    fill('score', heading, element('p', 'quiet', words.noScore));
    return;
  }
  const legend = game.lineups[game.lineups.length - 1].map((name, seat) => element('li', '',
    element('i', `dot seat-${seat}`), element('bdi', '', name[lang]), element('b', '', last.totals[seat].toLocaleString(lang))));
  fill('score', heading, element('p', 'quiet', words.scoreMeans), chart(sight), element('ul', 'legend', ...legend));
}
