// The pages that `tests/cli/report/browsers.rs` has written to the folder PAGES.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { SCREENS, visit } from '../harness/browser.js';

export const read = (name) => readFileSync(join(process.env.PAGES, name), 'utf8');

export const dataOf = (name) => JSON.parse(read(`${name}.html`).match(/application\/json">(.*?)<\/script>/s)[1]);

/** `target` is a page's name and any fragment, such as "bots#step=3". */
export function open(target, check, screen = SCREENS.phone) {
  const [name, fragment] = target.split('#');
  return visit(
    `${pathToFileURL(join(process.env.PAGES, `${name}.html`)).href}${fragment ? `#${fragment}` : ''}`,
    screen,
    check,
  );
}

/** Does something that changes the address, and waits until the page has followed it. */
async function navigate(page, act) {
  await page.evaluate(() => {
    window.followed = false;
    addEventListener(
      'hashchange',
      () => {
        window.followed = true;
      },
      { once: true },
    );
  });
  await act();
  await page.waitForFunction(() => window.followed, { polling: 10 });
}

export const goTo = (page, fragment) =>
  navigate(page, () =>
    page.evaluate((it) => {
      location.hash = it;
    }, fragment),
  );
export const follow = (page, selector) =>
  navigate(page, async () => {
    await page.focus(selector);
    await page.click(selector);
  });
export const goBack = (page) => navigate(page, () => page.evaluate(() => history.back()));

/** Opens a menu, and follows its nth link, from 1. */
export async function pick(page, id, nth) {
  await page.click(`#${id}`);
  await follow(page, `#${id} + .choices a:nth-child(${nth})`);
}

/** What `look` gives in the page at each frame, up to `most` of them. */
export async function walk(page, look, most = Infinity) {
  await page.evaluate(`window.look = ${look};undefined`);
  return page.evaluate(
    (limit) => {
      const slider = document.getElementById('slider');
      return Array.from({ length: Math.min(Number(slider.max) + 1, limit) }, (_, index) => {
        slider.value = index;
        slider.dispatchEvent(new Event('input'));
        return window.look();
      });
    },
    Math.min(most, Number.MAX_SAFE_INTEGER),
  );
}
