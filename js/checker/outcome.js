// What is proved, what is wrong, and what could not be checked.
import { withCards } from '../../src/web/assets/shared/cards.js';
import { element } from '../../src/web/assets/shared/dom.js';
import { rankTable, standingsTable } from '../../src/web/assets/shared/standings.js';
import { number } from '../../src/web/assets/shared/words.js';
import { button } from './form.js';
/** @import { Child } from '../../src/web/assets/shared/types.d.ts' */
/** @import { Finding, Level } from '../api.js' */
/** @import { GameLine, Outcome, Words } from './types.d.ts' */

/** A longer list is shown this many at a time. */
const PAGE = 100;

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T, place: number) => HTMLElement} draw
 * @param {Words} words
 */
function longList(items, draw, words) {
  const list = element('ul', 'spaced');
  const more = button(words.more, grow);
  function grow() {
    const shown = list.children.length;
    list.append(...items.slice(shown, shown + PAGE).map((item, place) => draw(item, shown + place)));
    more.hidden = list.children.length === items.length;
  }
  grow();
  return element('div', 'spaced', list, more);
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Child[]} children
 */
function panel(id, title, ...children) {
  return element('section', { id, class: 'panel' }, element('h2', '', title), ...children);
}

/**
 * @param {Finding[]} findings
 * @param {string[]} sentences
 * @param {Words} words
 */
function findingList(findings, sentences, words) {
  return longList(
    findings,
    ({ code, message, source, line, game, round, player, paragraph }, place) => {
      const where = [
        game ?? source,
        line !== null && `${words.line} ${line}`,
        round !== null && `${words.round.toLowerCase()} ${round}`,
        // Damage to a file is nobody's move.
        paragraph !== null && code !== 'impossible-round' && player,
      ];
      return element(
        'li',
        { class: 'alert', 'data-code': code },
        element('p', '', ...withCards(sentences[place])),
        element('p', 'quiet', where.filter(Boolean).join(' · ')),
        element('p', 'quiet', `${message} [${code}]`),
      );
    },
    words,
  );
}

/**
 * @param {{ level: Level, text: string }[]} statements
 * @param {boolean} isHeld
 */
function levels(statements, isHeld) {
  return element(
    'ul',
    'spaced',
    ...statements.map(({ level, text }) =>
      element('li', { class: isHeld && 'held', 'data-level': level }, `${isHeld ? '✓' : '–'} ${text}`),
    ),
  );
}

/**
 * @param {Outcome} outcome
 * @param {Words} words
 * @param {{ open: (game: GameLine) => void, recomputeBots?: () => void }} actions
 * @returns {Child[]}
 */
export function drawOutcome(outcome, words, { open, recomputeBots }) {
  const { report, files, evenings, schedules, tournaments, draws, rulings, bots, games } = outcome;
  const unusable = files.filter(({ fault }) => fault !== null);
  const isOpen = !report.ok || unusable.length > 0;
  const verdict = report.findings.length > 0 ? 'wrong' : isOpen ? 'open' : 'passed';
  const grade = verdict === 'open' ? 'unchecked' : report.verdict.grade;
  const isOverBudget = report.unchecked.some(({ code, game }) => code === 'too-many-worlds' && game === null);
  const gameLine = (/** @type {GameLine} */ game) =>
    element(
      'li',
      'line',
      element(
        'span',
        '',
        element('b', game.valid ? '' : 'wrong', game.valid ? '' : '✕ ', game.id),
        element(
          'p',
          'quiet',
          game.players.map((name, seat) => `\u2068${name}\u2069 ${number(game.scores[seat], words)}`).join(' · '),
        ),
      ),
      button(words.open, () => open(game), { 'aria-label': `${words.open} ${game.id}` }),
    );
  const lines = (/** @type {string[]} */ all) => longList(all, (line) => element('li', '', line), words);
  const { summary, shown, open: notProved } = report.verdict;
  return [
    element(
      'section',
      'panel',
      element('h2', { id: 'judgement', class: verdict, 'data-grade': grade, tabindex: -1 }, words.verdicts[grade]),
      element('p', '', summary),
    ),
    verdict === 'wrong' && panel('wrong', words.whatIsWrong, findingList(report.findings, outcome.findings, words)),
    report.unchecked.length + unusable.length > 0 &&
      panel(
        'unchecked',
        words.whatIsOpen,
        ...unusable.map(({ name }) => element('p', 'alert', words.leftOut(name))),
        findingList(report.unchecked, outcome.unchecked, words),
        isOverBudget && recomputeBots && button(words.recompute, recomputeBots, { id: 'recompute' }),
      ),
    shown.length > 0 &&
      panel('levels', grade === 'proved' ? words.whatIsProved : words.whatIsChecked, levels(shown, true)),
    notProved.length > 0 && panel('not-proved', words.whatIsNotProved, levels(notProved, false)),
    ...(verdict === 'wrong' ? [] : evenings).map(({ name, ranking }, place) =>
      panel(`standings-${place}`, words.recomputed(name), standingsTable(ranking.standings, words)),
    ),
    ...(verdict === 'wrong' ? [] : schedules).map((schedule, place) =>
      panel(
        `schedule-${place}`,
        words.recomputed(schedule.name),
        rankTable(
          [words.points, words.wins],
          schedule.standings.map(({ rank, name, bots: theirs, points, wins }) => ({
            rank,
            name,
            bots: theirs,
            figures: [points, wins],
          })),
          words,
        ),
      ),
    ),
    draws.length > 0 && panel('draws', words.draws, lines(draws)),
    report.games > 0 &&
      panel('rulings', words.rulings, rulings.length > 0 ? lines(rulings) : element('p', 'quiet', words.noRulings)),
    bots.length > 0 && panel('bots', words.botsThatPlayed, lines(bots)),
    tournaments.length + report.notes.length > 0 &&
      panel('notes', words.notes, lines([...tournaments, ...report.notes])),
    games.length > 0 && panel('games', words.games, longList(games, gameLine, words)),
  ];
}
