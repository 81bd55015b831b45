// What a player must be told above her table, for as long as it holds.
import { withCards } from '../shared/cards.js';
import { element } from '../shared/dom.js';
import { ask, gamePath } from './api.js';
import { button } from './controls.js';
/** @import { Child } from '../shared/types.d.ts' */
/** @import { Feed, Words } from './types.d.ts' */

/**
 * @param {string} text
 * @param {Child[]} buttons
 */
const notice = (text, ...buttons) =>
  element('div', 'row alert', element('span', 'wide', ...withCards(text)), ...buttons);

/**
 * @param {Feed} feed
 * @param {Words} words
 * @returns {Child[]}
 */
export function notices({ game, token, scene, wish }, words) {
  const { seat, names, bots, wishing, missed, now } = scene;
  const post = (/** @type {string} */ route, body = {}) => ask(gamePath(game, route), { token, body });
  if (seat === null || now.status !== 'running') return [];
  const wishers = wishing.map((other) => names[other]).join(', ');
  return [
    bots[seat]
      ? notice(
          words.botHasSeat,
          button('return', words.comeBack, () => post('/return'), 'primary'),
        )
      : missed && notice(missed),
    now.clock?.paused &&
      !bots[seat] &&
      notice(
        words.paused,
        button('resume', words.resume, () => post('/resume')),
      ),
    wishing.length > 0 &&
      notice(
        wishing.includes(seat) ? words.awaitsStop : words.wantsToStop(wishers),
        !wishing.includes(seat) && button('agree', words.agreeToStop, () => wish('stop', { stop: true })),
        button('play-on', words.playOn, () => post('/stop', { stop: false })),
      ),
  ];
}
