// Every file of the library's own tests of cheating, which write them to FORGERIES.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { add, command, setDice, withChecker } from './page.js';

const CHEATS = [
  'chosen-seating',
  'drawn-again',
  'late-check-in',
  'hidden-ruling',
  'log-rewritten',
  'dropped-round',
  'dropped-game',
  'played-again',
  'game-rewritten',
  'edited-standings',
  'other-commitment',
  'seal-signature',
  'name-taken',
  'steerable-bot',
  'player-replaced',
  'chosen-seed',
  'swapped-seats',
  'wrong-secret',
  'seal-rewritten',
  'seal-shortened',
  'seal-removed',
];

test('it says what the command says, of honest files and of each kind of cheating', () =>
  withChecker(async (page) => {
    const seen = new Set();
    for (const folder of readdirSync(process.env.FORGERIES).map((name) => join(process.env.FORGERIES, name))) {
      const proofs = readdirSync(folder).filter((name) => !['dice', 'cup.amlog'].includes(name));
      const dice = existsSync(join(folder, 'dice'))
        ? readFileSync(join(folder, 'dice'), 'utf8').split('\n').filter(Boolean)
        : [];
      const { stdout, stderr, status } = command(
        'verify',
        join(folder, 'cup.amlog'),
        '--json',
        ...proofs.map((name) => join(folder, name)),
        ...dice.flatMap((value) => ['--outside-value', value]),
      );
      assert.ok(stdout, stderr);
      const { findings, unchecked, checked } = JSON.parse(stdout);

      await page.evaluate(() => {
        for (let remove; (remove = document.querySelector('#files button'));) remove.click();
      });
      await setDice(page, dice);
      const said = await add(page, ...['cup.amlog', ...proofs].map((name) => join(folder, name)));
      const codes = (list) => list.map(({ code }) => code).sort();
      assert.deepEqual(
        said,
        {
          verdict: ['passed', 'wrong', 'open'][status],
          wrong: codes(findings),
          unchecked: codes(unchecked),
          proved: findings.length > 0 ? [] : checked,
        },
        folder,
      );
      [said.verdict, ...said.wrong].forEach((it) => seen.add(it));
    }
    assert.deepEqual(
      ['passed', 'open', ...CHEATS].filter((it) => !seen.has(it)),
      [],
    );
  }));
