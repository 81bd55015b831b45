// The start of the report's page on a server. The screen that led here has left a token in this tab's storage,
// or else the address has that of a link which somebody sent.
import { REPORT_WORDS } from '../report/words.js';
import { show } from '../report/viewer.js';
import { element } from '../shared/dom.js';
import { Refusal, ask, download, gamePath } from './api.js';
import { button, picker, redraw, row } from './controls.js';
import { linkField } from './link-field.js';
import { server } from './server.js';
import { language } from './storage.js';
/** @import { ReportData, Sight } from '../report/types.d.ts' */
/** @import { Api } from './types.d.ts' */

const root = /** @type {HTMLElement} */ (document.getElementById('report'));
const game = new URLSearchParams(location.search).get('game') ?? '';
const sent = new URLSearchParams(location.hash.slice(1)).get('share');
const token = sent ?? sessionStorage.getItem(`amerikaner report ${game}`) ?? '';
/** Solving a whole game takes its time, and may wait for another's. */
const patience = 180_000;

/**
 * A link is sent only with the cards that are chosen here. The server holds it to them, whatever becomes of the address.
 * @param {Sight} sight
 */
function openSharing({ words, names, data, viewer, lang }) {
  const seats = names(data.lineups.length - 1).map(
    (name, seat) => /** @type {[string, string]} */ ([String(seat), `${words.seenBy} ${name}`]),
  );
  const offered =
    data.seat === null ? [...seats, /** @type {[string, string]} */ (['all', words.allHands])] : [seats[data.seat]];
  const [whose, link] = [picker(words.whoseCards, 'whose', offered, String(viewer)), element('div', 'stack')];
  const chosen = () => whose.querySelector('select')?.value ?? '';
  const drawLink = async () => {
    // The link that stands there has other cards.
    link.replaceChildren();
    /** @type {Api['ReportLinks'] | null} */
    const links = sent ? null : await ask(gamePath(game, '/report/links'), { token });
    const share = (chosen() === 'all' ? links?.all : links?.seats[Number(chosen())]) ?? token;
    const base = sessionStorage.getItem('amerikaner address') ?? server;
    redraw(
      link,
      element('p', 'quiet', words.sendThis),
      linkField(`${base}report?${new URLSearchParams({ game })}#share=${share}`, words.share, words),
    );
  };
  const save = () =>
    download(
      `${game}.html`,
      gamePath(game, `/report/file?lang=${lang}${chosen() === 'all' ? '' : `&seat=${chosen()}`}`),
      token,
    );
  const dialog = element('dialog', { 'aria-label': words.share });
  dialog.append(
    element(
      'div',
      'stack',
      whose,
      link,
      row(
        button('save', words.saveFile, save, 'primary'),
        button('close', words.close, () => dialog.close()),
      ),
    ),
  );
  dialog.addEventListener('close', () => dialog.remove());
  // A link that was sent has its own cards, and cannot make another.
  if (sent && data.seat === null) link.hidden = true;
  else whose.addEventListener('change', drawLink);
  if (!link.hidden) drawLink();
  root.append(dialog);
  dialog.showModal();
}

/** @param {Sight} sight */
function tools(sight) {
  const { words } = sight;
  const back = sessionStorage.getItem(`amerikaner report back ${game}`) ?? './';
  return [
    element('a', { id: 'back', class: 'button', href: back }, `← ${words.goBack}`),
    button('share', `${words.share} · ${words.save}`, () => openSharing(sight)),
  ];
}

async function start() {
  const [lang, words] = [language(), REPORT_WORDS[language()]];
  const say = (/** @type {string} */ text) =>
    root.replaceChildren(
      element(
        'main',
        'panel',
        element('h1', '', 'Amerikaner'),
        element('p', { role: 'status' }, text),
        element('a', { href: './' }, words.goBack),
      ),
    );
  say(words.working);
  try {
    /** @type {ReportData} */
    const data = await ask(gamePath(game, `/report?lang=${lang}`), { token, patience });
    const explain = (/** @type {number} */ revision) =>
      ask(gamePath(game, `/report/reason?revision=${revision}`), { token, patience });
    root.replaceChildren();
    show(root, data, { share: sent, tools, explain });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    say(error.code === 'forbidden' ? words.notYet : words.needsLink);
  }
}

// So that a refusal of Share, Save or a bot's reasons is never silent.
addEventListener('unhandledrejection', (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  const told = element('p', { class: 'alert', role: 'alert' }, event.reason.messages?.[language()]);
  (document.querySelector('dialog .stack') ?? document.querySelector('main'))?.prepend(told);
});
start();
