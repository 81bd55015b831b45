// What the device remembers. A browser may refuse to store, and the page then remembers until it is closed.

import { isClient, server } from './server.js';

/** No server may get what a client keeps for another. */
const PREFIX = isClient ? `amerikaner ${server} ` : 'amerikaner ';

/** @type {Map<string, unknown>} */
const unstored = new Map();

/**
 * @template Value
 * @param {string} key
 * @param {Value} fallback
 * @returns {Value}
 */
export function kept(key, fallback) {
  if (unstored.has(key)) return /** @type {Value} */ (unstored.get(key)) ?? fallback;
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? 'null') ?? fallback;
  } catch {
    return fallback;
  }
}

/**
 * @param {string} key
 * @param {unknown} value null forgets it
 */
export function keep(key, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    unstored.set(key, value);
  }
}

/** Whether what was last kept under a key will outlast a reload. */
export const isStored = (/** @type {string} */ key) => !unstored.has(key);

/**
 * The language that was chosen here, or else the browser's.
 * @returns {'en' | 'no'}
 */
export function language() {
  const wanted = navigator.languages.find((tag) => /^(en|n[bno])\b/i.test(tag)) ?? 'en';
  return kept('lang', /^n/i.test(wanted) ? 'no' : 'en') === 'no' ? 'no' : 'en';
}

/** A page that is no secure context has no `randomUUID`. */
export function randomId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** What this browser calls itself. It tells only the server. */
export function deviceId() {
  if (!kept('device', '')) keep('device', randomId() + randomId());
  return kept('device', '');
}
