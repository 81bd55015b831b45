// What has been played: games, tournaments, the season, and one player's record.
import { careerPanels, careerTable, playPanels, ratingOf, skillPanel } from '../season/panels.js';
import { withCards } from '../shared/cards.js';
import { element, fill } from '../shared/dom.js';
import { number } from '../shared/words.js';
import { ask, download, unlessLeft } from './api.js';
import { address, button, linkTo, panel, picker, redraw, row } from './controls.js';
import { openReport } from './extras.js';
import { seasonButtons } from './results.js';
import { shell } from './shell.js';
/** @import { Rated } from '../season/types.d.ts' */
/** @import { Child } from '../shared/types.d.ts' */
/** @import { Career, Listed, Row, Screen } from './types.d.ts' */

const PAGE = 30;

const day = (/** @type {number | null} */ time, /** @type {string} */ locale) =>
  time === null ? '' : new Date(time).toLocaleDateString(locale, { dateStyle: 'medium' });

/**
 * @param {Screen} screen
 * @param {Record<string, string>} filter
 */
async function games({ words, director: token, signal }, filter = {}) {
  const [list, more] = [element('ul', 'list'), element('div')];
  const line = (/** @type {Row} */ { id, status, players, scores, adjustments, bots, winner, began, withheld }) => {
    const seats = players.map(
      (name, seat) =>
        `${name ?? (bots?.[seat].length ? words.botTag : words.seat(seat + 1))}${withheld ? '' : ` ${number(scores[seat] + (adjustments?.[seat] ?? 0), words)}`}${seat === winner ? ' ★' : ''}`,
    );
    return element(
      'li',
      '',
      row(
        element(
          'span',
          'wide',
          seats.join(' · '),
          element(
            'small',
            'quiet block',
            [day(began, words.locale), id, words.status[status]].filter(Boolean).join(' · '),
          ),
        ),
        status === 'running'
          ? linkTo({ game: id }, words.open, 'button small')
          : !withheld && button(`report ${id}`, words.report, () => openReport(id, token), 'small'),
      ),
    );
  };
  const load = async (/** @type {Record<string, string>} */ after) => {
    /** @type {{ games: Row[], next: string | null }} */
    const { games: rows, next } = await ask(
      `games?${new URLSearchParams({ order: 'newest', details: 'true', limit: String(PAGE), ...filter, ...after })}`,
      { token, signal },
    );
    list.append(...rows.map(line));
    redraw(
      more,
      next !== null && button('more', words.more, () => load({ after: next })),
      !list.hasChildNodes() && element('p', 'quiet', words.nothingYet),
    );
  };
  await load({});
  return [panel(words.games, list, more)];
}

/** @param {Screen} screen */
async function tournaments({ words, director: token, signal }) {
  /** @type {{ tournaments: Listed[] }} */
  const { tournaments: all } = await ask('tournaments', { token, signal });
  const line = (/** @type {Listed} */ { name, time, players, closed, cancelled }) =>
    element(
      'li',
      '',
      linkTo({ desk: name }, name, ''),
      element(
        'small',
        'quiet block',
        `${day(time, words.locale)} · ${words.players}: ${players}${closed && !cancelled ? '' : ` · ${cancelled ? words.isCalledOff : words.isOpen}`}`,
      ),
    );
  return [
    panel(
      words.tournaments,
      all.length > 0 ? element('ul', 'list', ...all.toReversed().map(line)) : element('p', 'quiet', words.nothingYet),
    ),
  ];
}

/** @typedef {{ text: string, moves: { game: string, step: number, text: string }[] }} Paragraph */

/**
 * A part that shows how far the server has come with judging the games, and then what they come to.
 * @param {Screen} screen
 * @param {(players: Rated[], fairPlay: Paragraph[]) => Child[]} draw
 */
function judged({ words, lang, director: token, signal }, draw) {
  const made = element('div', 'stack');
  const follow = async () => {
    const { done, deals, players, fairPlay } = await ask(`season/analysis?lang=${lang}`, {
      token,
      signal,
      patience: 60_000,
    });
    if (players) return fill(made, ...draw(players, fairPlay));
    const bar = element('progress', { value: done, max: deals, 'aria-label': words.skill });
    fill(made, panel(words.skill, element('p', 'quiet', words.judging(done, deals)), bar));
    return follow();
  };
  follow().catch(unlessLeft);
  return made;
}

