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
  return longList(findings, ({ code, message, source, line, game, round, player, paragraph }, place) => {
    const where = [game ?? source, line !== null && `${words.line} ${line}`, round !== null && `${words.round.toLowerCase()} ${round}`,
      // Damage to a file is nobody's move.
      paragraph !== null && code !== 'impossible-round' && player];
    return element('li', { class: 'alert', 'data-code': code },
      element('p', '', ...withCards(sentences[place])),
      element('p', 'quiet', where.filter(Boolean).join(' · ')),
      element('p', 'quiet', `${message} [${code}]`));
  }, words);
}

/**
 * @param {Outcome} outcome
 * @param {Words} words
 * @param {() => void} recomputeBots
 */
function levels({ report, botsWait }, words, recomputeBots) {
  const isAllPaper = report.paperGames > 0 && report.paperGames === report.games;
  /** @type {Level[]} */
  const names = isAllPaper ? ['scores', 'hashes', 'seal'] : ['rules', 'hashes', 'bots', 'deals', 'seal'];
  if (report.paperGames > 0 && !isAllPaper) names.push('scores');
  return element('ul', 'spaced', ...names.map((name) => {
    const [[title, proves, provesNot], isHeld] = [words.levels[name], report.checked.includes(name)];
    const isWaiting = name === 'bots' && botsWait;
    const why = isWaiting ? words.botsWait : report.findings.length === 0 && words.needs[name];
    return element('li', { class: isHeld && 'held', 'data-level': name },
      element('b', '', `${isHeld ? '✓' : '–'} ${title}: ${isHeld ? words.proved : words.notProved}`),
      element('p', 'quiet', isHeld ? `${words.proves} ${proves} ${words.provesNot} ${provesNot}` : why),
      isWaiting && button(words.recompute, recomputeBots, { id: 'recompute' }));
  }));
}

/**
 * @param {Outcome} outcome
 * @param {Words} words
 * @param {{ open: (game: GameLine) => void, recomputeBots: () => void }} actions
 * @returns {Child[]}
 */
export function drawOutcome(outcome, words, { open, recomputeBots }) {
  const { report, files, lacks, evenings, schedule, rulings, games } = outcome;
  const unusable = files.filter(({ fault }) => fault !== null);
  const isOpen = !report.ok || lacks.length > 0 || unusable.length > 0;
  const verdict = report.findings.length > 0 ? 'wrong' : isOpen ? 'open' : 'passed';
  const isUnwitnessed = outcome.hasEvening && !report.checked.includes('deals');
  const gameLine = (/** @type {GameLine} */ game) => element('li', 'line',
    element('span', '', element('b', game.valid ? '' : 'wrong', game.valid ? '' : '✕ ', game.id),
      element('p', 'quiet', game.players.map((name, seat) => `\u2068${name}\u2069 ${number(game.scores[seat], words)}`).join(' · '))),
    button(words.open, () => open(game), { 'aria-label': `${words.open} ${game.id}` }));
  return [
    element('section', 'panel',
      element('h2', { id: 'judgement', class: verdict, tabindex: -1 }, words.verdicts[verdict]),
      element('p', '', words.counts(report.games, report.unfinished)),
      report.paperGames > 0 && element('p', '', words.onPaper(report.paperGames)),
      verdict === 'passed' && isUnwitnessed && element('p', 'alert', words.unwitnessed)),
    verdict === 'wrong' && panel('wrong', words.whatIsWrong, findingList(report.findings, outcome.findings, words)),
    report.unchecked.length + lacks.length + unusable.length > 0 && panel('unchecked', words.whatIsOpen,
      ...lacks.map((lack) => element('p', 'alert', words.lacks[lack])),
      ...unusable.map(({ name }) => element('p', 'alert', words.leftOut(name))),
      findingList(report.unchecked, outcome.unchecked, words)),
    report.games > 0 && panel('levels', words.whatIsProved, levels(outcome, words, recomputeBots),
      ...report.notes.map((note) => element('p', { class: 'quiet', lang: 'en' }, note))),
    ...(verdict === 'wrong' ? [] : evenings).map(({ name, ranking }, place) => panel(`standings-${place}`, words.recomputed(name), standingsTable(ranking.standings, words))),
    schedule && panel('schedule', words.recomputed(schedule.name),
      rankTable([words.points, words.wins], schedule.standings.map(({ rank, name, points, wins }) => ({ rank, name, figures: [points, wins] })), words)),
    report.games > 0 && panel('rulings', words.rulings,
      rulings.length > 0 ? longList(rulings, (ruling) => element('li', '', ruling), words) : element('p', 'quiet', words.noRulings)),
    games.length > 0 && panel('games', words.games, longList(games, gameLine, words)),
  ];
}
