// What is known about the move on show: its alternatives, hindsight and a bot's reasons.
import { tokens, withCards } from '../shared/cards.js';
import { element } from '../shared/dom.js';
import { number } from '../shared/words.js';
import { badge } from './board.js';
import { hindsightOf, linkTo } from './sight.js';
/** @import { Child } from '../shared/types.d.ts' */
/** @import { Frame, Sight } from './types.d.ts' */

/**
 * @param {string[]} headings
 * @param {{ marked: boolean, cells: Child[] }[]} rows
 */
function figures(headings, rows) {
  const head = element('tr', '', ...headings.map((heading) => element('th', { scope: 'col' }, heading)));
  const body = rows.map(({ marked, cells }) =>
    element('tr', marked ? 'marked' : '', ...cells.map((cell) => element('td', '', cell))),
  );
  return element('table', 'figures', element('thead', '', head), element('tbody', '', ...body));
}

/**
 * @param {Sight} sight
 * @param {Frame} frame
 * @returns {Child[]}
 */
export function moveParts(sight, frame) {
  const { words } = sight;
  const { move, fault } = frame;
  if (fault && !move) return [];
  if (!move || !sight.sees(move.seat)) return [element('p', 'quiet', move ? words.privateMove : words.noMove)];
  const options = move.cards ?? move.bids;
  return [
    ...hindsightParts(sight, frame),
    ...coachParts(sight, frame),
    ...reasonParts(sight, frame),
    ...(options ? [element('h2', '', words.allowed), tokens(options, words)] : []),
  ];
}

/**
 * @param {Sight} sight
 * @param {Frame} frame
 * @returns {Child[]}
 */
function hindsightParts(sight, frame) {
  const { words, say, data } = sight;
  const hindsight = hindsightOf(sight, frame);
  if (!hindsight) return [];
  const { cost, rows, turn } = hindsight;
  const isTraced = data.rounds.some(({ round, traced }) => traced && round === frame.round);
  let worth = cost === undefined ? words.unsolved : words.costNothing;
  if (cost) worth = turn || !isTraced ? words.cost(cost) : `${words.cost(cost)} ${words.contractUntouched}`;
  return [
    element('h2', '', words.hindsight),
    turn && element('p', 'turn', ...withCards(say(turn.text))),
    element('p', '', worth),
    rows &&
      figures(
        [words.cards, words.sideTricks],
        rows.map(([tricks, cards]) => ({
          marked: cards.split(' ').includes(frame.move?.made ?? ''),
          cells: [tokens(cards, words), String(tricks)],
        })),
      ),
  ];
}

/**
 * @param {Sight} sight
 * @param {Frame} frame
 * @returns {Child[]}
 */
function reasonParts({ words, say }, { reasons }) {
  if (!reasons) return [];
  const { outcome, text, rows, ratings, later } = reasons;
  const mean = (/** @type {number | null} */ value) =>
    value !== null && number(value, words, { minimumFractionDigits: 2 });
  const hasTrump = rows?.some(([, , , trump]) => trump) ?? false;
  const hasTricks = rows?.some(([, , tricks]) => tricks !== null) ?? false;
  const wanted = (/** @type {unknown} */ _, /** @type {number} */ column) => [true, hasTrump, true, hasTricks][column];
  return [
    element('h2', '', words.reasons),
    outcome === 'differs' && element('p', 'wrong', words.outcome.differs),
    text.length > 0 &&
      element(
        'p',
        { id: 'why' },
        element('b', '', ...withCards(say(text[0]))),
        ' ',
        ...withCards(say(...text.slice(1))),
      ),
    rows &&
      figures(
        [words.move, words.trump, ratings ? words.rating : words.points, words.tricks].filter(wanted),
        rows.map(([move, figure, tricks, trump], place) => ({
          marked: place === 0,
          cells: [tokens(move, words), tokens(trump ?? '', words), mean(figure), mean(tricks)].filter(wanted),
        })),
      ),
    outcome !== 'differs' && element('p', 'quiet', later === undefined ? words.outcome[outcome] : words.working),
    element('p', 'quiet', `${words.bot}: ${say(reasons.bot)}`),
  ];
}

/**
 * @param {Sight} sight
 * @param {Frame} frame
 * @returns {Child[]}
 */
function coachParts({ words, say, viewer }, { coach }) {
  if (!coach) return [];
  const told = say(...coach.slice(0, viewer === 'all' ? 2 : 1));
  return [element('h2', '', words.coach), element('p', { id: 'coach' }, ...withCards(told))];
}

/**
 * The whole game's cards that cost something, and the link to each by its frame.
 * @param {Sight} sight
 */
export function costlyList(sight) {
  const { frames, words } = sight;
  /** @type {Map<number, HTMLAnchorElement>} */
  const links = new Map();
  const list = element('ul', 'jumps');
  frames.forEach((frame, index) => {
    const mark = badge(sight, frame);
    if (!mark || !frame.move?.made) return;
    const link = linkTo(
      sight,
      index,
      tokens(frame.move.made, words),
      element(
        'span',
        'who',
        element('bdi', '', sight.names(frame.lineup)[frame.move.seat]),
        element('span', 'quiet', `${words.round} ${frame.round} · ${words.trick} ${frame.trick}`),
      ),
      mark,
    );
    links.set(index, link);
    list.append(element('li', '', link));
  });
  const unsolved = frames.filter(({ hindsight }) => hindsight && !hindsight.rows).length;
  const parts = [
    element('h2', '', words.costly),
    links.size > 0 ? list : element('p', '', words.noneCostly),
    unsolved > 0 && element('p', 'quiet', `${words.unsolvedCount} ${unsolved}`),
  ];
  return { parts, links };
}
