// Who did what, and where the contract was lost.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cardsOf, count, textOf } from '../harness/browser.js';
import { dataOf, follow, goBack, goTo, open } from './pages.js';

const MARKUP = '</script><!--<script><img src=x onerror=alert(1)>@DATA@';

test('it opens on the summary, whose lines lead to the deciding cards and back', () =>
  open('classic', async (page) => {
    const { rounds } = dataOf('classic');
    assert.match(await textOf(page, '#result h2'), /^\S+ won with \d+ points\.$/);
    assert.match(
      await textOf(page, '#verdict'),
      /nothing wrong\. That only shows that the record agrees with itself\. Verified: rules\./,
    );
    assert.deepEqual(
      [await count(page, '#rounds tbody'), await count(page, '.plot > svg polyline')],
      [rounds.length, 4],
    );
    assert.equal(await count(page, '.hand'), 0);

    const decided = rounds.findLastIndex(({ decidedAt }) => decidedAt !== null);
    const link = `#rounds tbody:nth-of-type(${decided + 1}) .told a`;
    const [, trick, card] = (await textOf(page, link)).match(
      /^Bid \d+, took \d+: (?:lost|given away) in trick (\d+) by (\S+) /,
    );
    await follow(page, link);
    assert.equal(await textOf(page, '#to-trick'), `Trick ${trick}`);
    assert.deepEqual(await cardsOf(page, '.centre .flagged'), [card]);
    assert.match(await textOf(page, '#caption .badge'), /lost the contract|gave it away/);
    assert.match(await textOf(page, '#move .turn'), /^This card (lost|gave) the contract.* would have/);
    await goBack(page);
    assert.ok(await page.$eval(link, (found) => found === document.activeElement && scrollY > 0));
  }));

test('a card that only costs a trick says that it did not decide', () =>
  open('classic#step=0', async (page) => {
    await follow(page, '#costly a:has(.badge:not(.decides, .turns))');
    assert.match(await textOf(page, '#move'), /cost its side .*\. It did not decide the contract/);
  }));

test('a revoke is named and marked in both languages, but not for another seat', () =>
  open('revoke', async (page) => {
    assert.match(
      await textOf(page, '#result'),
      /Per made an illegal move in round 2.*Per played ♠9: a player who holds clubs/,
    );
    await follow(page, '#result .alert a');
    assert.deepEqual(await cardsOf(page, '[data-seat="3"] .hand .illegal'), ['♠9']);
    await page.click('#language');
    assert.equal(await page.$eval('html', ({ lang }) => lang), 'no');
    assert.match(await textOf(page, '#caption'), /Per la ♠9: den som har kløver/);
    await goTo(page, `seat=0&step=${dataOf('revoke').checks.findings[0].step}`);
    assert.doesNotMatch(await textOf(page, 'main'), /♠9|holds clubs/);
    assert.deepEqual(await cardsOf(page, '[data-seat="3"] [data-card]'), []);
  }));

test('a move out of turn points at who made it', () =>
  open('turn#step=4', async (page) => {
    assert.equal(await textOf(page, '.acting .name'), 'Åse');
    assert.deepEqual(await cardsOf(page, '.acting .refused .card'), ['♠2']);
  }));

test('damage points at nobody', () =>
  open('damaged#step=9&lang=no', async (page) => {
    assert.match(await textOf(page, '#caption'), /^Loggen er skadet.*følger ikke loggformatet/);
    assert.doesNotMatch(await textOf(page, '#caption'), /Åse|Ola|Kari|Per/);
    assert.equal(await count(page, '.acting'), 0);
  }));

test('a bot’s discard has its reason, and its trump', () => {
  const { step } = dataOf('bots').frames.find(({ reasons }) => reasons?.rows?.[0][3]);
  return open(`bots#step=${step}`, async (page) => {
    assert.match(
      await textOf(page, '#why'),
      /^[^:]+: it expected .* It compared its moves .* It meant . \w+ as trump\./,
    );
    assert.equal(await count(page, '#move .marked .suit'), 1);
  });
});

test('markup in names, ids and rulings stays text', () =>
  open('markup#entry=3', async (page) => {
    assert.equal(await textOf(page, 'h1'), MARKUP);
    assert.equal(await textOf(page, '[data-seat="0"] .name'), MARKUP);
    assert.equal((await textOf(page, '#caption .told')).trim(), `Ruling by ${MARKUP}: seat 3 -5 points (${MARKUP}).`);
    assert.equal(await count(page, '#notices li'), 3);
    assert.equal(await count(page, 'img'), 0);
  }));
