// Buttons, fields and panels.
import { element, fill } from '../shared/dom.js';
/** @import { Child } from '../shared/types.d.ts' */

/** A finger that bounces taps twice within this time. */
export const BOUNCE_MS = 250;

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
    const all = [...made.querySelectorAll('button')];
    if (step) all.at((all.findIndex((one) => one === target) + step) % all.length)?.focus();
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
 * Gives a form's fields these values. A box that has none is unticked, as it was when they were read.
 * @param {HTMLFormElement} made
 * @param {Values} values
 */
export function restore(made, values) {
  for (const input of made.elements) {
    if (!(input instanceof HTMLInputElement || input instanceof HTMLSelectElement) || input.type === 'file') continue;
    if (input instanceof HTMLInputElement && /checkbox|radio/.test(input.type))
      input.checked = values[input.name] === input.value;
    else if (input.name in values) input.value = values[input.name];
  }
  return made;
}

const fieldsOf = (/** @type {HTMLFormElement} */ made) =>
  [...made.elements].map((one) => one.getAttribute('name')).join();

/**
 * What was typed before the language changed, by the fields of its form.
 * @type {Map<string, Values>}
 */
const drafts = new Map();

export function keepDrafts() {
  for (const made of document.forms) drafts.set(fieldsOf(made), valuesOf(made));
}

/**
 * What was typed in this form in the other language. It is given once.
 * @param {HTMLFormElement} made
 */
function takeDraft(made) {
  const draft = drafts.get(fieldsOf(made));
  drafts.delete(fieldsOf(made));
  return draft;
}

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
  // Later, so that it comes after whatever the screen fills in. The screen then hears of it.
  queueMicrotask(() => {
    const draft = takeDraft(made);
    if (draft) restore(made, draft).dispatchEvent(new Event('restored'));
  });
  // A browser cannot point at a wrong field that is folded away.
  made.addEventListener(
    'invalid',
    ({ target }) => /** @type {Element} */ (target).closest('details')?.setAttribute('open', ''),
    true,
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
