import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { Witness } from '../dist/witness.js';
import { verify } from '../src/index.js';

const fixture = (name) => readFileSync(new URL(`../../fixtures/${name}`, import.meta.url));
const { secret, key, calls, file } = JSON.parse(fixture('witness.json'));

test('a witness answers as the one in Rust does', () => {
  const witness = new Witness(Buffer.from(secret, 'hex'));
  assert.equal(witness.key, key);
  for (const [call, given, answer] of calls) assert.deepEqual(witness[call](...given), answer, call);
  assert.equal(Buffer.from(new Witness(JSON.parse(JSON.stringify(witness.state))).file()).toString('hex'), file);
  assert.deepEqual(witness.rounds(), [{ round: 1, dice: '', agrees: null, part: 'in' }]);
});

test('it doubts a step, a note or a move that the club or she has not signed', () => {
  const tampered = (change) => {
    const witness = new Witness(Buffer.from(secret, 'hex'));
    const last = calls.findIndex(([call, [, steps]]) => call === 'see' && steps.length > 1);
    for (const [call, given] of calls.slice(0, last)) witness[call](...given);
    const [seen, steps] = structuredClone(calls[last][1]);
    change(seen, steps, witness);
    return [witness.see(seen, steps), witness.doubts, witness.hindrance(seen)];
  };
  assert.deepEqual(
    tampered(() => {}),
    [true, 0, null],
  );
  assert.deepEqual(
    tampered((_, steps) => (steps[0].bord[0].kort.verdi ^= 1)),
    [false, 1, null],
  );
  assert.deepEqual(
    tampered(({ proof }) => (proof.note = proof.note.replace('of friday', 'of monday'))),
    [false, 1, null],
  );
  assert.deepEqual(
    tampered((_, __, { state }) => (state.signed = [])),
    [true, 0, 'forged'],
  );
});

test('a witness file needs nothing beside it, and no other witness comes along in hers', () => {
  const sample = fixture('released/v3/witness.amlog');
  assert.equal(verify(sample, { require: ['deals', 'seal', 'signed'] }).verdict.grade, 'proved');
  const stranger = verify(new Witness(Buffer.from(secret, 'hex')).file(sample));
  assert.deepEqual([stranger.ok, stranger.verdict.grade], [true, 'not-proved']);
});
