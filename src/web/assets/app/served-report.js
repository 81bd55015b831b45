// The start of the report's page on a server. The screen that led here has left the token in this tab's storage.
import { show } from '../report/viewer.js';
import { element } from '../shared/dom.js';

const WAITS = {
  en: [
    'Working out the report…',
    'The report shows every hand, so it comes when the game and its round are over.',
    'Open the report from your own link.',
  ],
  no: [
    'Lager rapporten …',
    'Rapporten viser alle hender, så den kommer når kampen og runden er over.',
    'Åpne rapporten fra din egen lenke.',
  ],
};

async function start() {
  const root = /** @type {HTMLElement} */ (document.getElementById('report'));
  const game = new URLSearchParams(location.search).get('game') ?? '';
  const lang = sessionStorage.getItem('amerikaner language') === 'nb' ? 'no' : 'en';
  const say = (/** @type {number} */ which) =>
    root.replaceChildren(
      element('main', 'panel', element('h1', '', 'Amerikaner'), element('p', { role: 'status' }, WAITS[lang][which])),
    );
  say(0);
  const headers = { authorization: `Bearer ${sessionStorage.getItem(`amerikaner report ${game}`)}` };
  const response = await fetch(`games/${encodeURIComponent(game)}/report?lang=${lang}`, { headers }).catch(() => null);
  if (!response?.ok) return say(response?.status === 403 ? 1 : 2);
  const data = await response.json();
  root.replaceChildren();
  return show(root, data);
}

start();
