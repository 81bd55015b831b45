// A season's own file, which has the data in it. The address's fragment says what is shown.

import { element } from '../shared/dom.js';
import { rankTable } from '../shared/standings.js';
import { WORDS } from '../shared/words.js';
import { careerPanels, careerTable, playPanels, ratingOf, skillPanel, titled } from './panels.js';
import { SEASON_WORDS } from './words.js';
/** @import { Career, SeasonData } from './types.d.ts' */

const [root, source] = ['report', 'data'].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
/** @type {SeasonData} */
const { lang: firstLang, season, players } = JSON.parse(source.textContent ?? '');

/** @type {Map<string, { name: string, rows: { career: Career, rank: number, score: number }[] }>} */
const evenings = new Map();
for (const career of season.standings) {
  for (const { name, commitment, rank, score } of career.evenings) {
    const evening = evenings.get(commitment) ?? { name, rows: [] };
    evenings.set(commitment, evening);
    evening.rows.push({ career, rank, score });
  }
}

function draw() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const lang = /** @type {const} */ (['en', 'no']).find((own) => own === asked.get('lang')) ?? firstLang;
  const words = { ...WORDS[lang], ...SEASON_WORDS[lang] };
  const link = (/** @type {Record<string, string>} */ to, /** @type {string} */ text) =>
    element('a', { href: `#${new URLSearchParams({ lang, ...to })}` }, element('bdi', '', text));
  const toCareer = (/** @type {Career} */ own) => link({ member: String(season.standings.indexOf(own)) }, own.label);
  const named = players.find(({ name }) => name === asked.get('player'));
  const career = named
    ? season.standings.find((own) => ratingOf(own, players) === named)
    : season.standings[Number(asked.get('member') ?? NaN)];
  const [rated, evening] = [named ?? (career && ratingOf(career, players)), evenings.get(asked.get('evening') ?? '')];

  const record = () => [
    ...(career ? careerPanels(career, words, ({ name, commitment }) => link({ evening: commitment }, name)) : []),
    ...(rated ? playPanels(rated, words) : []),
  ];
  const results = () => {
    const rows = (evening?.rows ?? []).toSorted((a, b) => a.rank - b.rank);
    const lines = rows.map(({ career: own, rank, score }) => ({ rank, name: toCareer(own), figures: [score] }));
    return [titled(words.standings, rankTable([words.total], lines, words))];
  };
  const overview = () => {
    const inOrder = [...evenings].toSorted(
      ([, a], [, b]) => season.evenings.indexOf(a.name) - season.evenings.indexOf(b.name),
    );
    const lines = inOrder.map(([commitment, { name, rows }]) => {
      const winners = rows.filter(({ rank }) => rank === 1).map((row) => row.career.label);
      return element(
        'li',
        '',
        link({ evening: commitment }, name),
        element('span', 'quiet', ` ${words.won} ${winners.join(', ')}`),
      );
    });
    return [
      evenings.size > 0 && titled(words.standings, careerTable(season.standings, words, toCareer)),
      skillPanel(players, words, ({ name }) => link({ player: name }, name)),
      evenings.size > 0 && titled(words.evenings, element('ul', 'evenings', ...lines)),
    ];
  };
  const title = career?.label ?? rated?.name ?? evening?.name;
  const other = link({ ...Object.fromEntries(asked), lang: lang === 'en' ? 'no' : 'en' }, words.otherLanguage);
  const parts = title === undefined ? overview() : career || rated ? record() : results();
  [document.documentElement.lang, document.title] = [words.locale, `${title ?? words.season} · Amerikaner`];
  root.replaceChildren(
    element('header', '', element('h1', '', title ?? words.season), other),
    element('main', '', title !== undefined && link({}, words.toSeason), ...parts),
  );
  scrollTo(0, 0);
}

addEventListener('hashchange', draw);
draw();
