// Stepping: the bar of buttons, the keys and swipes.
import { element } from '../shared/dom.js';
/** @import { Frame, Sight } from './types.d.ts' */

const SWIPE_PIXELS = 40;

/**
 * @param {Frame[]} frames
 * @param {HTMLElement} surface what can be swiped
 * @param {(index: number) => void} goTo
 */
export function controls(frames, surface, goTo) {
  const slider = element('input', { id: 'slider', type: 'range', min: 0, max: frames.length - 1 });
  const go = (/** @type {number} */ index) => goTo(Math.min(Math.max(index, 0), frames.length - 1));
  const step = (/** @type {number} */ direction) => go(slider.valueAsNumber + direction);
  /** Goes to the nearest start of a round in that direction, or to the game's end. */
  const stepRound = (/** @type {number} */ direction) => {
    let index = slider.valueAsNumber + direction;
    while (frames[index] && frames[index - 1]?.round === frames[index].round) index += direction;
    go(index);
  };
  const button = (/** @type {string} */ id, /** @type {string} */ sign, /** @type {() => void} */ act) => {
    const made = element('button', { id, type: 'button', class: !id.endsWith('round') && 'primary' }, sign);
    made.addEventListener('click', act);
    return made;
  };
  const node = element(
    'nav',
    'steps',
    button('previous-round', '«', () => stepRound(-1)),
    button('previous', '‹', () => step(-1)),
    slider,
    button('next', '›', () => step(1)),
    button('next-round', '»', () => stepRound(1)),
  );
  slider.addEventListener('input', () => go(slider.valueAsNumber));

  let start = { clientX: 0, clientY: 0 };
  surface.addEventListener('pointerdown', (event) => {
    start = event;
  });
  surface.addEventListener('pointerup', (event) => {
    const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
    if (Math.abs(across) > Math.max(SWIPE_PIXELS, Math.abs(down))) step(-Math.sign(across));
  });

  return {
    node,
    /** @param {KeyboardEvent} event */
    onKey(event) {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      const direction = Number(event.key === 'ArrowRight') - Number(event.key === 'ArrowLeft');
      if (direction) (event.shiftKey ? stepRound : step)(direction);
      else if (event.key === 'Home' || event.key === 'End') go(event.key === 'Home' ? 0 : Infinity);
      else return;
      event.preventDefault();
    },
    /** @param {Sight} sight */
    relabel({ words }) {
      node.ariaLabel = words.controls.all;
      for (const child of node.querySelectorAll('button, input')) {
        child.ariaLabel = words.controls[/** @type {keyof typeof words.controls} */ (child.id)];
        child.setAttribute('title', child.ariaLabel);
      }
    },
    /**
     * @param {number} index
     * @param {string} spoken
     */
    showPlace(index, spoken) {
      slider.value = String(index);
      slider.ariaValueText = spoken;
    },
  };
}
