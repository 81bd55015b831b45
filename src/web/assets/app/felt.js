// The cloth of a live table, whose cards come from their seats and are swept to the winner.
import { cardFace, cardSign } from '../shared/cards.js';
import { element } from '../shared/dom.js';
import { drawTable } from '../shared/table.js';
import { redraw } from './controls.js';
import { playingCard } from './deck.js';
import { fly, sweep } from './motion.js';
/** @import { Card } from '../shared/types.d.ts' */
/** @import { Feed, Words } from './types.d.ts' */

/**
 * @param {Words} words
 * @param {(sign: string) => DOMRect | undefined} boxInHand where a card of one's own lies
 */
export function liveFelt(words, boxInHand = () => undefined) {
  const node = element('div', { class: 'cloth', tabindex: 0 });
  /**
   * A card keeps its node while it lies there, so that drawing the table again does not cut its flight short.
   * @type {Map<string, HTMLElement>}
   */
  let lying = new Map();
  let [drawnFrom, swept] = ['', ''];
  const seatBox = (/** @type {number} */ seat) => node.querySelector(`[data-seat="${seat}"]`)?.getBoundingClientRect();

  /** @param {Feed} feed */
  function show({ frame: { view }, scene: { names, now, adjustments, bots, outOfTouch, seat: own }, isBehind }) {
    const acting = now.status === 'running' || isBehind ? view.iTur : null;
    const silent = outOfTouch.map((isSilent) => isSilent && now.status === 'running');
    const data = JSON.stringify([view, names, adjustments, bots, silent, acting]);
    if (data === drawnFrom) return;
    const [before, isFirst] = [lying, drawnFrom === ''];
    [drawnFrom, lying] = [data, new Map()];
    const face = (/** @type {Card} */ card, /** @type {string} */ look, /** @type {string} */ remark) => {
      const made = playingCard(card, words, look, remark);
      const kept = before.get(cardSign(card)) ?? made;
      for (const name of ['class', 'aria-label']) kept.setAttribute(name, made.getAttribute(name) ?? '');
      lying.set(cardSign(card), kept);
      return kept;
    };
    const badges = names.map((_, seat) =>
      silent[seat]
        ? element('span', 'silent', words.notConnected)
        : bots[seat] && element('span', 'robot', words.botTag),
    );
    const trick = view.bord.length === 0 ? view.forrigeStikk : null;
    const last = (trick?.kort ?? view.bord).at(-1);
    const sign = last ? cardSign(last.kort) : '';
    const fromHand = last?.spiller === own && !before.has(sign) ? boxInHand(sign) : undefined;
    redraw(node, drawTable(view, words, { names, adjustments, acting, face, badges }));
    const trickId = `${view.rundeNr} ${view.stikkSpilt}`;
    if (trick && view.fase === 'SPILL' && swept !== trickId) {
      swept = trickId;
      // A card that is still on its way would be measured where it is now.
      lying.forEach((card) => card.getAnimations().forEach((flight) => flight.finish()));
      sweep([...lying.values()], seatBox(trick.vinner));
    }
    const newest = lying.get(sign);
    if (last && newest && !before.has(sign) && !isFirst)
      fly(newest, fromHand?.width ? fromHand : seatBox(last.spiller));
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
