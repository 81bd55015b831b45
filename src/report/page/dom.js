// Small parts that every panel is built from. Strings only ever become text nodes.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {Child[]} children */
function present(children) {
  return children.flatMap((child) => (child ? [child] : []));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[]} children
 */
function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  made.append(...present(children));
  return made;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Replaces what an element holds, and hides it if that is nothing.
 * @param {string} id
 * @param {Child[]} children
 */
function fill(id, ...children) {
  byId(id).replaceChildren(...present(children));
  byId(id).hidden = !byId(id).hasChildNodes();
}

/** @param {string} list */
function split(list) {
  return list ? list.split(' ') : [];
}

/**
 * @param {string} card
 * @param {string} classes
 */
function cardFace(card, classes = '') {
  const colour = '♥♦'.includes(card[0]) ? 'red' : '';
  // The selector after the suit keeps a phone from drawing it as an emoji.
  const suit = element('span', '', `${card[0]}\ufe0e`);
  const face = element('span', `card ${colour} ${classes}`, suit, element('b', '', card.slice(1)));
  face.dataset.card = card;
  return face;
}

/**
 * Cards and bids in a line.
 * @param {string} list
 */
function tokens(list) {
  const token = (/** @type {string} */ it) => ('♠♥♦♣'.includes(it[0]) ? cardFace(it) : element('span', 'token', it));
  return element('span', 'tokens', ...split(list).map(token));
}

/**
 * @param {string[]} headings
 * @param {{ marked: boolean, cells: Child[] }[]} rows
 */
function figures(headings, rows) {
  const head = element('tr', '', ...headings.map((heading) => element('th', '', heading)));
  const body = rows.map(({ marked, cells }) =>
    element('tr', marked ? 'marked' : '', ...cells.map((cell) => element('td', '', cell))));
  return element('table', '', element('thead', '', head), element('tbody', '', ...body));
}

/**
 * @param {Sight} sight
 * @param {number} seat
 */
function nameOf({ game, frame, lang }, seat) {
  return game.lineups[frame.lineup][seat][lang];
}

/**
 * Whether the reader may see what only this seat knew.
 * @param {Sight} sight
 * @param {number | null} seat
 */
function sees({ viewer }, seat) {
  return viewer === null || viewer === seat;
}

/**
 * The tricks that the frame's card cost, if hindsight is on show.
 * @param {Sight} sight
 */
function costOf({ frame: { hindsight }, viewer }) {
  return viewer === null && hindsight && hindsight !== 'unsolved' ? hindsight.cost : 0;
}

/**
 * @param {Sight} sight
 * @param {{ entry: number, step?: number | null }} place
 */
function addressOf({ game, viewer, lang }, { entry, step }) {
  const place = typeof step === 'number' ? `step=${step}` : `entry=${entry}`;
  return `#${place}${viewer === null ? '' : `&seat=${viewer}`}${lang === game.lang ? '' : `&lang=${lang}`}`;
}

/**
 * @param {Sight} sight
 * @param {{ entry: number, step?: number | null }} place
 * @param {Child[]} children
 */
function linkTo(sight, place, ...children) {
  const link = element('a', '', ...children);
  link.href = addressOf(sight, place);
  return link;
}
