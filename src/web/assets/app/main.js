// The start of the server's pages: the address's fragment says which screen to show.
import { element } from '../shared/dom.js';
import { showAccess, showDoor, showWelcome } from './access.js';
import { Refusal } from './api.js';
import { showArchive } from './archive.js';
import { address, panel } from './controls.js';
import { showDesk } from './desk.js';
import { explain, showDialog } from './dialog.js';
import { showHome, showNewTournament } from './home.js';
import { showLobby } from './lobby.js';
import { showInvitations, showNewGame } from './new-game.js';
import { showPeople } from './people.js';
import { showPlayer } from './player.js';
import { showPrint } from './print.js';
import { showProjector } from './projector.js';
import { keepSeat, seatIn } from './seats.js';
import { isClient, server } from './server.js';
import { shell } from './shell.js';
import { keep, kept, language } from './storage.js';
import { showTable } from './table.js';
import { APP_WORDS } from './words.js';
/** @import { Screen } from './types.d.ts' */

/** @typedef {Record<string, (screen: Screen) => unknown>} Screens The first whose key the address has is shown. */

/** @type {Screens} */
const BY_LINK = { game: showTable, table: showLobby, player: showPlayer, projector: showProjector };
/** @type {Screens} */
const FOR_DIRECTOR = {
  access: showAccess,
  new: showNewGame,
  invite: showInvitations,
  tournament: showNewTournament,
  desk: showDesk,
  print: showPrint,
  archive: showArchive,
  people: showPeople,
};

const root = /** @type {HTMLElement} */ (document.getElementById('app'));
let leaving = new AbortController();
/** @type {Screen} */
let current;

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const [params, lang] = [new URLSearchParams(location.hash.slice(1)), language()];
  const [own, screen] = [
    leaving,
    { root, lang, params, words: APP_WORDS[lang], director: kept('token', ''), signal: leaving.signal },
  ];
  current = screen;
  document.documentElement.lang = screen.words.locale;
  const find = (/** @type {Screens} */ screens) => Object.entries(screens).find(([key]) => params.has(key))?.[1];
  try {
    const isArriving = !isClient && (params.has('code') || params.has('operator') || kept('operator', ''));
    const atDesk = screen.director ? (find(FOR_DIRECTOR) ?? showHome) : showDoor;
    await ((server ? find(BY_LINK) : null) ?? (isArriving ? showWelcome : atDesk))(screen);
  } catch (error) {
    if (screen.signal.aborted) return;
    own.abort();
    const [player, pass] = [params.get('player'), params.get('pass')];
    // A substitute has her seat. Her own page says so, and leads back when she has it again.
    if (error instanceof Refusal && error.code === 'unauthorized' && player !== null && pass !== null) {
      location.replace(address({ player, token: pass }));
      return;
    }
    const isDirectorRefused =
      error instanceof Refusal && error.code === 'unauthorized' && !params.has('token') && !params.has('link');
    if (
      error instanceof Refusal &&
      error.code === 'unauthorized' &&
      seatIn(params.get('game') ?? '')?.token === params.get('token')
    )
      keepSeat(params.get('game') ?? '', null);
    if (isDirectorRefused) keep('token', null);
    if (isDirectorRefused) showDoor({ ...screen, director: '' });
    else shell(screen, 'Amerikaner').append(panel(null, element('p', { role: 'alert' }, explain(error, screen.words))));
  }
}

// So no button needs to handle a refusal of its own.
addEventListener('unhandledrejection', (event) => {
  const isRefusal = event.reason instanceof Refusal;
  if (isRefusal || event.reason?.name === 'AbortError') event.preventDefault();
  if (isRefusal)
    showDialog(current, current.words.notDone, element('p', { role: 'alert' }, explain(event.reason, current.words)));
  else if (event.reason?.name !== 'AbortError')
    showDialog(current, current.words.notDone, element('p', { role: 'alert' }, current.words.pageFailed));
});
addEventListener('hashchange', show);
show();
