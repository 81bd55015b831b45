// The start of the server's pages: the address's fragment says which screen to show.
import { element } from '../shared/dom.js';
import { Refusal } from './api.js';
import { showArchive } from './archive.js';
import { panel } from './controls.js';
import { showDesk } from './desk.js';
import { explain, showDialog } from './dialog.js';
import { showDoor, showHome, showNewTournament } from './home.js';
import { showInvitations, showNewGame } from './new-game.js';
import { showPlayer } from './player.js';
import { showPrint } from './print.js';
import { showProjector } from './projector.js';
import { shell } from './shell.js';
import { keep, kept, language } from './storage.js';
import { showTable } from './table.js';
import { APP_WORDS } from './words.js';
/** @import { Screen } from './types.d.ts' */

/** @typedef {Record<string, (screen: Screen) => unknown>} Screens The first whose key the address has is shown. */

/** @type {Screens} */
const BY_LINK = { game: showTable, player: showPlayer, projector: showProjector };
/** @type {Screens} */
const FOR_OPERATOR = {
  new: showNewGame,
  invite: showInvitations,
  tournament: showNewTournament,
  desk: showDesk,
  print: showPrint,
  archive: showArchive,
};

const root = /** @type {HTMLElement} */ (document.getElementById('app'));
let leaving = new AbortController();
/** @type {Screen} */
let current;

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const [params, lang] = [new URLSearchParams(location.hash.slice(1)), language()];
  if (params.has('operator')) {
    // The desk is often on a screen that others see.
    keep('operator', params.get('operator'));
    history.replaceState(null, '', location.pathname);
  }
  const [own, screen] = [
    leaving,
    { root, lang, params, words: APP_WORDS[lang], operator: kept('operator', ''), signal: leaving.signal },
  ];
  current = screen;
  document.documentElement.lang = screen.words.locale;
  const find = (/** @type {Screens} */ screens) => Object.entries(screens).find(([key]) => params.has(key))?.[1];
  try {
    await (find(BY_LINK) ?? (screen.operator ? (find(FOR_OPERATOR) ?? showHome) : showDoor))(screen);
  } catch (error) {
    if (screen.signal.aborted) return;
    own.abort();
    const isOperatorRefused = error instanceof Refusal && error.code === 'unauthorized' && !params.has('token');
    if (isOperatorRefused) keep('operator', null);
    if (isOperatorRefused) showDoor({ ...screen, operator: '' });
    else shell(screen, 'Amerikaner').append(panel(null, element('p', { role: 'alert' }, explain(error, screen.words))));
  }
}

// So no button needs to handle a refusal of its own.
addEventListener('unhandledrejection', (event) => {
  const isRefusal = event.reason instanceof Refusal;
  if (isRefusal || event.reason?.name === 'AbortError') event.preventDefault();
  if (isRefusal)
    showDialog(current, current.words.notDone, element('p', { role: 'alert' }, explain(event.reason, current.words)));
});
addEventListener('hashchange', show);
show();
