// Small screens, and accessibility.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BROWSER, SCREENS } from '../harness/browser.js';
import { addLayoutCheck, screenshot, violations } from '../harness/checks.js';
import { dataOf, goTo, open, walk } from './pages.js';

/** A round and a bit, at any table. */
const FRAMES = 70;

function tableFaults() {
  const faults = window.layoutFaults(
    '.felt :is(.name, .role, .lead, .token, .tally span, .card:not(.back), .backs, .refused)',
  );
  const [rule, bar] = ['#rule', '.steps'].map((selector) => document.querySelector(selector)?.getBoundingClientRect());
  return rule?.bottom > bar.top ? [...faults, 'the rule is below the fold'] : faults;
}

for (const name of ['3', 'bots', '5', '6', 'markup', 'turn']) {
  test(`nothing in ${name}.html covers anything on a phone`, () =>
    open(name, async (page) => {
      await addLayoutCheck(page);
      for (const size of ['small', 'phone']) {
        await page.setViewport(SCREENS[size]);
        await goTo(page, 'lang=no');
        assert.deepEqual(
          await page.evaluate(() => window.layoutFaults('header > *, .scores :is(.name, td b, td small), .legend li')),
          [],
        );
        await screenshot(page, `${name}-summary-${size}`);
        await goTo(page, 'entry=0&lang=no');
        assert.deepEqual((await walk(page, tableFaults, FRAMES)).flat(), []);
        await screenshot(page, `${name}-table-${size}`);
      }
    }));
}

test('AMERIKANER and the passes beside it can all be read', () => {
  const { step } = dataOf('5').frames.findLast(({ view }) =>
    view.budhistorikk?.some(({ bud }) => bud === 'AMERIKANER'),
  );
  return open(`5#step=${step}`, async (page) => {
    await addLayoutCheck(page);
    for (const size of ['small', 'phone']) {
      await page.setViewport(SCREENS[size]);
      assert.deepEqual(await page.evaluate(tableFaults), []);
      await screenshot(page, `amerikaner-${size}`);
    }
  });
});

for (const [target, size] of [
  ['classic', 'desk'],
  ['markup', 'phone'],
  ['damaged#lang=no', 'phone'],
  ['bots#step=13', 'desk'],
  ['revoke#step=100', 'phone'],
  ['6#seat=2&step=20', 'small'],
]) {
  test(`axe-core finds nothing in ${target}`, () =>
    open(
      target,
      async (page) => {
        assert.deepEqual(await violations(page), []);
        await screenshot(page, `${target.split('#')[0]}-${size}`);
        // Firefox's protocol cannot ask for the dark colours.
        if (BROWSER === 'firefox') return;
        await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: 'dark' }]);
        await page.click('#viewer');
        assert.deepEqual(await violations(page), []);
        await screenshot(page, `${target.split('#')[0]}-${size}-dark`);
      },
      SCREENS[size],
    ));
}

test('the checks can fail', async () => {
  await open('turn#step=1', async (page) => {
    await addLayoutCheck(page);
    await page.evaluate(() => {
      document.querySelector('.hand .card').style.marginRight = '-10px';
      document.querySelector('#caption').style.paddingTop = '50rem';
      document.querySelector('#slider').ariaLabel = document.querySelector('#slider').title = '';
    });
    assert.match((await page.evaluate(tableFaults)).join(), /meets.*below the fold/);
    assert.match((await violations(page)).join(), /label: #slider/);
  });
  await assert.rejects(
    open('turn', async (page) => {
      const logged = new Promise((resolve) => page.once('console', resolve));
      await page.evaluate(() => console.warn('a complaint'));
      await logged;
    }),
    /a complaint/,
  );
});
