// What the reader looks at, and the controls that change it.

const SWIPE_PIXELS = 40;
/** Safari refuses to change the address many times a second, as a held key would. */
const ADDRESS_DELAY_MILLIS = 120;

/** @type {GameData} */
const GAME = JSON.parse(byId('data').textContent ?? '');
const SLIDER = /** @type {HTMLInputElement} */ (byId('slider'));
const VIEWER = /** @type {HTMLSelectElement} */ (byId('viewer'));

/** @type {{ index: number, viewer: number | null, lang: Language, addressTimer?: number }} */
const state = { index: 0, viewer: null, lang: GAME.lang };

/** @returns {Sight} */
function currentSight() {
  const { index, viewer, lang } = state;
  return { game: GAME, frame: GAME.frames[index], viewer, lang, words: lang === 'no' ? NORWEGIAN : ENGLISH };
}

function drawFrame() {
  const sight = currentSight();
  drawCaption(sight);
  drawTable(sight);
  drawMove(sight);
  SLIDER.value = String(state.index);
  SLIDER.ariaValueText = byId('caption').firstChild?.textContent ?? '';
  GAME.lineups[sight.frame.lineup].forEach((name, seat) => {
    VIEWER.options[seat + 1].textContent = `${sight.words.seenBy} ${name[sight.lang]}`;
  });
}

function drawAll(linkIsBroken = false) {
  const sight = currentSight();
  const { words, lang } = sight;
  document.documentElement.lang = lang;
  document.title = `${GAME.id} · Amerikaner`;
  fill('game', GAME.id);
  fill('summary', `${GAME.rules[lang]} · ${words.status[GAME.status]}`);
  fill('language', words.otherLanguage);
  fill('help', words.help);
  for (const [id, label] of Object.entries(words.controls)) byId(id).title = byId(id).ariaLabel = label;
  VIEWER.ariaLabel = words.viewer;
  VIEWER.replaceChildren(new Option(words.allHands, ''), ...GAME.lineups[0].map((_, seat) => new Option('', String(seat))));
  VIEWER.value = String(state.viewer ?? '');
  drawAlerts(sight, linkIsBroken);
  drawCostly(sight);
  drawScore(sight);
  drawChecks(sight);
  drawNotices(sight);
  drawFrame();
}

function writeAddress() {
  const sight = currentSight();
  clearTimeout(state.addressTimer);
  state.addressTimer = setTimeout(() => history.replaceState(null, '', addressOf(sight, sight.frame)), ADDRESS_DELAY_MILLIS);
}

function readAddress() {
  clearTimeout(state.addressTimer);
  const asked = new URLSearchParams(location.hash.slice(1));
  const key = asked.has('step') ? 'step' : 'entry';
  const found = GAME.frames.findLastIndex((frame) => typeof frame[key] === 'number' && String(frame[key]) === asked.get(key));
  const seat = GAME.lineups[0].findIndex((_, it) => String(it) === asked.get('seat'));
  const lang = asked.get('lang');
  state.index = Math.max(found, 0);
  state.viewer = seat < 0 ? null : seat;
  state.lang = lang === 'en' || lang === 'no' ? lang : GAME.lang;
  drawAll(asked.has(key) && found < 0);
}

/** @param {number} index */
function goTo(index) {
  state.index = Math.min(Math.max(index, 0), GAME.frames.length - 1);
  drawFrame();
  writeAddress();
}

/**
 * Goes to the nearest start of a round in that direction, or to the game's end.
 * @param {1 | -1} direction
 */
function goToRound(direction) {
  const { frames } = GAME;
  let index = state.index + direction;
  while (frames[index] && frames[index - 1]?.table.round === frames[index].table.round) index += direction;
  goTo(index);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target === VIEWER) return;
  const direction = event.key === 'ArrowRight' ? 1 : event.key === 'ArrowLeft' ? -1 : 0;
  if (direction && event.shiftKey) goToRound(direction);
  else if (direction) goTo(state.index + direction);
  else if (event.key === 'Home') goTo(0);
  else if (event.key === 'End') goTo(Infinity);
  else return;
  event.preventDefault();
}

function listenForSwipes() {
  let start = { clientX: 0, clientY: 0 };
  byId('table').addEventListener('pointerdown', (event) => { start = event; });
  byId('table').addEventListener('pointerup', (event) => {
    const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
    if (Math.abs(across) > Math.max(SWIPE_PIXELS, Math.abs(down))) goTo(state.index - Math.sign(across));
  });
}

/** @param {Partial<typeof state>} change */
function choose(change) {
  Object.assign(state, change);
  drawAll();
  writeAddress();
}

SLIDER.max = String(GAME.frames.length - 1);
SLIDER.addEventListener('input', () => goTo(Number(SLIDER.value)));
VIEWER.addEventListener('change', () => choose({ viewer: VIEWER.value === '' ? null : Number(VIEWER.value) }));
byId('language').addEventListener('click', () => choose({ lang: state.lang === 'en' ? 'no' : 'en' }));
byId('previous').addEventListener('click', () => goTo(state.index - 1));
byId('next').addEventListener('click', () => goTo(state.index + 1));
byId('previous-round').addEventListener('click', () => goToRound(-1));
byId('next-round').addEventListener('click', () => goToRound(1));
addEventListener('keydown', onKey);
addEventListener('hashchange', readAddress);
// A link far down the page changes the table, which must then come into sight.
addEventListener('click', (event) => {
  if (event.target instanceof Element && event.target.closest('a')) byId('caption').scrollIntoView({ block: 'nearest' });
});
listenForSwipes();
readAddress();
