import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAlike, checkRefusal, checkSavedState, replay } from './reference.js';
import { fixture, fixturesIn } from './support.js';

test("the original's games give the same events", () => {
  const names = fixturesIn('games');
  assert.ok(names.length >= 8);
  for (const name of names) assert.ok(replay(fixture(name)).spilteRunder > 0, name);
});

test('a changed event is noticed', () => {
  const lines = fixture('games/match-3p-t30.jsonl');
  lines[1].hendelser[0].spiller = 2;
  assert.throws(() => replay(lines), assert.AssertionError);
});

test('its views and legal actions are ours', () => {
  const lines = fixture('original/views.ndjson');
  assertAlike(replay(lines.slice(0, 1)), lines[0].state);
  assert.equal(replay(lines).spilteRunder, 1);
});

test('its saved states are ours, and can be played on', () => {
  const cases = fixture('original/states.ndjson');
  assert.equal(cases.length, 27);
  for (const saved of cases) checkSavedState(saved, fixture(`games/${saved.game}.jsonl`));
});

test('what it refuses is refused for the same reason', () => {
  const cases = fixture('original/illegal.ndjson');
  assert.equal(cases.length, 153);
  cases.forEach(checkRefusal);
});
