// What has been played: games, tournaments, the season, and one player's record.
import { element } from '../shared/dom.js';
import { scorePlot } from '../shared/plot.js';
import { number } from '../shared/words.js';
import { ask } from './api.js';
import { address, button, linkTo, panel, picker, redraw, row } from './controls.js';
import { openReport } from './extras.js';
import { seasonButtons } from './results.js';
import { shell } from './shell.js';
import { rankTable } from '../shared/standings.js';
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

/**
 * @param {Screen} screen
 * @param {Career} career
 */
async function record(screen, { id, label: name, evenings, games: played, wins, places, bids, made }) {
  const { words } = screen;
  let sum = 0;
  const scores = evenings.map(({ score }, place) => ({ round: place + 1, totals: [(sum += score)] }));
  return [
    panel(
      name,
      element('p', '', `${words.games}: ${played}. ${words.wins}: ${wins}. ${words.contracts(made, bids)}.`),
      element(
        'p',
        '',
        `${words.places}: ${places.flatMap((count, place) => (count ? [`${count} × ${words.rank.toLowerCase()} ${place + 1}`] : [])).join(', ')}`,
      ),
      element('h3', '', words.recordPlot),
      scorePlot([name], scores, { ...words, plot: words.recordPlot }),
    ),
    panel(
      words.evenings,
      rankTable(
        [words.total],
        evenings.map((evening) => ({
          rank: evening.rank,
          name: linkTo({ desk: evening.name }, evening.name, ''),
          figures: [evening.score],
        })),
        words,
      ),
    ),
    ...(await games(screen, { person: id })),
  ];
}

/** @param {Screen} screen */
async function season(screen) {
  const { words, params, director: token, signal } = screen;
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
  const counted = picker(
    words.bestOf,
    'best',
    [[0, words.all], ...evenings.map((_, place) => /** @type {[number, string]} */ ([place + 1, String(place + 1)]))],
    best,
  );
  counted.addEventListener('change', () => {
    location.hash = address({ archive: 'season', best: counted.querySelector('select')?.value ?? '' });
  });
  const rows = standings.map((player) => {
    const [
      {
        rank,
        id,
        label: name,
        bots,
        score,
        evenings: { length },
        wins,
      },
      club,
    ] = [player, clubOf(player)];
    const link = club
      ? linkTo({ archive: 'season', id, club }, `${name} (${club})`, '')
      : linkTo({ archive: 'season', id }, name, '');
    return { rank, name: link, bots, figures: [score, length, wins] };
  });
  counted.classList.add('screen-only');
  return [
    panel(
      words.season,
      counted,
      rankTable([words.total, words.evenings, words.wins], rows, words),
      rows.length > 0 && seasonButtons(screen, best),
    ),
  ];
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
