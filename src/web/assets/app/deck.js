// Playing cards with pips and faces. They are drawn, so they look the same on every phone.
import { cardFace, cardSign } from '../shared/cards.js';
import { element, shape } from '../shared/dom.js';
/** @import { Card, Words } from '../shared/types.d.ts' */

const STEM = 'Q1.3 8.5 3.5 10h-7Q-1.3 8.5-1 4.7';
/** Each is 20 wide and high, around the origin. */
const OUTLINES = {
  S: `M0-10C4-5 9.5-2 9.5 2.5A4.6 4.6 0 0 1 1 4.7${STEM}A4.6 4.6 0 0 1-9.5 2.5C-9.5-2-4-5 0-10z`,
  H: 'M0 9.5C-4 4-9.8 0-9.8-4.4a5 5 0 0 1 9.8-1.4 5 5 0 0 1 9.8 1.4C9.8 0 4 4 0 9.5z',
  K: `M0-10a4.6 4.6 0 0 1 3.6 7.5A4.7 4.7 0 1 1 1 4.7${STEM}a4.7 4.7 0 1 1-2.6-7.2A4.6 4.6 0 0 1 0-10z`,
  R: 'M0-10Q3.5-4.5 8 0Q3.5 4.5 0 10Q-3.5 4.5-8 0Q-3.5-4.5 0-10z',
};
/** From 2 to 10, the heights of the pips that stand in pairs, and of those in the middle. */
const PIPS = [
  [[], [-38, 38]],
  [[], [-38, 0, 38]],
  [[-38, 38], []],
  [[-38, 38], [0]],
  [[-38, 0, 38], []],
  [[-38, 0, 38], [-19]],
  [
    [-38, 0, 38],
    [-19, 19],
  ],
  [[-42, -14, 14, 42], [0]],
  [
    [-42, -14, 14, 42],
    [-28, 28],
  ],
];
/** A jack's cap, a queen's diadem and a king's crown, and the hair below each. */
const COURTS = [
  ['M-13-37q2-12 15-11q10 0 12 11z M6-47q6-8 13-6q-3 7-11 9z', 'M-12-37h24v13h-24z'],
  ['M-11-37l-2-9l7 4l6-9l6 9l7-4l-2 9z', 'M-11-38q-7 14-5 26h32q2-12-5-26z'],
  ['M-12-37l-2-14l7 6l3.5-7l3.5 6l3.5-6l3.5 7l7-6l-2 14z', 'M-12-38q-3 14 3 20l9 9l9-9q6-6 3-20z'],
];

const INKED = { stroke: '#2a2320', 'stroke-width': 0.8, 'stroke-linejoin': 'round', 'stroke-linecap': 'round' };
const GOLD = '#f0b929';

const path = (/** @type {string} */ d, /** @type {string} */ fill) => shape('path', { d, fill, ...INKED });

/**
 * Those below the middle stand on their heads.
 * @param {Card} card
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
const pip = ({ farge }, x, y, size) =>
  shape('path', { d: OUTLINES[farge], transform: `translate(${x} ${y}) scale(${size} ${y > 0 ? -size : size})` });

/** @param {() => SVGElement[]} half */
const bothWays = (half) => [0, 180].map((turn) => shape('g', { transform: `rotate(${turn})` }, ...half()));

/** @param {Card} card */
function body(card) {
  if (card.verdi === 14) return [pip(card, 0, 0, 2.3)];
  if (card.verdi <= 10) {
    const [pairs, middle] = PIPS[card.verdi - 2];
    return [
      ...pairs.flatMap((y) => [-13, 13].map((x) => pip(card, x, y, 0.88))),
      ...middle.map((y) => pip(card, 0, y, 0.88)),
    ];
  }
  const [hat, hair] = COURTS[card.verdi - 11];
  return [
    shape('rect', { x: -21, y: -56, width: 42, height: 112, rx: 3, fill: '#fbefd0', ...INKED }),
    ...bothWays(() => [
      path('M-21 0v-8q2-9 15-10h12q13 1 15 10v8z', 'HR'.includes(card.farge) ? '#b3121a' : '#274b86'),
      path('M-8-18l8 18l8-18z', GOLD),
      path(hair, card.verdi === 13 ? '#e4e2dc' : '#9a5a23'),
      path('M-8-37h16v8a8 9.5 0 0 1-16 0z', '#f9d9b8'),
      path('M-4-31v1M4-31v1M-2.5-24.5q2.5 2 5 0', 'none'),
      path(hat, GOLD),
    ]),
  ];
}

/** @type {Map<string, HTMLImageElement>} */
const drawn = new Map();

/**
 * An image, since a page lays out a hand of drawings many times as slowly.
 * @param {Card} card
 */
function picture(card) {
  const [sign, isRed] = [cardSign(card), 'HR'.includes(card.farge)];
  const known = drawn.get(sign);
  if (known) return known;
  const rank = sign.slice(1);
  const width = rank.length > 1 ? 27 : rank !== 'J' && 20;
  const corner = () => [
    shape('text', { x: -34, y: -46, textLength: width, lengthAdjust: 'spacingAndGlyphs' }, rank),
    pip(card, -34, -29, 1.1),
  ];
  const look = {
    viewBox: '-50 -72.5 100 145',
    fill: isRed ? '#b3121a' : '#16181a',
    'font-family': 'Times New Roman, Times, serif',
    'font-size': 31,
    'font-weight': 700,
    'text-anchor': 'middle',
  };
  const text = new XMLSerializer().serializeToString(shape('svg', look, ...body(card), ...bothWays(corner)));
  const made = element('img', { src: `data:image/svg+xml,${encodeURIComponent(text)}`, alt: '', draggable: 'false' });
  drawn.set(sign, made);
  return made;
}

/** Draws the deck a card at a time, so that none has to be drawn when it is played. */
export function prepareDeck(next = 0) {
  picture({
    farge: /** @type {Card['farge']} */ ('SHKR'[next % 4]),
    verdi: /** @type {Card['verdi']} */ (2 + (next >> 2)),
  });
  if (next < 51) setTimeout(prepareDeck, 30, next + 1);
}

/**
 * As `cardFace`, for a card that is large enough.
 * @param {Card} card
 * @param {Words} words
 */
export function playingCard(card, words, look = '', remark = '') {
  const made = cardFace(card, words, `full ${look}`, remark);
  made.replaceChildren(picture(card).cloneNode());
  return made;
}
