// The report's viewer: what the reader looks at, and the address that links to it.
import { element, fill } from '../shared/dom.js';
import { menu } from '../shared/menu.js';
import { addressOf, readAddress, viewers } from './address.js';
import { unpack } from './frames.js';
import { playScreen } from './play.js';
import { linkTo, markCurrent, sightOf } from './sight.js';
import { drawSummary } from './summary.js';
/** @import { Host, Place, ReportData, Viewer } from './types.d.ts' */

/** Safari refuses to change the address many times a second, as a held key would. */
const ADDRESS_DELAY_MILLIS = 120;

/**
 * Shows a report in an element. It takes over the address's fragment, the title and the arrow keys.
 * @param {HTMLElement} root
 * @param {ReportData} data
 * @param {Host | undefined} host
 * @returns {() => void} removes it again
 */
export function show(root, data, host = undefined) {
  const game = { data, frames: unpack(data), host };
  let { place, ...warnings } = readAddress(game, location.hash);
  let sight = sightOf(game, place);
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let addressTimer;
  let knownAddress = location.hash;
  /** Where the reader left the summary. */
  let left = { scroll: 0, focus: /** @type {Element | null} */ (null) };

  const viewerName = (/** @type {Viewer} */ viewer) => {
    if (typeof viewer !== 'number') return viewer === 'all' ? sight.words.allHands : sight.words.noHands;
    return `${sight.words.seenBy} ${sight.names(game.frames.at(place.index ?? -1)?.lineup ?? 0)[viewer]}`;
  };
  const seats = menu('viewer', () =>
    viewers(game).map((viewer) =>
      markCurrent(
        linkTo({ ...sight, viewer }, place.index, element('bdi', '', viewerName(viewer))),
        viewer === place.viewer,
      ),
    ),
  );
  const [rules, alerts] = [element('p', 'quiet'), element('div', { id: 'alerts', role: 'status' })];
  const language = element('button', { id: 'language', type: 'button' });
  const tools = element('nav', { id: 'tools' });
  const summary = element('div', { id: 'summary' });
  const play = playScreen(sight, (index) => move({ index }));
  root.classList.add('report');
  root.replaceChildren(
    element('header', '', element('div', 'title', element('h1', '', data.id), rules), seats.node, language),
    element('main', '', tools, alerts, summary, play.node),
  );

  function drawSight() {
    sight = sightOf(game, place);
    root.lang = document.documentElement.lang = place.lang;
    document.title = `${data.id} · Amerikaner`;
    fill(rules, sight.say(data.rules));
    fill(language, sight.words.otherLanguage);
    language.lang = place.lang === 'en' ? 'no' : 'en';
    fill(tools, ...(host?.tools(sight) ?? []));
    fill(summary, ...drawSummary(sight));
    play.setSight(sight);
  }

  function drawPlace() {
    const { words } = sight;
    [summary.hidden, play.node.hidden] = [place.index !== null, place.index === null];
    if (place.index !== null) play.draw(place.index);
    if (place.index !== null) askForReasons(place.index);
    seats.close();
    fill(seats.label, element('bdi', '', viewerName(place.viewer)));
    fill(
      alerts,
      warnings.noSuchPlace && element('p', 'alert', words.noSuchPlace),
      warnings.noSuchSeat && element('p', 'alert', words.noSuchSeat),
    );
  }

  /** @type {Set<number>} */
  const asked = new Set();

  /**
   * A server works out a bot's figures when the reader has stopped at its move.
   * @param {number} index
   */
  async function askForReasons(index) {
    const frame = game.frames[index];
    const revision = frame.reasons?.later;
    if (!host || revision === undefined) return;
    await new Promise((resolve) => setTimeout(resolve, ADDRESS_DELAY_MILLIS));
    if (place.index !== index || asked.has(revision)) return;
    asked.add(revision);
    const { reasons, texts } = await host.explain(revision);
    const first = data.texts.push(...texts) - texts.length;
    frame.reasons = { ...reasons, bot: first + reasons.bot, text: reasons.text.map((id) => first + id) };
    if (place.index === index) play.draw(index);
  }

  /** @param {Place} next */
  function enter(next) {
    const last = place;
    const changesScreen = (last.index === null) !== (next.index === null);
    if (changesScreen && last.index === null) left = { scroll: scrollY, focus: document.activeElement };
    place = next;
    if (last.viewer !== next.viewer || last.lang !== next.lang) drawSight();
    drawPlace();
    if (!changesScreen) return;
    const inSummary = summary.contains(left.focus) ? left.focus : summary.querySelector('h2');
    const target = next.index === null ? inSummary : play.caption;
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
    scrollTo(0, next.index === null ? left.scroll : 0);
  }

  function writeAddress() {
    // A link may have been followed, with its event still on the way. It can be to another seat.
    if (addressTimer !== undefined && location.hash === knownAddress)
      history.replaceState(null, '', addressOf(game, place));
    knownAddress = location.hash;
    clearTimeout(addressTimer);
    addressTimer = undefined;
  }

  /**
   * A change that the browser's history need not remember.
   * @param {Partial<Place>} change
   */
  function move(change) {
    warnings.noSuchPlace = false;
    enter({ ...place, ...change });
    clearTimeout(addressTimer);
    addressTimer = setTimeout(writeAddress, ADDRESS_DELAY_MILLIS);
  }

  function followAddress() {
    clearTimeout(addressTimer);
    addressTimer = undefined;
    knownAddress = location.hash;
    const { place: next, noSuchPlace, noSuchSeat } = readAddress(game, location.hash);
    warnings = { noSuchPlace, noSuchSeat: noSuchSeat || (warnings.noSuchSeat && next.viewer === 'none') };
    const isJump = place.index !== null && next.index !== null && place.index !== next.index;
    enter(next);
    // A link far down a phone's page changes the table, which must then come into sight.
    if (isJump) play.caption.scrollIntoView({ block: 'nearest' });
  }

  const listening = new AbortController();
  const { signal } = listening;
  language.addEventListener('click', () => move({ lang: place.lang === 'en' ? 'no' : 'en' }));
  // A link to the address that is still on show would do nothing.
  root.addEventListener('click', ({ target }) => target instanceof Element && target.closest('a') && writeAddress(), {
    signal,
  });
  addEventListener('keydown', (event) => place.index !== null && play.onKey(event), { signal });
  addEventListener('hashchange', followAddress, { signal });
  drawSight();
  drawPlace();
  return () => {
    listening.abort();
    clearTimeout(addressTimer);
    root.replaceChildren();
  };
}
