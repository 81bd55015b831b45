// What the device remembers. A browser may refuse to store, and the page then remembers until it is closed.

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
    return JSON.parse(localStorage.getItem(`amerikaner ${key}`) ?? 'null') ?? fallback;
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
    if (value === null) localStorage.removeItem(`amerikaner ${key}`);
    else localStorage.setItem(`amerikaner ${key}`, JSON.stringify(value));
  } catch {
    unstored.set(key, value);
  }
}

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
