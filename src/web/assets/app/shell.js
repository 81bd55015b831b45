// What surrounds every screen: the title, the language, and word of a lost connection.
import { element, fill } from '../shared/dom.js';
import { button, keepDrafts, linkTo } from './controls.js';
import { keep } from './storage.js';
/** @import { Child } from '../shared/types.d.ts' */
/** @import { Screen } from './types.d.ts' */

/**
 * @param {Screen} screen
 * @param {string} title
 * @param {string} look
 * @param {Child[]} tools
 * @returns the element to draw in
 */
export function shell({ root, words, lang, params }, title, look = '', ...tools) {
  document.title = title;
  const switchLanguage = () => {
    keepDrafts();
    keep('lang', lang === 'en' ? 'no' : 'en');
    dispatchEvent(new HashChangeEvent('hashchange'));
  };
  const home = linkTo({}, '♠\ufe0e', 'logo');
  home.setAttribute('aria-label', words.home);
  const main = element('main', `stack ${look}`);
  fill(
    root,
    element(
      'header',
      '',
      // A player's page for an evening is her home, and this browser may have no other way back to it.
      params.has('player') ? element('span', { class: 'logo', 'aria-hidden': 'true' }, '♠\ufe0e') : home,
      element('h1', '', title),
      ...tools,
      button('language', words.otherLanguage, switchLanguage, 'plain'),
    ),
    element('div', { role: 'status' }, element('p', 'no-contact', words.outOfTouch)),
    main,
  );
  return main;
}
