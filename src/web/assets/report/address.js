// The address's fragment, which says what the reader looks at.
/** @import { Game, Place, Viewer } from './types.d.ts' */

const SHAPES = new Map([
  ['step', /^\d+$/],
  ['entry', /^\d+$/],
  ['seat', /^(\d|none)$/],
  ['share', /^[0-9a-f]+$/],
  ['lang', /^(en|no)$/],
]);

/**
 * Whose cards can be shown. The first is what a link without a seat means.
 * @param {Game} game
 * @returns {Viewer[]}
 */
export function viewers({ data: { seat, lineups } }) {
  const seats = [...lineups[0].keys()];
  return seat === null ? ['all', ...seats, 'none'] : [...seats.filter((it) => it === seat), 'none'];
}

/**
 * Any damage hides every hand, since the part that was lost may have named a seat.
 * @param {Game} game
 * @param {string} fragment
 */
export function readAddress(game, fragment) {
  const pairs = [...new URLSearchParams(fragment.slice(1))];
  const asked = new Map(pairs);
  const isWhole =
    asked.size === pairs.length &&
    !fragment.endsWith('&') &&
    pairs.every(([key, value]) => SHAPES.get(key)?.test(value));
  const viewer = viewers(game).find((it) => !asked.has('seat') || String(it) === asked.get('seat'));

  const key = asked.has('step') ? 'step' : 'entry';
  const found = game.frames.findLastIndex((frame) => key in frame && String(frame[key]) === asked.get(key));
  const lang = asked.get('lang');
  /** @type {Place} */
  const place = {
    index: found < 0 ? null : found,
    viewer: isWhole ? (viewer ?? 'none') : 'none',
    lang: lang === 'en' || lang === 'no' ? lang : game.data.lang,
  };
  return { place, noSuchPlace: asked.has(key) && found < 0, noSuchSeat: !isWhole || viewer === undefined };
}

/**
 * The seat comes first, so that a link which is cut short never loses that alone.
 * @param {Game} game
 * @param {Place} place
 */
export function addressOf(game, { index, viewer, lang }) {
  const frame = index === null ? undefined : game.frames[index];
  const moment = frame && (frame.step === undefined ? `entry=${frame.entry}` : `step=${frame.step}`);
  const parts = [
    game.host?.share && `share=${game.host.share}`,
    viewer !== 'all' && `seat=${viewer}`,
    moment,
    lang !== game.data.lang && `lang=${lang}`,
  ];
  return `#${parts.filter(Boolean).join('&')}`;
}
