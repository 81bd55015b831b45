// A button that opens a list of links. Unlike a select element, it leaves the arrow keys to the page.
import { element } from './dom.js';

/**
 * @param {string} id
 * @param {() => HTMLAnchorElement[]} links asked for each time that it opens
 */
export function menu(id, links) {
  const [label, list] = [element('summary', { id }), element('div', 'choices')];
  const node = element('details', 'menu', label, list);
  const close = () => {
    if (list.contains(document.activeElement)) label.focus({ preventScroll: true });
    node.open = false;
  };
  const outside = (/** @type {Event} */ { target }) => {
    if (!(target instanceof Node && node.contains(target))) node.open = false;
  };
  label.addEventListener('click', () => list.replaceChildren(...links()));
  list.addEventListener('click', close);
  node.addEventListener('keydown', ({ key }) => key === 'Escape' && close());
  node.addEventListener('toggle', () => {
    for (const kind of ['pointerdown', 'focusin']) {
      if (node.open) document.addEventListener(kind, outside);
      else document.removeEventListener(kind, outside);
    }
    if (node.open) list.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
  });
  return { node, label, close };
}
