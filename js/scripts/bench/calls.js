// The engine's calls against a trip of each state through JSON. It runs under Node and under Hermes.
/** @import { Handling, State } from 'amerikaner-replay' */
import {
  GameLog,
  lovligeHandlinger,
  lovligeKort,
  opprettSpill,
  spillerVisning,
  utfør,
  velgHandling,
  verify,
} from 'amerikaner-replay';

const ROUNDS = 7;
const LEAST_MILLIS = 150;

/**
 * Microseconds for each of the calls that `work` makes.
 * @param {number} calls
 * @param {() => unknown} work
 */
function micros(calls, work) {
  const start = Date.now();
  let runs = 0;
  for (; Date.now() - start < LEAST_MILLIS; runs++) work();
  return (1000 * (Date.now() - start)) / (runs * calls);
}

/** @param {number[]} values */
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** @param {string} frø */
function greedyGame(frø) {
  /** @type {{ state: State, handling: Handling }[]} */
  const steps = [];
  for (let state = opprettSpill({}, frø); state.fase !== 'FERDIG';) {
    const handling = velgHandling(state, { bot: 'greedy', frø });
    steps.push({ state, handling });
    ({ state } = utfør(state, handling));
  }
  return steps;
}

/**
 * @param {number} gameCount
 * @param {(line: string) => void} say
 */
export function timeCalls(gameCount, say) {
  const seeds = Array.from({ length: gameCount }, (_, number) => `a${number}`.repeat(32));
  const games = seeds.map(greedyGame);
  const steps = games.flat();
  const scattered = steps.map((_, place) => steps[(place * 7919) % steps.length]);
  const record = () =>
    games.map((game, number) => {
      const log = new GameLog({ id: 'bench', frø: seeds[number] });
      for (const { handling } of game) log.append(handling);
      return log;
    });
  const files = record().map((log) => log.toBytes());
  const baseline = () => steps.forEach(({ state }) => JSON.parse(JSON.stringify(state)));
  for (const [name, work] of Object.entries({
    'the baseline': baseline,
    'utfør, on the last state': () =>
      games.map((game) => game.reduce((state, { handling }) => utfør(state, handling).state, game[0].state)),
    'utfør, on any state': () => scattered.forEach(({ state, handling }) => utfør(state, handling)),
    'spillerVisning, on any state': () => scattered.forEach(({ state }) => spillerVisning(state, 1)),
    'lovligeHandlinger, on any state': () => scattered.forEach(({ state }) => lovligeHandlinger(state)),
    'lovligeKort, on any state': () => scattered.forEach(({ state }) => lovligeKort(state, state.iTur ?? 0)),
    'GameLog.append': record,
    'verify of a log': () => files.map((file) => verify(file)),
  })) {
    const pairs = Array.from({ length: ROUNDS }, () => [micros(steps.length, work), micros(steps.length, baseline)]);
    const [time, ratio] = [median(pairs.map(([own]) => own)), median(pairs.map(([own, peer]) => own / peer))];
    say(`${name}: ${time.toFixed(1)} µs, ${Math.round(1e6 / time)} a second, ${ratio.toFixed(3)} baselines`);
  }
}
