// The checker: every change to what is given is checked anew, and a game opens in the report's viewer.
import { show } from '../../src/web/assets/report/viewer.js';
import { element, fill } from '../../src/web/assets/shared/dom.js';
import { button, form } from './form.js';
import { drawOutcome } from './outcome.js';
import { ask, cancel } from './verifier.js';
import { CHECKER_WORDS } from './words.js';
/** @import { GameLine, Given, Outcome, Question } from './types.d.ts' */

const [home, gameScreen] = ['checker', 'game'].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
const [status, result] = [
  element('div', { id: 'status', role: 'status', hidden: '' }),
  element('div', { id: 'outcome', hidden: '' }),
];

/** @type {Given} */
const given = {
  lang: /^(nb|nn|no)\b/.test(navigator.language) ? 'no' : 'en',
  files: [],
  outsideValues: [],
  allBots: false,
};
const words = () => CHECKER_WORDS[given.lang];
/** @type {ReturnType<typeof form>} */
let inputs;
/** @type {(() => void) | undefined} */
let closeGame;

/**
 * Gives nothing if it failed, and then says why.
 * @param {Question} question
 */
async function work(question) {
  const bar = element('progress', { max: 1, 'aria-label': words().working });
  fill(status, element('p', '', words().working), bar);
  try {
    const answer = await ask(question, (share) => (bar.value = share));
    fill(status);
    return answer;
  } catch (error) {
    fill(status, element('p', 'alert wrong', `${words().failed} ${error instanceof Error ? error.message : error}`));
    return undefined;
  }
}

async function check() {
  // An old verdict must never stand beside new files.
  cancel();
  fill(result);
  fill(status);
  inputs.drawFiles();
  if (given.files.length === 0) return;
  /** @type {Outcome | undefined} */
  const outcome = await work({ ...given, call: 'check' });
  if (!outcome) return;
  inputs.drawFiles(outcome.files);
  const recomputeBots = () => {
    given.allBots = true;
    check();
  };
  fill(result, ...drawOutcome(outcome, words(), { open, recomputeBots: given.allBots ? undefined : recomputeBots }));
  if (!document.activeElement?.matches('textarea, select, input')) document.getElementById('judgement')?.focus();
}

/** @param {GameLine} line */
async function open({ file, id }) {
  const data = await work({ ...given, call: 'showGame', file, game: id });
  if (!data) return status.scrollIntoView();
  const [left, focused] = [scrollY, document.activeElement];
  history.replaceState('home', '');
  history.pushState(null, '', '#');
  const viewer = element('div');
  const leave = () => {
    history.pushState('home', '', '#');
    closeGame?.();
  };
  fill(gameScreen, element('nav', '', button(`← ${words().back}`, leave, { id: 'back' })), viewer);
  home.hidden = true;
  const hide = show(viewer, data);
  scrollTo(0, 0);
  closeGame = () => {
    closeGame = undefined;
    hide();
    fill(gameScreen);
    home.hidden = false;
    nameThePage();
    if (focused instanceof HTMLElement) focused.focus();
    scrollTo(0, left);
  };
}

function nameThePage() {
  document.documentElement.lang = given.lang;
  document.title = words().title;
}

function draw() {
  const switchLanguage = () => {
    given.lang = given.lang === 'en' ? 'no' : 'en';
    draw();
    document.getElementById('switch')?.focus();
  };
  nameThePage();
  inputs = form(given, words(), check);
  fill(
    home,
    element(
      'header',
      '',
      element('h1', '', words().title),
      button(words().otherLanguage, switchLanguage, { id: 'switch', lang: given.lang === 'en' ? 'no' : 'en' }),
    ),
    element(
      'main',
      '',
      element('p', '', words().offline),
      inputs.node,
      status,
      result,
      element('p', 'quiet', words().ownCopy),
    ),
  );
  check();
}

addEventListener('popstate', ({ state }) => state === 'home' && closeGame?.());
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', (event) => {
  event.preventDefault();
  closeGame?.();
  inputs.add([...(event.dataTransfer?.files ?? [])]);
});
draw();
