import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { utfør, velgHandling } from 'amerikaner-replay';

export const project = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const parseLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
export const fixtureBytes = (name) => readFileSync(project(`fixtures/${name}`));
export const fixture = (name) => parseLines(fixtureBytes(name).toString());
export const fixturesIn = (folder) => readdirSync(project(`fixtures/${folder}`)).map((name) => `${folder}/${name}`);

/** Every state from this one to the end of the round, as `greedy` plays it. */
export function roundFrom(state) {
  return state.iTur === null
    ? [state]
    : [state, ...roundFrom(utfør(state, velgHandling(state, { bot: 'greedy' })).state)];
}

/** What the command prints for a file on standard input: the one that AMERIKANER_REPLAY names, or else the checkout's. */
export function command(words, input) {
  const [program, ...first] = process.env.AMERIKANER_REPLAY
    ? [process.env.AMERIKANER_REPLAY]
    : ['cargo', 'run', '--quiet', '--'];
  const { stdout, stderr, error } = spawnSync(program, [...first, ...words, '-', '--json'], {
    cwd: project(''),
    input,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  assert.ok(stdout, error ?? stderr);
  return stdout;
}
