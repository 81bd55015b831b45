import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { after as afterAll, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { SCREENS, count, textOf } from '../harness/browser.js';
import { addLayoutCheck, screenshot, violations } from '../harness/checks.js';
import { DICE, MARKUP, playEvening } from './evening.js';
import { add, after, setDice, withChecker } from './page.js';

const project = (name) => fileURLToPath(new URL(`../../../${name}`, import.meta.url));
const { folder, path, standings } = playEvening();
afterAll(() => rmSync(folder, { recursive: true }));

async function looksRight(page, name) {
  await addLayoutCheck(page);
  assert.deepEqual(
    [await violations(page), await page.evaluate(() => window.layoutFaults('#checker button'))],
    [[], []],
  );
  await screenshot(page, `checker-${name}`);
}

test('a player checks an evening step by step, and opens a game', () =>
  withChecker(async (page) => {
    await looksRight(page, 'empty');
    assert.deepEqual((await add(page, path('friday.amlog'))).proved, ['rules', 'hashes', 'bots']);
    assert.match(await textOf(page, '#outcome'), /agrees with itself/);
    assert.match(await textOf(page, '#judgement'), /not proved/);
    assert.deepEqual((await add(page, path('commitment.json'))).proved, ['rules', 'hashes', 'bots', 'seal']);
    assert.match(await textOf(page, '#not-proved'), /the dice that you saw/);
    assert.deepEqual(await after(page, () => page.type('#dice', DICE.join('\n'))), {
      verdict: 'passed',
      wrong: [],
      unchecked: [],
      proved: ['rules', 'hashes', 'bots', 'deals', 'seal'],
    });

    const names = await page.$$eval('#standings-0 tbody th', (cells) =>
      cells.map((cell) => cell.firstChild.textContent),
    );
    assert.deepEqual(
      names,
      standings.map(({ name }) => name),
    );
    assert.ok(names.includes(MARKUP));
    assert.match(await textOf(page, '#rulings'), /showed a card/);
    assert.equal(await count(page, '#games li'), 30);
    await after(page, () => page.click('#switch'));
    assert.match(await textOf(page, '#judgement'), /✓ Bevist/);
    await looksRight(page, 'passed');

    for (const leave of [() => page.click('#back'), () => page.evaluate(() => history.back())]) {
      await page.click('#games button');
      await page.waitForSelector('#game #verdict');
      assert.match(await textOf(page, '#game #verdict'), /✓.*giving, segl/);
      await screenshot(page, 'checker-game');
      await leave();
      await page.waitForSelector('#judgement', { visible: true });
    }

    assert.deepEqual((await after(page, () => setDice(page, DICE.with(1, '66666666')))).wrong, ['drawn-again']);
    assert.equal(await count(page, '#standings-0'), 0);
    await page.$eval('#judgement', (node) => node.scrollIntoView());
    await looksRight(page, 'wrong');
  }, SCREENS.small));

test('a proof that cannot be read is never a pass', () =>
  withChecker(async (page) => {
    writeFileSync(path('cut.json'), readFileSync(path('commitment.json')).subarray(0, 120));
    assert.equal((await add(page, path('friday.amlog'), path('cut.json'))).verdict, 'open');
    assert.match(await textOf(page, '#unchecked'), /cut\.json could not be used/);
  }));

test('a proof with no games is no pass', () =>
  withChecker(async (page) => {
    assert.notEqual((await add(page, path('commitment.json'))).verdict, 'passed');
  }));

test('a score sheet has its own level, and an illegal move its player', async () => {
  await withChecker(async (page) => {
    const { verdict, proved } = await add(page, project('fixtures/paper/sheet.csv'));
    assert.deepEqual([verdict, proved], ['passed', ['scores']]);
    await page.click('#checker details summary');
    assert.equal((await after(page, () => page.select('#cells', 'totals'))).verdict, 'wrong');
  });
  await withChecker(async (page) => {
    assert.deepEqual((await add(page, project('tests/cli/data/revoke.jsonl'))).wrong, ['must-follow-suit']);
    assert.match(await textOf(page, '#wrong'), /An illegal move/);
  });
});

test('each faulty input gives its right result', async () => {
  const fault = (name) => project(`tests/cli/data/faults/${name}`);
  const says = (names, dice, check) =>
    withChecker(async (page) => {
      await setDice(page, dice);
      await check(await add(page, ...names.map(fault)), await textOf(page, '#outcome'));
    });
  const proofs = (folder, ...more) =>
    ['evening.amlog', 'commitment.json', 'head-1.txt', 'head-2.txt', ...more].map((name) => `${folder}/${name}`);
  const dice = DICE.slice(0, 2);
  await says(['steered-bot.amlog'], [], ({ wrong }) => assert.deepEqual(wrong, ['bot-move']));
  await says(['slow-audit.amlog'], [], ({ unchecked }) => assert.deepEqual(unchecked, ['too-many-worlds']));
  await says(proofs('swapped-names'), dice, ({ wrong }) => assert.deepEqual(wrong, ['name-taken', 'name-taken']));
  await says(proofs('bots-in-disguise'), dice, (_, text) => assert.match(text, /played as Ola/));
  await says(proofs('own-checkpoint', 'checkpoint.txt', 'club.key.pub'), dice, ({ proved }) =>
    assert.equal(proved.length, 5),
  );
  await says(
    ['oslo', 'bergen', 'tromso'].map((name) => `three-fridays/${name}.amlog`),
    [],
    ({ verdict }, text) => {
      assert.deepEqual([verdict, text.match(/Standings of fredag/g).length], ['passed', 3]);
    },
  );
  await says(['spaced-dice/evening.amlog', 'spaced-dice/commitment.json'], [DICE[0]], ({ verdict }, text) => {
    assert.equal(verdict, 'passed');
    assert.match(text, /let the spelling matter/);
  });
});

test('a stray file could not be used, and accuses nobody', async () => {
  writeFileSync(path('notes.txt'), 'Husk kaffe\nog vafler\n');
  const others = [
    'docs/pages.png',
    'README.md',
    'schemas/card.schema.json',
    ...['commitment.json', 'round-1.txt', 'seal.txt', 'store/club.key.pub', 'store/club.key'].map(
      (name) => `fixtures/released/v2/${name}`,
    ),
  ];
  for (const stray of [path('roster.csv'), path('notes.txt'), ...others.map(project)]) {
    await withChecker(async (page) => {
      assert.equal((await add(page, path('friday.amlog'), stray)).verdict, 'open', stray);
      assert.match(await textOf(page, '#unchecked'), /could not be used/, stray);
    });
  }
});
