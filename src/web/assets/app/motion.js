// How cards move. Nothing waits for it, and one who has asked for less motion gets none.
import { element } from '../shared/dom.js';

const FLIGHT_MS = 220;
/** How long a whole trick lies before it is swept. */
const TRICK_LIES_MS = 800;
const CONFETTI = 60;

const isStill = () => document.hidden || matchMedia('(prefers-reduced-motion: reduce)').matches;

/**
 * The transform that lays a node's middle on a box's.
 * @param {Element} node
 * @param {DOMRect} box
 */
function towards(node, box) {
  const own = node.getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2 - own.x - own.width / 2, box.y + box.height / 2 - own.y - own.height / 2];
  return `translate(${x}px, ${y}px)`;
}

/**
 * @param {Element} card
 * @param {DOMRect | undefined} from
 */
export function fly(card, from) {
  if (isStill() || !from) return;
  card.animate({ transform: [towards(card, from), 'none'] }, { duration: FLIGHT_MS, easing: 'ease-out' });
}

/**
 * @param {Element[]} cards
 * @param {DOMRect | undefined} to
 */
export function sweep(cards, to) {
  if (isStill() || !to) return;
  // A card that is still on its way would be measured where it is now.
  cards.forEach((card) => card.getAnimations().forEach((flight) => flight.finish()));
  const ends = cards.map((card) => `${towards(card, to)} scale(0.4)`);
  const timing = { delay: TRICK_LIES_MS, duration: 320, easing: 'ease-in' };
  cards.forEach((card, place) =>
    card.animate({ transform: ['none', ends[place]], opacity: [1, 1, 0] }, { ...timing, fill: 'forwards' }),
  );
}

/**
 * The start of a card's way from the hand. The table's own card takes over from wherever it has come.
 * @param {Element} card
 */
export function lift(card) {
  if (!isStill()) card.animate({ transform: ['translateY(-10px)', 'translateY(-30vh)'] }, FLIGHT_MS);
}

/** @param {Element[]} cards */
export function deal(cards) {
  if (isStill()) return;
  const start = { transform: 'translateY(-38vh) rotate(-25deg) scale(0.4)', opacity: 0, offset: 0 };
  cards.forEach((card, place) =>
    card.animate([start], { duration: FLIGHT_MS, delay: place * 25, easing: 'ease-out', fill: 'backwards' }),
  );
}

/** @param {HTMLElement} root */
export function celebrate(root) {
  if (isStill()) return;
  const pieces = Array.from({ length: CONFETTI }, (_, place) => element('i', `seat-${place % 6}`));
  const shower = element('div', { class: 'confetti', 'aria-hidden': 'true' }, ...pieces);
  root.append(shower);
  const falls = pieces.map((piece) => {
    const [x, drift] = [Math.random() * 100, Math.random() * 30 - 15];
    return piece.animate(
      { transform: [`translate(${x}vw, -5vh)`, `translate(${x + drift}vw, 105vh) rotate(${drift * 70}deg)`] },
      { duration: 1800 + Math.random() * 1400, delay: Math.random() * 900, easing: 'ease-in', fill: 'both' },
    ).finished;
  });
  Promise.allSettled(falls).then(() => shower.remove());
}
