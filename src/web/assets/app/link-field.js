// A link to copy, or to send where the browser can.
import { element } from '../shared/dom.js';
import { button } from './controls.js';

/**
 * @param {string} url
 * @param {string} label
 * @param {{ share: string }} words
 */
export function linkField(url, label, words) {
  const text = element('input', { readonly: '', value: url, 'aria-label': label });
  text.addEventListener('focus', () => text.select());
  // Only a secure context has it, and closing its sheet is no error.
  const send = () => navigator.share({ url }).catch(() => {});
  return element('div', 'row link-field', text, 'share' in navigator && button('send-link', words.share, send));
}
