// The cloth of a live table, whose cards come from their seats and are swept to the winner.
import { cardFace, cardSign } from '../shared/cards.js';
import { element } from '../shared/dom.js';
import { drawTable } from '../shared/table.js';
import { playingCard } from './deck.js';
import { fly, sweep } from './motion.js';
/** @import { Feed, Words } from './types.d.ts' */

/**
 * Makes a node like another by changing as little as it can. That is quick to lay out, and a card that stays goes on flying.
 * @param {Node} old
 * @param {Node} wanted
 */
function patch(old, wanted) {
  if (old.isEqualNode(wanted)) return;
  const isSame =
    old instanceof HTMLElement &&
    wanted instanceof HTMLElement &&
    old.tagName === wanted.tagName &&
    old.dataset.card === wanted.dataset.card;
  if (!isSame) return void old.parentNode?.replaceChild(wanted, old);
  for (const name of new Set([...old.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
  const [olds, wanteds] = [[...old.childNodes], [...wanted.childNodes]];
  olds.forEach((child, place) => (wanteds[place] ? patch(child, wanteds[place]) : child.remove()));
  old.append(...wanteds.slice(olds.length));
}

/**
 * @param {Words} words
 * @param {(sign: string) => DOMRect | undefined} boxInHand where a card of one's own lies
 */
export function liveFelt(words, boxInHand = () => undefined) {
  const node = element('div', { class: 'cloth', tabindex: 0 });
  let [drawnFrom, swept] = ['', ''];
  const lying = () => [...node.querySelectorAll('.centre > .card')];
  const seatBox = (/** @type {number} */ seat) => node.querySelector(`[data-seat="${seat}"]`)?.getBoundingClientRect();

  /** @param {Feed} feed */
  function show({ frame: { view }, scene: { names, now, adjustments, bots, outOfTouch, seat: own }, isBehind }) {
    const acting = now.status === 'running' || isBehind ? view.iTur : null;
    const silent = outOfTouch.map((isSilent) => isSilent && now.status === 'running');
    const data = JSON.stringify([view, names, adjustments, bots, silent, acting]);
    if (data === drawnFrom) return;
    const [before, isFirst] = [lying(), drawnFrom === ''];
    drawnFrom = data;
    const badges = names.map((_, seat) =>
      silent[seat]
        ? element('span', 'silent', words.notConnected)
        : bots[seat] && element('span', 'robot', words.botTag),
    );
    const trick = view.bord.length === 0 ? view.forrigeStikk : null;
    const [last, trickId] = [(trick?.kort ?? view.bord).at(-1), `${view.rundeNr} ${view.stikkSpilt}`];
    // Measured before anything changes, so that the page is laid out once.
    const from = last && ((last.spiller === own && boxInHand(cardSign(last.kort))) || seatBox(last.spiller));
    const table = drawTable(view, words, { names, adjustments, acting, face: playingCard, badges });
    if (node.firstChild) patch(node.firstChild, table);
    else node.append(table);
    const [cards, isSwept] = [lying(), trick !== null && view.fase === 'SPILL' && swept !== trickId];
    if (isSwept) swept = trickId;
    const newest = cards.find((card) => card === cards.at(-1) && !before.includes(card));
    if (!isSwept && !(newest && !isFirst)) return;
    // By then the rest of the page is drawn too.
    requestAnimationFrame(() => {
      if (isSwept && trick) sweep(cards, seatBox(trick.vinner));
      if (newest && !isFirst) fly(newest, from || undefined);
    });
  }

  return { node, show };
}

/**
 * @param {Feed} feed
 * @param {Words} words
 */
export function lastTrick({ frame: { view }, scene: { names } }, words) {
  const trick = view.fase === 'SPILL' && view.forrigeStikk;
  return trick
    ? [
        element('span', 'unseen', words.lastTrick),
        ...trick.kort.map(({ spiller, kort }) =>
          cardFace(kort, words, spiller === trick.vinner ? 'winner' : '', names[spiller]),
        ),
      ]
    : [];
}
