// The games that this browser sits in.
import { element } from '../shared/dom.js';
import { linkTo, panel, row } from './controls.js';
import { keep, kept } from './storage.js';
/** @import { Screen } from './types.d.ts' */

/** @typedef {{ token: string, names: string[], time: number, isWaiting?: boolean, invitation?: string }} OwnSeat */

const MOST_SEATS = 50;

/** The newest first. */
const ownSeats = () => kept('seats', /** @type {[string, OwnSeat][]} */ ([]));

export const seatIn = (/** @type {string} */ game) => ownSeats().find(([id]) => id === game)?.[1];

/**
 * @param {string} game
 * @param {Omit<OwnSeat, 'time'> | null} seat null forgets it
 */
export function keepSeat(game, seat) {
  const others = ownSeats().filter(([id]) => id !== game);
  keep('seats', (seat ? [[game, { ...seat, time: Date.now() }], ...others] : others).slice(0, MOST_SEATS));
}

/** @param {Screen} screen */
export function seatsPanel({ words, director }) {
  const line = (/** @type {[string, OwnSeat]} */ [game, { token, names, time, isWaiting }]) =>
    element(
      'li',
      '',
      row(
        element(
          'span',
          'wide',
          linkTo(isWaiting ? { table: game } : { game, token }, names.join(', '), ''),
          element(
            'small',
            'quiet block',
            isWaiting
              ? words.waitsForPlayers
              : new Date(time).toLocaleString(words.locale, { dateStyle: 'medium', timeStyle: 'short' }),
          ),
        ),
        (isWaiting || director) && linkTo(isWaiting ? { table: game } : { invite: game }, words.invite, 'button small'),
      ),
    );
  return ownSeats().length > 0 && panel(words.yourGames, element('ul', 'list', ...ownSeats().map(line)));
}
