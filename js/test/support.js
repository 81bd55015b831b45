import { readFileSync, readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { utfør, velgHandling } from 'amerikaner-replay';

export const project = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const parseLines = (text) => text.trim().split('\n').map((line) => JSON.parse(line));
export const fixtureBytes = (name) => readFileSync(project(`fixtures/${name}`));
export const fixture = (name) => parseLines(fixtureBytes(name).toString());
export const fixturesIn = (folder) => readdirSync(project(`fixtures/${folder}`)).map((name) => `${folder}/${name}`);

/** Every state from this one to the end of the round, as `greedy` plays it. */
export function roundFrom(state) {
  return state.iTur === null ? [state] : [state, ...roundFrom(utfør(state, velgHandling(state, { bot: 'greedy' })).state)];
}
