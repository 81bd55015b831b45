// Requests that are repeated until they are answered. So each must be safe to repeat.
import { routeTo } from './server.js';
/** @import { Api, Request } from './types.d.ts' */

/** These statuses say nothing of the request itself. */
const TRY_AGAIN = [408, 429, 502, 503, 504];
const PATIENCE_MS = 12_000;
/** The server answers within two seconds even if it has no news. After this the page says so, and goes on waiting. */
const DOUBT_MS = 4000;

/** The server's no. */
export const Refusal = class extends Error {
  /** @param {{ code: string, reason?: string, messages?: Api['Messages'] }} answer */
  constructor({ code, reason, messages }) {
    super(code);
    this.code = code;
    this.reason = reason;
    this.messages = messages;
  }
};

/** @type {Set<() => void>} */
const sleepers = new Set();
// A phone that wakes has lost its connections without being told.
const wake = () => [...sleepers].forEach((sleeper) => sleeper());
addEventListener('online', wake);
addEventListener('offline', wake);
document.addEventListener('visibilitychange', () => document.hidden || wake());

/**
 * Waits, but no longer than until the phone wakes.
 * @param {number} ms
 * @param {() => void} then
 * @returns {() => void} what calls it off
 */
function doze(ms, then) {
  const stop = () => {
    clearTimeout(timer);
    sleepers.delete(end);
  };
  const end = () => {
    stop();
    then();
  };
  const timer = setTimeout(end, ms);
  sleepers.add(end);
  return stop;
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => doze(ms, () => resolve(undefined)));

/** @param {boolean} isInTouch */
function show(isInTouch) {
  document.body.classList.toggle('out-of-touch', !isInTouch);
}

/**
 * The answer, or null if none came.
 * @param {string} path
 * @param {Request} request
 */
async function attempt(path, { method, token, body, signal, patience }) {
  const own = new AbortController();
  const abort = () => own.abort();
  const stop = doze(patience ?? PATIENCE_MS, abort);
  const doubt = patience ? undefined : setTimeout(() => show(false), DOUBT_MS);
  signal?.addEventListener('abort', abort);
  try {
    const sent = body instanceof Blob ? body : body && JSON.stringify(body);
    const response = await fetch(routeTo(path), {
      method: method ?? (body ? 'POST' : 'GET'),
      headers: { authorization: `Bearer ${token}` },
      body: sent,
      signal: own.signal,
    });
    return TRY_AGAIN.includes(response.status) ? null : { isOk: response.ok, bytes: await response.arrayBuffer() };
  } catch {
    return null;
  } finally {
    stop();
    clearTimeout(doubt);
    signal?.removeEventListener('abort', abort);
  }
}

/**
 * For work that nobody waits for, and that ends when its screen is left.
 * @param {unknown} error
 */
export function unlessLeft(error) {
  if (!(error instanceof DOMException && error.name === 'AbortError')) throw error;
}

const decode = (/** @type {ArrayBuffer} */ bytes) => JSON.parse(new TextDecoder().decode(bytes));

/**
 * @param {string} path
 * @param {Request} request
 */
async function insist(path, request) {
  if (!/^[!-~]*$/.test(request.token)) throw new Refusal({ code: 'unauthorized' });
  for (let tries = 0; ; tries += 1) {
    request.signal?.throwIfAborted();
    const answer = await attempt(path, request);
    request.signal?.throwIfAborted();
    if (answer || tries > 0) show(answer !== null);
    if (answer?.isOk) return answer.bytes;
    if (answer) throw new Refusal(decode(answer.bytes));
    await pause(Math.min(tries * 400, 2000));
  }
}

/**
 * @param {string} path
 * @param {Request} request
 * @returns {Promise<any>}
 */
export const ask = async (path, request) => decode(await insist(path, request));

/**
 * One try for a file, which gives nothing if the server is off or says no.
 * @param {string} path
 * @param {string} token
 */
export const tryToFetch = async (path, token) => {
  const answer = await attempt(path, { token, patience: 8000 });
  return answer?.isOk ? new Uint8Array(answer.bytes) : undefined;
};

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
export function saveFile(name, contents) {
  const link = document.createElement('a');
  Object.assign(link, {
    href: URL.createObjectURL(new Blob([contents], { type: 'application/octet-stream' })),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {string} name
 * @param {string} path
 * @param {string} token
 */
export const download = async (name, path, token) => saveFile(name, await insist(path, { token, patience: 120_000 }));

export const gamePath = (/** @type {string} */ id, rest = '') => `games/${encodeURIComponent(id)}${rest}`;
export const tablePath = (/** @type {string} */ id, rest = '') => `tables/${encodeURIComponent(id)}${rest}`;
export const tournamentPath = (/** @type {string} */ name, rest = '') =>
  `tournaments/${encodeURIComponent(name)}${rest}`;
