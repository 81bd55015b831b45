// A running server, and the devices in its room. COMMAND is the program.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLUB_HOST, SCREENS, browser } from '../harness/browser.js';
import { addLayoutCheck, screenshot, violations } from '../harness/checks.js';
import { serve } from '../harness/serve.js';

/** Each device has its own storage. A page may throw nothing, and may log only failed requests. */
async function device(club, fragment, { screen = SCREENS.phone, lang = 'en' } = {}) {
  const context = await (await browser()).createBrowserContext();
  club.contexts.push(context);
  const page = await context.newPage();
  page.on('pageerror', (error) => club.trouble.push(error.message));
  page.on(
    'console',
    (message) => /Failed to load resource|net::ERR/.test(message.text()) || club.trouble.push(message.text()),
  );
  page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 120_000));
  await page.setViewport(screen);
  await page.evaluateOnNewDocument((tag) => {
    Object.defineProperty(navigator, 'languages', { value: [tag] });
    // What a page saves is kept for the test, in place of a download.
    const save = URL.createObjectURL;
    URL.createObjectURL = (blob) => save((window.saved = blob));
    HTMLAnchorElement.prototype.click = function click() {
      window.savedAs = this.download;
    };
  }, lang);
  await page.goto(`${club.origin}/#${new URLSearchParams(fragment)}`);
  await page.evaluate(() => localStorage.setItem('amerikaner pace', '"instant"'));
  return page;
}

export async function inClub(check) {
  const folder = mkdtempSync(join(tmpdir(), 'club-'));
  let { server, port, code } = await serve(folder, 0);
  const operator = readFileSync(join(folder, 'club/operator-token'), 'utf8').trim();
  const club = {
    folder,
    operator,
    contexts: [],
    trouble: [],
    origin: `http://${CLUB_HOST}:${port}`,
    device: (fragment, options) => device(club, fragment, options),
    async director(name, options) {
      const page = await device(club, { code }, options);
      await submit(page, { name });
      await sees(page, '.tiles');
      return page;
    },
    run: (...words) => execFileSync(process.env.COMMAND, words, { cwd: folder, encoding: 'utf8' }),
    async ask(path, body, token = operator) {
      const response = await fetch(`http://127.0.0.1:${port}/${path}`, {
        method: body ? 'POST' : 'GET',
        headers: { authorization: `Bearer ${token}` },
        body: JSON.stringify(body),
      });
      assert.ok(response.ok, `${path}: ${response.status}`);
      return response.json();
    },
    async kill() {
      if (server.kill('SIGKILL')) await once(server, 'exit');
    },
    signal: (name) => server.kill(name),
    async restart() {
      ({ server, port, code } = await serve(folder, port));
    },
  };
  try {
    await check(club);
  } catch (error) {
    for (const [place, context] of club.contexts.entries())
      await screenshot((await context.pages())[0], `failed-${port}-${place}`);
    throw error;
  } finally {
    await Promise.all(club.contexts.map((context) => context.close()));
    await club.kill();
    rmSync(folder, { recursive: true });
    assert.deepEqual(club.trouble, []);
  }
}

export const keyed = (key) => `[data-key="${key}"]`;

/** Waits for a control, and presses it. It does not mind if the page draws it again meanwhile. */
export const press = (page, selector) =>
  page.waitForFunction(
    (wanted) => {
      const found = [...document.querySelectorAll(wanted)].at(-1);
      found?.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true }));
      return found !== undefined;
    },
    { polling: 'mutation' },
    selector,
  );

export const sees = (page, selector, text = '') =>
  page.waitForFunction(
    (wanted, part) => [...document.querySelectorAll(wanted)].some((found) => found.textContent.includes(part)),
    { polling: 'mutation' },
    selector,
    text,
  );

/** Fills in the topmost form that has these fields, and sends it. */
export async function submit(page, values = {}) {
  await page.waitForFunction(
    (own) => {
      const form = [...document.querySelectorAll(Object.keys(own).length > 0 ? 'form' : 'dialog form')].findLast(
        (one) => Object.keys(own).every((name) => one.elements[name]),
      );
      Object.entries(form ? own : {}).forEach(([name, value]) =>
        Object.assign(form.elements[name], value === true ? { checked: true } : { value }),
      );
      form?.requestSubmit();
      return form !== undefined;
    },
    { polling: 'mutation' },
    values,
  );
}

/** The file that a control saves. */
export async function saved(page, selector) {
  await page.evaluate(() => {
    window.savedAs = undefined;
  });
  await press(page, selector);
  await page.waitForFunction(() => window.savedAs, { polling: 20 });
  const [name, bytes] = await page.evaluate(async () => [
    window.savedAs,
    [...new Uint8Array(await window.saved.arrayBuffer())],
  ]);
  return [name, Uint8Array.from(bytes)];
}

/** Checks a screen for accessibility and layout, and saves its picture. */
export async function inspect(page, name) {
  await page.evaluate(() =>
    document.getAnimations().forEach((one) => one.effect.getTiming().fill !== 'forwards' && one.finish()),
  );
  await screenshot(page, name);
  await addLayoutCheck(page);
  assert.deepEqual(
    await page.evaluate(() =>
      window.layoutFaults('main :is(.felt .name, .felt .role, .felt .token, .own-hand > *, .prompt > *)'),
    ),
    [],
    name,
  );
  assert.deepEqual(await violations(page), [], name);
}

/** The matches that one would have to scroll to. */
export const outOfSight = (page, selector) =>
  page.$$eval(selector, (all) =>
    all.flatMap((one) => {
      const { left, top, right, bottom } = one.getBoundingClientRect();
      return Math.min(left, top, innerWidth - right, innerHeight - bottom) < -1
        ? [one.dataset.key ?? one.textContent]
        : [];
    }),
  );

/** Lets a page make the first choice that it is offered, each time, until `window.stopAt` matches. */
export function playOn(page, stopAt) {
  return page.evaluate((selector) => {
    clearInterval(window.player);
    window.player = setInterval(() => {
      if (document.querySelector(selector)) return;
      const offered = [...document.querySelectorAll('main .offered:not([aria-pressed=true])')];
      const bid =
        !document.querySelector('.felt .token:not(:empty)')?.textContent.match(/\d/) &&
        offered.find(({ dataset }) => /bid \d/.test(dataset.key));
      (document.querySelector('[data-key=confirm]') ?? (bid || offered[0]))?.dispatchEvent(new MouseEvent('click'));
    }, 15);
  }, stopAt);
}