/**
 * It is folded away, since others may be looking at her screen.
 * @param {Screen} screen
 * @param {Paragraph[]} paragraphs
 */
function fairPlayPanel({ words, director: token }, paragraphs) {
  const line = (/** @type {Paragraph['moves'][number]} */ { game, step, text }) =>
    element(
      'li',
      'row',
      element('span', 'wide wrapped', ...withCards(text)),
      button(`move ${game} ${step}`, words.open, () => openReport(game, token, step), 'small'),
    );
  return element(
    'details',
    'panel screen-only',
    element('summary', '', words.fairPlay),
    ...paragraphs.flatMap(({ text, moves }) => [element('p', '', text), element('ul', 'list', ...moves.map(line))]),
  );
}

/**
 * @param {Screen} screen
 * @param {Career} career
 */
async function record(screen, career) {
  const { words } = screen;
  const play = judged(screen, (players) =>
    [ratingOf(career, players) ?? []].flat().flatMap((own) => playPanels(own, words)),
  );
  return [
    ...careerPanels(career, words, ({ name }) => linkTo({ desk: name }, name, '')),
    play,
    ...(await games(screen, { person: career.id })),
  ];
}

/** @param {Screen} screen */
async function season(screen) {
  const { words, lang, params, director: token, signal } = screen;
  const best = Number(params.get('best')) || 0;
  /** @type {{ evenings: string[], clubs: string[], standings: Career[] }} */
  const { evenings, clubs, standings } = await ask(best ? `season?best=${best}` : 'season', {
    token,
    signal,
    patience: 60_000,
  });
  // An id belongs to a club, which is known by its key's name and eight hex digits.
  const clubOf = (/** @type {Career} */ player) => (clubs.length > 1 ? player.clubs[0].split('+', 2).join('+') : '');
  const career = standings.find(
    (player) => player.id === params.get('id') && [null, '', clubOf(player)].includes(params.get('club')),
  );
  if (career) return record(screen, career);
  if (params.has('name')) {
    const own = (/** @type {Rated[]} */ players) => players.filter(({ name }) => name === params.get('name'));
    return [
      judged(screen, (players) =>
        own(players).flatMap((one) => [element('h2', '', one.name), ...playPanels(one, words)]),
      ),
    ];
  }
  const counted = picker(
    words.bestOf,
    'best',
    [[0, words.all], ...evenings.map((_, place) => /** @type {[number, string]} */ ([place + 1, String(place + 1)]))],
    best,
  );
  counted.addEventListener('change', () => {
    location.hash = address({ archive: 'season', best: counted.querySelector('select')?.value ?? '' });
  });
  const toCareer = (/** @type {Career} */ player) => {
    const [{ id, label }, club] = [player, clubOf(player)];
    return linkTo({ archive: 'season', id, ...(club && { club }) }, club ? `${label} (${club})` : label, '');
  };
  const save = () => download(`${words.season}.html`, `season/page?lang=${lang}${best ? `&best=${best}` : ''}`, token);
  const skill = judged(screen, (players, fairPlay) => {
    const link = (/** @type {Rated} */ player) => {
      const own = standings.find((one) => ratingOf(one, players) === player);
      return own ? toCareer(own) : linkTo({ archive: 'season', name: player.name }, player.name, '');
    };
    return [
      skillPanel(players, words, link),
      players.length + standings.length > 0 && button('page', words.saveSeason, save, 'primary screen-only'),
      players.length > 0 && fairPlayPanel(screen, fairPlay),
    ];
  });
  counted.classList.add('screen-only');
  const table = careerTable(standings, words, toCareer);
  return [panel(words.season, counted, table, standings.length > 0 && seasonButtons(screen, best)), skill];
}

/** @param {Screen} screen */
export const showArchive = async (screen) => {
  const { words, params } = screen;
  const parts = /** @type {const} */ ([
    ['games', games],
    ['tournaments', tournaments],
    ['season', season],
  ]);
  const [shown, draw] = parts.find(([key]) => key === params.get('archive')) ?? parts[0];
  const main = shell(screen, words.archive);
  main.append(
    element(
      'nav',
      { class: 'row screen-only', 'aria-label': words.archive },
      ...parts.map(([key]) => linkTo({ archive: key }, words[key], key === shown ? 'button primary' : 'button')),
    ),
  );
  main.append(...(await draw(screen)));
};
