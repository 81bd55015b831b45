// One headless browser for a process's tests: Chromium, or Firefox if TEST_BROWSER says so.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { after } from 'node:test';
import puppeteer from 'puppeteer-core';

export const BROWSER = process.env.TEST_BROWSER ?? 'chromium';
/** The browsers take this name for loopback. Unlike localhost it is no secure context, as on a club's network. */
export const CLUB_HOST = 'club.test';
export const SCREENS = {
  small: { width: 320, height: 640 },
  narrow: { width: 360, height: 640 },
  side: { width: 640, height: 360 },
  phone: { width: 390, height: 720 },
  desk: { width: 1200, height: 800 },
};

/** The program that an environment variable names, or else the one on PATH. */
function find(variable, usual) {
  const name = process.env[variable] ?? usual;
  const found = process.env.PATH.split(delimiter)
    .map((folder) => resolve(folder, name))
    .find(existsSync);
  assert.ok(found, `put ${usual} on PATH, or name it in ${variable}`);
  return found;
}

function launch() {
  if (BROWSER === 'firefox')
    return puppeteer.launch({
      browser: 'firefox',
      executablePath: find('FIREFOX', 'firefox-esr'),
      extraPrefsFirefox: { 'network.dns.localDomains': CLUB_HOST, 'network.proxy.type': 0 },
    });
  assert.equal(BROWSER, 'chromium', 'the browsers are chromium and firefox');
  // Chromium does not start as root with its sandbox.
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--disable-component-update',
    '--no-proxy-server',
    `--host-resolver-rules=MAP ${CLUB_HOST} 127.0.0.1`,
    ...sandbox,
  ];
  return puppeteer.launch({ executablePath: find('CHROMIUM', 'chromium'), args });
}

let launched;
after(async () => (await launched)?.close());
export const browser = () => (launched ??= launch());

/**
 * Opens an address in a tab of its own, and runs `check` on it. The test fails if the page logs
 * anything, throws, opens a dialog, or asks for anything but itself and what its own server has.
 * Calls can be nested, for several players at once.
 */
export async function visit(address, screen, check) {
  const page = await (await browser()).newPage();
  const { protocol, origin, pathname } = new URL(address);
  const own = ['data:', 'blob:', protocol === 'file:' ? `file://${pathname}` : `${origin}/`];
  const trouble = [];
  page.on('console', (message) => trouble.push(message.text()));
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('dialog', (dialog) => {
    trouble.push('a dialog');
    dialog.dismiss();
  });
  page.on('request', (request) => own.some((start) => request.url().startsWith(start)) || trouble.push(request.url()));
  try {
    page.setDefaultTimeout(60_000);
    await page.setViewport(screen);
    await page.goto(address);
    await check(page);
  } finally {
    await page.close();
    // What the page complained of is the likely cause of any other failure.
    assert.deepEqual(trouble, []);
  }
}

/** The text of the first match, without the selectors that keep suits from becoming emoji. */
export function textOf(page, selector) {
  return page.$eval(selector, (found) => found.textContent.replaceAll('\ufe0e', ''));
}

export function count(page, selector) {
  return page.evaluate((wanted) => document.querySelectorAll(wanted).length, selector);
}

/** The signs of the cards that match, such as "♠A". */
export function cardsOf(page, selector) {
  return page.evaluate((wanted) => [...document.querySelectorAll(wanted)].map((card) => card.dataset.card), selector);
}
