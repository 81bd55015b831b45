// Buttons, fields and panels.
import { element, fill } from '../shared/dom.js';
/** @import { Child } from '../shared/types.d.ts' */

/**
 * @param {string} key tells it from the others, so that it keeps the focus when it is drawn again
 * @param {Child | Child[]} label
 * @param {(event: MouseEvent) => unknown} press
 * @param {string} look
 */
export function button(key, label, press, look = '') {
  const made = element('button', { type: 'button', class: look || false, 'data-key': key }, ...[label].flat());
  made.addEventListener('click', press);
  return made;
}

/**
 * A button that is on or off.
 * @param {string} key
 * @param {Child} label
 * @param {boolean} isOn
 * @param {(event: MouseEvent) => unknown} press
 */
export function choice(key, label, isOn, press, look = '') {
  const made = button(key, label, press, `choice ${look}`);
  made.setAttribute('aria-pressed', String(isOn));
  return made;
}

/**
 * Buttons that the arrow keys move among.
 * @param {string} label
 * @param {HTMLButtonElement[]} buttons
 */
export function group(label, buttons, look = 'row') {
  const made = element('div', { class: look, role: 'group', 'aria-label': label }, ...buttons);
  made.addEventListener('keydown', ({ key, target }) => {
    const step = Number(key === 'ArrowRight') - Number(key === 'ArrowLeft');
    if (step) buttons.at((buttons.findIndex((one) => one === target) + step) % buttons.length)?.focus();
  });
  return made;
}

/** An address of this page. Its secrets stay in the fragment, which no request carries. */
export const address = (/** @type {Record<string, string>} */ params) => `#${new URLSearchParams(params)}`;

/**
 * @param {Record<string, string>} params
 * @param {Child} label
 */
export function linkTo(params, label, look = 'button') {
  const href = address(params);
  return element('a', { href, class: look || false, 'data-key': href }, label);
}

/**
 * @param {Child} title
 * @param {Child[]} children
 */
export const panel = (title, ...children) =>
  element('section', 'panel', title && element('h2', '', title), ...children);
export const row = (/** @type {Child[]} */ ...children) => element('div', 'row', ...children);

/**
 * @param {string} label
 * @param {string} name
 * @param {Record<string, string | number | false>} attributes
 */
export function field(label, name, attributes = {}) {
  const input = element('input', { name, autocomplete: 'off', 'data-key': name, ...attributes });
  return attributes.type === 'checkbox'
    ? element('label', 'tick', input, label)
    : element('label', 'field', label, input);
}

/**
 * @param {string} label
 * @param {string} name
 * @param {[string | number, string][]} options each one's value and label
 * @param {string | number} chosen
 */
export function picker(label, name, options, chosen) {
  const each = options.map(([value, text]) => element('option', { value, selected: value === chosen && '' }, text));
  return element('label', 'field', label, element('select', { name, 'data-key': name }, ...each));
}

/** @typedef {Record<string, string>} Values */

export const valuesOf = (/** @type {HTMLFormElement} */ made) =>
  /** @type {Values} */ (Object.fromEntries(new FormData(made)));

/**
 * A second tap while it is being sent does nothing.
 * @param {string} label
 * @param {(values: Values) => unknown} submit
 * @param {Child[]} children
 */
export function form(label, submit, ...children) {
  const made = element(
    'form',
    '',
    ...children,
    element('button', { class: 'primary', 'data-key': `submit ${label}` }, label),
  );
  let isBusy = false;
  made.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    try {
      await submit(valuesOf(made));
    } finally {
      isBusy = false;
    }
  });
  return made;
}

/**
 * Replaces what an element holds, and keeps the focus on the control that had it.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function redraw(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement?.getAttribute('data-key');
  fill(parent, ...children);
  const same = [...parent.querySelectorAll('[data-key]')].find((node) => node.getAttribute('data-key') === key);
  if (same instanceof HTMLElement) same.focus({ preventScroll: true });
}

/** @type {WeakMap<HTMLElement, string>} */
const drawnFrom = new WeakMap();

/**
 * Draws a part again only if its data has changed, so that nothing moves under a finger, or loses what is being typed.
 * @param {HTMLElement} parent
 * @param {unknown} data
 * @param {() => Child[]} draw
 */
export function update(parent, data, draw) {
  const text = JSON.stringify(data);
  if (drawnFrom.get(parent) !== text) redraw(parent, ...draw());
  drawnFrom.set(parent, text);
}

/**
 * Minutes and seconds until a time of this device's. It counts down for as long as it is on the page.
 * @param {string} label
 * @param {number} end
 */
export function countdown(label, end) {
  const made = element('span', { class: 'countdown', role: 'timer', 'aria-label': label });
  const tick = () => {
    const left = Math.max(0, Math.ceil((end - Date.now()) / 1000));
    made.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, '0')}`;
    made.classList.toggle('urgent', left <= 10);
    setTimeout(() => made.isConnected && tick(), 500);
  };
  tick();
  return made;
}
