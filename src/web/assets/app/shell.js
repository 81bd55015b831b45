// What surrounds every screen: the title, the language, and word of a lost connection.
import { element, fill } from '../shared/dom.js';
import { button, linkTo } from './controls.js';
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
export function shell({ root, words, lang, director }, title, look = '', ...tools) {
  document.title = title;
  const switchLanguage = () => {
    keep('lang', lang === 'en' ? 'no' : 'en');
    dispatchEvent(new HashChangeEvent('hashchange'));
  };
  const home = director && linkTo({}, '♠\ufe0e', 'logo');
  if (home) home.setAttribute('aria-label', words.home);
  const main = element('main', `stack ${look}`);
  fill(
    root,
    element(
      'header',
      '',
      home || element('span', { class: 'logo', 'aria-hidden': 'true' }, '♠\ufe0e'),
      element('h1', '', title),
      ...tools,
      button('language', words.otherLanguage, switchLanguage, 'plain'),
    ),
    element('div', { role: 'status' }, element('p', 'no-contact', words.outOfTouch)),
    main,
  );
  return main;
}
