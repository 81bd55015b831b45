import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { add, setDice, withChecker } from '../checker/page.js';

test('the released evening passes every level', () =>
  withChecker(async (page) => {
    const files = ['friday.amlog', 'commitment.json'].map((name) =>
      fileURLToPath(new URL(`../../../fixtures/released/v2/${name}`, import.meta.url)),
    );
    await setDice(page, ['35166241', '22614453']);
    assert.deepEqual(await add(page, ...files), {
      verdict: 'passed',
      wrong: [],
      unchecked: [],
      proved: ['rules', 'hashes', 'bots', 'deals', 'seal'],
    });
  }));
