// Questions, and what the server refuses.
import { element } from '../shared/dom.js';
import { Refusal } from './api.js';
import { button, field, form } from './controls.js';
import { language } from './storage.js';
/** @import { Child } from '../shared/types.d.ts' */
/** @import { Screen, Words } from './types.d.ts' */

/**
 * @param {Screen} screen
 * @param {string} title
 * @param {Child[]} children
 */
export function showDialog({ root, words }, title, ...children) {
  // A double tap opens one.
  for (const open of root.querySelectorAll('dialog')) if (open.ariaLabel === title) open.remove();
  const dialog = element('dialog', { 'aria-label': title });
  const close = button('close', '✕', () => dialog.close(), 'plain');
  close.setAttribute('aria-label', words.close);
  dialog.append(element('div', 'heading', element('h2', '', title), close), element('div', 'stack', ...children));
  dialog.addEventListener('close', () => dialog.remove());
  root.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks before something is done. The dialog stays, with the reason, if the server refuses.
 * @param {Screen} screen
 * @param {string} title which is on its button too
 * @param {(values: Record<string, string>) => Promise<unknown>} act
 * @param {Child[]} children
 */
export function askFirst(screen, title, act, ...children) {
  const trouble = element('p', { class: 'wrong', role: 'alert' });
  const submit = (/** @type {Record<string, string>} */ values) =>
    act(values).then(
      () => dialog.close(),
      (error) => {
        trouble.textContent = explain(error, screen.words);
        trouble.scrollIntoView({ block: 'nearest' });
      },
    );
  const dialog = showDialog(screen, title, form(title, submit, ...children, trouble));
}

/**
 * Asks why, before a mistake is mended. The server knows who.
 * @param {Screen} screen
 * @param {string} title
 * @param {(values: Record<string, string>) => Promise<unknown>} act
 * @param {Child[]} children
 */
export function askWhy(screen, title, act, ...children) {
  askFirst(screen, title, act, ...children, field(screen.words.why, 'why', { required: '', maxlength: 500 }));
}

/**
 * Anything but a refusal is a fault in the page, and is thrown on.
 * @param {unknown} error
 * @param {Words} words
 */
export function explain(error, words) {
  if (!(error instanceof Refusal)) throw error;
  if (error.code === 'unauthorized') return words.badLink;
  // A player has no REGLER.md to look in.
  const message = error.messages?.[language()].replace(/ \(REGLER[^)]*\)$/, '');
  return message ? `${message[0].toUpperCase()}${message.slice(1)}.` : words.notDone;
}
