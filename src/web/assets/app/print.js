// The players' links, a round's blank sheets and the results, laid out for a printer.
import { element } from '../shared/dom.js';
import { standingsTable } from '../shared/standings.js';
import { Refusal, ask, tournamentPath } from './api.js';
import { button, linkTo, redraw, row } from './controls.js';
import { playerLink } from './desk-players.js';
import { invitations } from './qr.js';
import { shell } from './shell.js';
/** @import { Links, Screen } from './types.d.ts' */

/**
 * The server writes the sheets, as it does for the command. Only this kind of request can read HTML under the page's policy.
 * @param {Screen} screen
 * @param {string} name
 * @returns {Promise<Element[]>}
 */
function blankSheets({ lang, director }, name) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('GET', tournamentPath(name, `/sheets?lang=${lang}`));
    request.setRequestHeader('authorization', `Bearer ${director}`);
    request.responseType = 'document';
    request.addEventListener('loadend', () => {
      if (request.status === 200) resolve([...request.response.querySelectorAll('.blank')]);
      else reject(new Refusal({ code: 'refused' }));
    });
    request.send();
  });
}

/**
 * @param {Screen} screen
 * @param {string} name
 */
async function links(screen, name) {
  /** @type {Links} */
  const { players } = await ask(tournamentPath(name, '/links'), { token: screen.director, signal: screen.signal });
  return invitations(
    screen,
    players.toSorted((a, b) => a.label.localeCompare(b.label, 'nb')).map((player) => playerLink(name, player)),
  );
}

/**
 * @param {Screen} screen
 * @param {string} name
 */
async function results({ words, director: token, signal }, name) {
  const { standings } = await ask(tournamentPath(name, '/standings'), { token, signal });
  return [element('h2', '', `${words.standings}: ${name}`), standingsTable(standings, words)];
}

/** @param {Screen} screen */
export const showPrint = async (screen) => {
  const [{ words, params }, name] = [screen, screen.params.get('print') ?? ''];
  const kinds = /** @type {const} */ ([
    ['links', words.printLinks, links],
    ['sheets', words.printSheets, blankSheets],
    ['results', words.toPrint, results],
  ]);
  const [, title, draw] = kinds.find(([what]) => what === params.get('what')) ?? kinds[0];
  const main = shell(screen, title, 'printed');
  const tools = row(
    button('print', words.print, () => print(), 'primary'),
    linkTo({ desk: name }, words.toTournament),
  );
  tools.classList.add('screen-only');
  redraw(main, tools, ...(await draw(screen, name)));
};
