// The way through numbers against the way through text, and what a program leaves behind.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  GameLog,
  lovligeHandlinger,
  lovligeKort,
  opprettSpill,
  spillerVisning,
  utfør,
  velgHandling,
} from 'amerikaner-replay';
import * as lean from 'amerikaner-replay/engine';
import { packState } from '../src/pack.js';
import { small } from '../src/small.js';
import { command, parseLines, roundFrom } from './support.js';

const TABLES = [
  { antallSpillere: 3 },
  {},
  { antallSpillere: 5, førsteBud: 'GIVER', vinnerregel: 'HØYEST' },
  { antallSpillere: 6, amerikaner: 'ALENE' },
  { medByttekort: false, amerikaner: 'ALENE_UTEN_TRUMF', budvinnerFaktor: 1 },
];

/** The same state, which only the reader of text takes. */
const asText = (state) => ({ toJSON: () => state });

function outcome(call) {
  try {
    return call();
  } catch ({ code, message }) {
    return { code, message };
  }
}

test('views and events are those of the command, to the letter', () => {
  TABLES.forEach((regler, frø) => {
    const log = new GameLog({ id: 'a', regler: { ...regler, antallRunder: 3 }, frø: `${frø}f`.repeat(32) });
    const steps = [];
    while (log.status === 'running')
      steps.push(log.append(velgHandling(log.state, { bot: 'random', frø: steps.length })));
    const lines = parseLines(command(['replay', '--views'], log.toBytes())).filter((line) => line.handling);
    const told = steps.map(({ state, handling, hendelser }) => [
      handling,
      hendelser,
      state.hender.map((_, seat) => spillerVisning(state, seat)),
    ]);
    assert.equal(
      JSON.stringify(told),
      JSON.stringify(lines.map(({ handling, hendelser, visninger }) => [handling, hendelser, visninger])),
    );
  });
});

test('every state that is handed out goes back in as numbers', (t) => {
  const states = TABLES.flatMap((regler, number) =>
    roundFrom(opprettSpill(regler, number % 2 ? 2 ** 32 - number : 'f0'.repeat(32))),
  );
  const text = t.mock.method(small, 'ask');
  states.reverse().forEach(lovligeHandlinger);
  assert.equal(text.mock.callCount(), 0);
  assert.equal(packState(new Int32Array(512), asText(states[0])), 0);
});

test('an edit in place of any field counts as it does in text', () => {
  const round = roundFrom(opprettSpill({ antallSpillere: 5 }, 42));
  let refused = 0;
  for (const state of [round[0], round[20], round.at(-1)]) {
    const edit = (parent) => {
      for (const [key, value] of Object.entries(parent)) {
        if (value instanceof Object) edit(value);
        for (const other of [
          null,
          -1,
          0,
          1,
          0.25,
          2 ** 32,
          'S',
          '1',
          true,
          [],
          undefined,
          typeof value === 'number' ? value + 1 : {},
        ]) {
          lovligeKort(state, 0);
          parent[key] = other;
          const ours = outcome(() => spillerVisning(state, 1));
          assert.deepEqual(
            ours,
            outcome(() => spillerVisning(asText(state), 1)),
            `${key} = ${other}`,
          );
          refused += 'code' in ours;
          parent[key] = value;
        }
      }
    };
    edit(state);
  }
  assert.ok(refused > 5000, String(refused));
});

test('a program can keep more logs than a module does, and those that it drops leave nothing', () => {
  const bid = { type: 'BUD', spiller: 1, bud: 7 };
  const kept = new lean.GameLog({ id: 'kept', frø: 42 });
  kept.append(bid);
  const { head, state } = kept;
  const churn = () => {
    for (let log = 0; log < 18_000; log++) new lean.GameLog({ id: 'dropped', frø: 42 }).append(bid);
    return small.instance().memory.buffer.byteLength;
  };
  const [first, second] = [churn(), churn()];
  assert.ok(second < 1.1 * first && second < 64 << 20, `${first} and ${second} bytes`);
  assert.equal(small.ask({ call: 'summary', log: 0 }), null);
  const pass = { type: 'BUD', spiller: 2, bud: 'PASS' };
  assert.deepEqual([kept.head, kept.append(pass).state], [head, utfør(state, pass).state]);
  assert.equal(GameLog.read(kept.toBytes())[0].head, kept.head);
});

test('the engine alone says where the bots are', () => {
  assert.throws(() => new lean.GameLog({ id: 'a', players: [{ bot: 'greedy' }, null, null, null] }), {
    code: 'unsupported',
    message: /has no bots/,
  });
});
