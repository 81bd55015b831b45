// The main job through the installed package, on the files beside this one.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { verify } from 'amerikaner-replay';

const seen = { commitment: readFileSync('commitment.json'), outsideValues: ['35166241', '22614453'] };
const { ok, checked } = verify(readFileSync('friday.amlog'), { ...seen, bots: true });
assert.deepEqual([ok, checked], [true, ['rules', 'hashes', 'bots', 'deals', 'seal']]);
console.log(`Verified: ${checked.join(', ')}`);
