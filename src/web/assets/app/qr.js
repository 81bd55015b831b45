// Links for other people's phones.
import { element, shape } from '../shared/dom.js';
import { ask } from './api.js';
import { address } from './controls.js';
import { linkField } from './link-field.js';
/** @import { Screen } from './types.d.ts' */

const MARGIN = 4;
const AT_A_TIME = 50;

/**
 * @param {string[]} rows
 * @param {string} label
 */
function picture(rows, label) {
  const size = rows.length + 2 * MARGIN;
  const squares = rows.flatMap((row, y) =>
    [...row.matchAll(/#+/g)].map((run) => `M${run.index + MARGIN} ${y + MARGIN}h${run[0].length}v1h-${run[0].length}z`),
  );
  return shape(
    'svg',
    { class: 'qr', viewBox: `0 0 ${size} ${size}`, role: 'img', 'aria-label': label },
    shape('path', { d: squares.join('') }),
  );
}

/**
 * A card with a code and a link for each, and a warning if no phone can use them.
 * @param {Screen} screen
 * @param {{ name: string, params: Record<string, string> }[]} guests
 */
export const invitations = async ({ director: token, words, signal }, guests) => {
  const base = (await ask('room', { token, signal, body: {} })).address ?? location.origin + location.pathname;
  // The report's page makes links too.
  sessionStorage.setItem('amerikaner address', base);
  const links = guests.map(({ params }) => base + address(params));
  /** @type {string[][]} */
  const codes = [];
  while (codes.length < links.length) {
    codes.push(
      ...(await ask('qr', { token, signal, body: { links: links.slice(codes.length, codes.length + AT_A_TIME) } }))
        .codes,
    );
  }
  const cards = guests.map(({ name }, place) => {
    const text = linkField(links[place], `${words.link}: ${name}`, words);
    return element('li', '', element('b', '', name), picture(codes[place], words.qr(name)), text);
  });
  const isLocal = /^(localhost|127\.|\[::1\])/.test(new URL(base).hostname);
  return [isLocal && element('p', 'alert screen-only', words.onlyHere), element('ul', 'invitations', ...cards)];
};
