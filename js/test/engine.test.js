import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  AmerikanerError,
  BotAgent,
  GameLog,
  lovligeEtterlys,
  lovligeHandlinger,
  lovligeKort,
  opprettSpill,
  spillerVisning,
  utfør,
  velgHandling,
  verify,
} from 'amerikaner-replay';
import { roundFrom } from './support.js';

const start = opprettSpill({}, 42);
const bid = { type: 'BUD', spiller: 1, bud: 7 };

function frozen(value) {
  if (value instanceof Object) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

test('without a seed the deals come from crypto.getRandomValues', (t) => {
  assert.notDeepEqual(opprettSpill().hender, opprettSpill().hender);
  t.mock.method(crypto, 'getRandomValues', (bytes) => bytes.fill(7));
  assert.equal(opprettSpill().frø, '07'.repeat(32));
  assert.deepEqual(opprettSpill({}, null), opprettSpill({}, '07'.repeat(32)));
  assert.equal(opprettSpill({}, 0).frø, 0);
});

test('a numeric seed counts modulo 2³², as in the original', () => {
  assert.deepEqual(opprettSpill({}, 2 ** 40 + 42), start);
  assert.deepEqual(opprettSpill({}, 42 - 2 ** 32), start);
});

test('a state is plain JSON in any key order, and is never changed', () => {
  for (const state of roundFrom(opprettSpill({ antallSpillere: 5, målPoeng: 50 }, 'ab'.repeat(32)))) {
    const stored = JSON.parse(JSON.stringify(Object.fromEntries(Object.entries(state).reverse())));
    assert.deepEqual(stored, state);
    const handling = frozen(velgHandling(frozen(state), { bot: 'greedy' }));
    assert.deepEqual(utfør(frozen(stored), handling), utfør(state, handling));
  }
});

test('a state that was edited after it was handed out is checked again', () => {
  const state = opprettSpill({}, 42);
  state.hender[0][0] = state.hender[1][0];
  assert.throws(() => utfør(state, bid), {
    code: 'malformed',
    message: /state: the state is impossible: .* dealt twice/,
  });
});

test('exactly the callable cards can be called', () => {
  const state = roundFrom(start).find(({ fase }) => fase === 'VELG');
  for (const trumf of 'SHRK') {
    const suit = Array.from({ length: 13 }, (_, rank) => ({ farge: trumf, verdi: rank + 2 }));
    const accepted = suit.filter((etterlyst) => {
      try {
        return utfør(state, { type: 'VELG', spiller: state.iTur, trumf, etterlyst });
      } catch {
        return false;
      }
    });
    assert.ok(accepted.length > 0 && accepted.length < 13);
    assert.deepEqual(lovligeEtterlys(state, trumf), accepted);
  }
  assert.deepEqual(lovligeEtterlys(start, 'S'), []);
});

test("a spectator's view has no cards", () => {
  const { deg, dinHånd, antallKort } = spillerVisning(start, null);
  assert.deepEqual([deg, dinHånd, antallKort], [null, [], [12, 12, 12, 12]]);
});

test('a refusal is an Error with its code and paragraph', () => {
  assert.throws(
    () => utfør(start, { ...bid, spiller: 2 }),
    (error) => {
      assert.ok(error instanceof Error && error instanceof AmerikanerError);
      assert.deepEqual([error.code, error.paragraph], ['not-your-turn', 10]);
      return true;
    },
  );
});

test('bad input names its place, and leaves the engine working', () => {
  const cycle = {};
  cycle.cycle = cycle;
  const deep = JSON.parse('['.repeat(1000) + ']'.repeat(1000));
  for (const [call, message] of [
    [() => opprettSpill({ målpoeng: 50 }), /^regler: unknown key "målpoeng"/],
    [() => opprettSpill({ antallRunder: NaN }), /^regler: antallRunder: .*NaN/],
    [() => opprettSpill({ antallSpillere: 7 }), /from 3 to 6/],
    [() => opprettSpill({}, NaN), /^frø: /],
    [() => opprettSpill({}, 0.5), /^frø: /],
    [() => opprettSpill({}, 'hemmelig'), /^frø: expected a whole number, or a string of 64 hex digits$/],
    [() => opprettSpill({}, 1n), /plain JSON/],
    [() => opprettSpill({ antallSpillere: 3, medByttekort: false }, 1), /^frø: a numeric seed needs all 52/],
    [() => utfør(start), /^handling: expected an action/],
    [() => utfør(start, { ...bid, bud: 'FOO' }), /^handling: bud: /],
    [() => utfør(start, { ...bid, bud: '\ud800' }), /^the arguments: /],
    [() => utfør(start, { type: 'SPILL', spiller: 1, kort: { farge: 'S', verdi: 15 } }), /kort\.verdi/],
    [() => utfør(undefined, bid), /^state: expected an object/],
    [() => utfør(cycle, bid), /^state must be plain JSON/],
    [() => lovligeHandlinger(deep), /^state: recursion limit/],
    [() => lovligeHandlinger(spillerVisning(start, 1)), /not a seat's view/],
    [() => lovligeKort(start, 4), /^spiller: the table has no seat 4/],
    [() => lovligeEtterlys(start, 'X'), /^trumf: /],
    [() => spillerVisning(start), /^spiller: /],
    [() => spillerVisning(start, -1), /^spiller: /],
    [() => velgHandling(start, { verdner: 5 }), /^valg: unknown key "verdner"/],
    [() => velgHandling(start, 5), /^valg: expected an object/],
    [() => velgHandling(start, { verdener: 0 }), /^verdener: /],
    [() => velgHandling(start, { tidsbudsjettMs: NaN }), /^tidsbudsjettMs: expected a number/],
    [() => velgHandling(start, { bot: 'greedy', terskel: 3 }), /^terskel: .*no settings/],
    [() => new BotAgent(6), /^plass: /],
    [() => new BotAgent(5).beslutt(start), /^plass: the table has no seat 5/],
    [() => new BotAgent(1).pondre(start), /^ms: expected a number/],
    [() => new GameLog(), /^options: expected an object/],
    [() => new GameLog({ id: '' }), /id must not be empty/],
    [() => new GameLog({ id: 'a', players: ['Kari'] }), /1 players for 4 seats/],
    [() => new GameLog({ id: 'a', players: [{ bott: 'pimc' }] }), /^players: unknown key/],
    [() => verify({}), /^data: /],
    [() => verify('', { bot: true }), /^options: unknown key "bot"/],
    [() => verify('', { require: ['rule'] }), /^require: the levels are/],
  ]) {
    assert.throws(call, { name: 'AmerikanerError', code: 'malformed', message }, String(call));
    assert.deepEqual(utfør(start, bid).hendelser, [bid]);
  }
});

test('no odd value in any field of a state or an action breaks the engine', () => {
  const state = roundFrom(start)[20];
  const handling = velgHandling(state, { bot: 'greedy' });
  let refused = 0;
  for (const odd of [null, -1, 2 ** 32, 1e308, 0.5, '', 'x', [], [[]], {}, true]) {
    const calls = [
      ...Object.keys(state).map((key) => () => velgHandling({ ...state, [key]: odd }, { verdener: 1 })),
      ...Object.keys(handling).map((key) => () => utfør(state, { ...handling, [key]: odd })),
    ];
    for (const call of calls) {
      try {
        call();
      } catch (error) {
        assert.equal(error.code, 'malformed', error.message);
        refused++;
      }
    }
  }
  assert.ok(refused > 300, String(refused));
});

test('a failure inside the module loses no log and no agent', (t) => {
  const [log, agent] = [new GameLog({ id: 'a', frø: 42 }), new BotAgent(2, { frø: 1 })];
  const { state } = log.append(bid);
  const expected = agent.beslutt(state, Infinity);
  let readings = 0;
  const clock = t.mock.method(performance, 'now', () => (++readings < 4 ? 0 : assert.fail('the clock broke')));
  assert.throws(() => agent.beslutt(state), { code: 'internal', message: /the clock broke/ });
  clock.mock.restore();
  log.append(agent.beslutt(state, Infinity));
  assert.deepEqual(log.state, utfør(state, expected).state);
});
