// What every page must pass: accessibility, and a layout where nothing covers anything.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { BROWSER } from './browser.js';

/** What axe-core finds on the page as it is now, of any severity. */
export async function violations(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(`${axe.source};undefined`);
  return page.evaluate(async () => {
    const found = await window.axe.run({ preload: false, resultTypes: ['violations'] });
    return found.violations.map(({ id, nodes: [first] }) => `${id}: ${first.target} ${first.failureSummary}`);
  });
}

/**
 * Gives the page `layoutFaults(selector)`, so that a test can call it for many states in one trip.
 * It lists the matches that overlap or leave their seat's box, and any scrolling sideways.
 */
export function addLayoutCheck(page) {
  return page.evaluate(() => {
    window.layoutFaults = (selector) => {
      const SLACK = 1;
      const boxes = [...document.querySelectorAll(selector)].map((node) => ({
        node,
        box: node.getBoundingClientRect(),
      }));
      const describe = ({ node }) => `${node.className} "${node.textContent}"`;
      const overlap = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;
      const faults = boxes.flatMap((one, index) => {
        const around = (one.node.closest('.seat') ?? document.body).getBoundingClientRect();
        const isOutside = one.box.left < around.left - SLACK || one.box.right > around.right + SLACK;
        const covered = boxes
          .slice(index + 1)
          .filter((other) => !one.node.contains(other.node) && overlap(one.box, other.box));
        return [
          ...(isOutside ? [`${describe(one)} sticks out`] : []),
          ...covered.map((other) => `${describe(one)} meets ${describe(other)}`),
        ];
      });
      const { scrollWidth, clientWidth } = document.documentElement;
      return scrollWidth > clientWidth ? [...faults, 'the page scrolls sideways'] : faults;
    };
  });
}

/** Saves a picture for people to look at, if SCREENSHOTS names a folder. */
export async function screenshot(page, name) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  await page.screenshot({ path: join(folder, `${name}-${BROWSER}.png`) });
}
