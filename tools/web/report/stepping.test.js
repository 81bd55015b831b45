// Moving about in a report.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SCREENS, cardsOf, count, textOf } from '../harness/browser.js';
import { follow, goTo, open, pick } from './pages.js';

test('keys, buttons and swipes step, and the address follows', () =>
  open('bots#step=7', async (page) => {
    for (const [key, expected] of [
      ['ArrowRight', 'Step 8'],
      ['ArrowLeft', 'Step 7'],
      ['Home', 'Entry 0'],
      ['ArrowLeft', 'Entry 0'],
    ]) {
      await page.keyboard.press(key);
      assert.equal(await textOf(page, '#moment'), expected);
    }
    await page.click('#next');
    await page.mouse.move(250, 300);
    await page.mouse.down();
    await page.mouse.move(100, 310);
    await page.mouse.up();
    assert.equal(await textOf(page, '#moment'), 'Step 1');
    await page.waitForFunction(() => location.hash === '#step=1', { polling: 50 });
    await page.keyboard.down('Shift');
    await page.keyboard.press('ArrowRight');
    await page.keyboard.up('Shift');
    assert.equal(await textOf(page, '#to-round'), 'Round 2');
  }));

test('a round and a trick can be jumped to, and the leader is marked', () =>
  open('classic#step=0', async (page) => {
    await pick(page, 'to-round', 3);
    assert.equal((await textOf(page, '#to-round')) + (await textOf(page, '#to-trick')), 'Round 3Auction');
    await pick(page, 'to-trick', 6);
    assert.equal((await textOf(page, '#to-round')) + (await textOf(page, '#to-trick')), 'Round 3Trick 5');
    const [lead] = await cardsOf(page, '.centre .card');
    const leader = await textOf(page, '.acting .name');
    await page.keyboard.press('ArrowRight');
    assert.deepEqual(await cardsOf(page, '.centre .led'), [lead]);
    assert.equal(await textOf(page, '.seat:has(.lead) .name'), leader);
    assert.notEqual(await textOf(page, '.acting .name'), leader);
  }));

test('the hindsight list jumps to a card, and keeps its scroll position and focus', () =>
  open(
    'classic#step=0',
    async (page) => {
      const link = '#costly li:nth-child(9) a';
      const position = () =>
        page.$eval(link, (found) => [found.closest('ul').scrollTop, found.getBoundingClientRect().top]);
      await page.$eval(link, (found) => {
        found.closest('ul').scrollTop = found.offsetTop - 30;
      });
      const before = await position();
      await follow(page, link);
      assert.deepEqual(await cardsOf(page, '.centre .flagged'), await cardsOf(page, `${link} .card`));
      assert.ok(before[0] > 0);
      assert.deepEqual(await position(), before);
      assert.ok(await page.$eval(link, (found) => found === document.activeElement && found.ariaCurrent === 'true'));
    },
    SCREENS.desk,
  ));

test('a link to no step says so, until the reader goes on', () =>
  open('bots#step=99999', async (page) => {
    assert.match(await textOf(page, '#alerts'), /does not have/);
    await follow(page, '#result .button');
    assert.equal(await textOf(page, '#alerts'), '');
  }));

test('the last pass shows the deal that was passed out', () =>
  open('passed#step=2', async (page) => {
    const passedOut = await cardsOf(page, '.hand .card');
    await goTo(page, 'step=3');
    assert.deepEqual(await cardsOf(page, '.hand .card'), passedOut);
    assert.equal(await count(page, '.tags .token'), 4);
    await page.keyboard.press('ArrowRight');
    assert.equal(await textOf(page, '#to-round'), 'Round 2');
    assert.notDeepEqual(await cardsOf(page, '.hand .card'), passedOut);
  }));
