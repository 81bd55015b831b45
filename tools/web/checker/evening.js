// An evening of 40 players and three rounds, with a ruling.
import assert from 'node:assert/strict';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { command } from './page.js';

export const DICE = ['35166241', '22614453', '61524133'];
export const MARKUP = '<img src=x onerror=alert(1)>';

export function playEvening() {
  const folder = mkdtempSync(join(tmpdir(), 'checker-'));
  const path = (name) => join(folder, name);
  const step = (name, ...words) => {
    const { stdout, stderr, status } = command(
      'tournament',
      name,
      ...(name === 'open' ? ['--store'] : []),
      path('club'),
      '--name',
      'friday',
      ...words,
    );
    assert.equal(status, 0, stderr);
    return stdout;
  };
  const names = [MARKUP, ...Array.from({ length: 39 }, (_, number) => `Spiller ${number + 2}`)];
  writeFileSync(path('roster.csv'), ['name,bot', ...names.map((name) => `${name},greedy`)].join('\n'));
  step('open', '--out', path('commitment.json'));
  step('check-in', '--roster', path('roster.csv'));
  for (const dice of DICE) {
    step('draw', '--outside-value', dice);
    assert.equal(command('tournament', 'play', path('club')).status, 0);
  }
  const ruled = command(
    'tournament',
    'rule',
    path('club'),
    '--game',
    'friday-r1-t1',
    '--seat',
    '0',
    '--adjust',
    '-5',
    '--by',
    'Kari',
    '--why',
    'showed a card',
  );
  assert.equal(ruled.status, 0, ruled.stderr);
  step('close', '--out', path('friday.amlog'));
  return { folder, path, standings: JSON.parse(step('standings', '--json')).standings };
}
