// What every page is built from. Strings only ever become text nodes and attributes' values.
/** @import { Child } from './types.d.ts' */

/** @typedef {string | Record<string, string | number | false>} Attributes A string is the classes. */

/** @param {Child[]} children */
function present(children) {
  return children.flatMap((child) => (child ? [child] : []));
}

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function furnish(made, attributes, children) {
  const all = typeof attributes === 'string' ? { class: attributes || false } : attributes;
  for (const [name, value] of Object.entries(all)) if (value !== false) made.setAttribute(name, String(value));
  made.append(...present(children));
  return made;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes = '', ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function shape(tag, attributes, ...children) {
  return furnish(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * Replaces what an element holds, and hides it if that is nothing.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...present(children));
  parent.hidden = !parent.hasChildNodes();
}

/** @param {(string | false | undefined)[]} names */
export function classes(...names) {
  return names.filter(Boolean).join(' ');
}

/**
 * A seat's name after its colour. A long one is cut, and one in Arabic cannot reorder its line.
 * @param {number} seat
 * @param {string} name
 */
export function nameTag(seat, name) {
  return element('span', { class: 'name', title: name }, element('i', `dot seat-${seat}`), element('bdi', '', name));
}
