// The package's size and speed: npm run build && npm run bench
/** @import { BotValg, Handling, State } from 'amerikaner-replay' */
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { GameLog, MAKS_STYRKE, opprettSpill, utfør, velgHandling, verify } from 'amerikaner-replay';
import base64 from '../dist/wasm.js';

/** Milliseconds of processor time, which other work on the machine disturbs less than the clock's. */
function now() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** @param {() => unknown} work */
function millis(work) {
  const start = now();
  work();
  return now() - start;
}

/**
 * Prints the median rate of seven runs.
 * @param {string} name
 * @param {number} actions
 * @param {() => unknown} work
 */
function rate(name, actions, work) {
  const median = Array.from({ length: 7 }, () => millis(work)).sort((a, b) => a - b)[3];
  console.log(`${name}: ${Math.round((1000 * actions) / median)} actions a second`);
}

/**
 * @param {number} frø
 * @returns {{ state: State, handling: Handling }[]}
 */
function greedyGame(frø) {
  const steps = [];
  for (let state = opprettSpill({}, frø); state.fase !== 'FERDIG'; ) {
    const handling = velgHandling(state, { bot: 'greedy' });
    steps.push({ state, handling });
    ({ state } = utfør(state, handling));
  }
  return steps;
}

/**
 * @param {string} name
 * @param {BotValg} valg
 * @param {number} rounds
 */
function timeBot(name, valg, rounds) {
  /** @type {{ fase: string, ms: number }[]} */
  const decisions = [];
  for (let frø = 0; frø < rounds; frø++) {
    for (let state = opprettSpill({}, frø); state.iTur !== null; ) {
      const start = now();
      const handling = velgHandling(state, { ...valg, frø });
      decisions.push({ fase: state.fase, ms: now() - start });
      ({ state } = utfør(state, handling));
    }
  }
  const cards = decisions.filter(({ fase }) => fase === 'SPILL');
  const mean = (cards.reduce((sum, { ms }) => sum + ms, 0) / cards.length).toFixed(2);
  const slowest = Math.max(...decisions.map(({ ms }) => ms)).toFixed(0);
  console.log(`velgHandling, ${name}: ${mean} ms for each card; the slowest decision took ${slowest} ms`);
}

console.log(`the first call: ${millis(opprettSpill).toFixed(0)} ms`);
const script = readFileSync(new URL('../dist/wasm.js', import.meta.url));
console.log(`the module: ${atob(base64).length} bytes; as a script ${script.length}, gzipped ${gzipSync(script).length}`);

const games = [1, 2, 3, 4, 5].map(greedyGame);
const steps = games.flat();
rate('utfør, each on the last state', steps.length, () =>
  games.map((game) => game.reduce((state, { handling }) => utfør(state, handling).state, game[0].state)));
const scattered = [...steps].reverse();
rate('utfør, on states that must be checked anew', steps.length, () =>
  scattered.forEach(({ state, handling }) => utfør(state, handling)));

let log = new GameLog({ id: 'bench' });
rate('GameLog.append', games[0].length, () => {
  log = new GameLog({ id: 'bench', frø: 1 });
  games[0].forEach(({ handling }) => log.append(handling));
});
const bytes = log.toBytes();
rate('verify of a log', 100 * games[0].length, () => Array.from({ length: 100 }, () => verify(bytes)));

timeBot('10 worlds and 6 exact tricks', { verdener: 10, terskel: 6 }, 20);
timeBot('by default', {}, 20);
timeBot('MAKS_STYRKE', MAKS_STYRKE, 4);
timeBot('master', { bot: 'master' }, 4);
