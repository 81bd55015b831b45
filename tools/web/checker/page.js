// The checker as a player uses it. CHECKER is its file, and COMMAND the command that it must agree with.
import { spawnSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { SCREENS, visit } from '../harness/browser.js';

export const withChecker = (check, screen = SCREENS.phone) =>
  visit(pathToFileURL(process.env.CHECKER).href, screen, check);

export function command(...words) {
  const { stdout, stderr, status } = spawnSync(process.env.COMMAND, words, { encoding: 'utf8' });
  return { stdout, stderr, status };
}

/** Does something that starts a check, and gives what the page then says. */
export async function after(page, act) {
  await page.evaluate(() => document.getElementById('judgement')?.remove());
  await act();
  await page.waitForSelector('#judgement', { timeout: 60_000 });
  return page.evaluate(() => {
    const all = (selector, key) => [...document.querySelectorAll(selector)].map((node) => node.dataset[key]);
    return {
      verdict: document.getElementById('judgement').className,
      wrong: all('#wrong [data-code]', 'code').sort(),
      unchecked: all('#unchecked [data-code]', 'code').sort(),
      proved: all('#levels .held', 'level'),
    };
  });
}

export const add = (page, ...paths) => after(page, async () => (await page.$('#picker')).uploadFile(...paths));

/** Sets the dice, and lets the check that follows from that begin. */
export async function setDice(page, dice) {
  await page.$eval(
    '#dice',
    (field, text) => {
      field.value = text;
      field.dispatchEvent(new Event('input'));
      return new Promise((done) => setTimeout(done, 600));
    },
    dice.join('\n'),
  );
}
