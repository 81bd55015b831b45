// The players' links and a round's blank sheets, laid out for a printer.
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

/** @param {Screen} screen */
export const showPrint = async (screen) => {
  const { words, params, director: token, signal } = screen;
  const [name, isSheets] = [params.get('print') ?? '', params.get('what') === 'sheets'];
  const main = shell(screen, isSheets ? words.printSheets : words.printLinks, 'printed');
  /** @type {Links} */
  const { players } = await ask(tournamentPath(name, '/links'), { token, signal });
  const guests = players
    .toSorted((a, b) => a.name.localeCompare(b.name, 'nb'))
    .map((player) => playerLink(name, player));
  const tools = row(
    button('print', words.print, () => print(), 'primary'),
    linkTo({ desk: name }, words.toTournament),
  );
  tools.classList.add('screen-only');
  redraw(main, tools, ...(await (isSheets ? blankSheets(screen, name) : invitations(screen, guests))));
};
