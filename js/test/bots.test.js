import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  BotAgent,
  GameLog,
  KVALITET_3S,
  MAKS_MS_3S,
  MAKS_STYRKE,
  opprettSpill,
  utfør,
  velgHandling,
} from 'amerikaner-replay';
import { roundFrom } from './support.js';

const BOTS = ['random', 'greedy', 'pimc', 'master:worlds=8', 'neat'];
const round = roundFrom(opprettSpill({}, 42));
const lead = round.find(({ fase }) => fase === 'SPILL');

/** Makes time pass by a millisecond each time it is read, so that no test depends on the machine's speed. */
function tickingClock(t) {
  const clock = { ms: 0 };
  t.mock.method(performance, 'now', () => ++clock.ms);
  return clock;
}

test('every bot makes legal moves at every table, and then asks for the next round', () => {
  for (const bot of BOTS) {
    for (const antallSpillere of [3, 4, 5, 6]) {
      let state = opprettSpill({ antallSpillere, målPoeng: 1000 }, antallSpillere);
      while (state.spilteRunder === 0) ({ state } = utfør(state, velgHandling(state, { bot, frø: 1 })));
      assert.ok(state.fase === 'FERDIG' || velgHandling(state, { bot }).type === 'NESTE');
    }
  }
});

test('neither the hidden cards nor the seed change a move, also under the default key', (t) => {
  t.mock.method(crypto, 'getRandomValues', (bytes) => bytes.fill(7));
  for (const state of round.filter(({ bord, stikkSpilt }) => bord.length === 0 && stikkSpilt === 0)) {
    const [a, b] = [0, 1, 2, 3].filter((seat) => seat !== state.iTur && seat !== state.makker);
    const other = { ...state, frø: 43, hender: state.hender.with(a, state.hender[b]).with(b, state.hender[a]) };
    for (const bot of BOTS) {
      assert.deepEqual(velgHandling(other, { bot }), velgHandling(state, { bot }));
      assert.deepEqual(new BotAgent(state.iTur, { bot }).beslutt(other, Infinity), velgHandling(state, { bot }));
    }
  }
});

test('a key makes moves repeatable, and without one they vary', () => {
  const discard = round.find(({ fase }) => fase === 'VRAK');
  const kinds = (valg) => new Set(Array.from({ length: 10 }, () => JSON.stringify(velgHandling(discard, valg)))).size;
  assert.equal(kinds({ bot: 'random', frø: 0 }), 1);
  assert.ok(kinds({ bot: 'random' }) > 1);
});

test("the original's options are the bot's settings", () => {
  const moves = (valg) => round.map((state) => velgHandling(state, { ...valg, frø: 5 }));
  assert.deepEqual(moves({ verdener: 3, terskel: 8, nodeTak: 50 }), moves({ bot: 'pimc:worlds=3:exact=8:nodes=50' }));
  assert.notDeepEqual(moves({ verdener: 3, terskel: 8, nodeTak: 50 }), moves({ verdener: 3, terskel: 8 }));
  assert.deepEqual(moves({ verdener: 1, terskel: Infinity, nodeTak: Infinity }), moves({ bot: 'pimc:max:worlds=1' }));
  assert.throws(() => velgHandling(lead, { bot: 'clever' }), { code: 'unknown-bot', message: /clever/ });
});

test("the presets are the command's", () => {
  const { players } = new GameLog({ id: 'a', players: [{ bot: 'pimc:quality' }, { bot: 'pimc:max' }, null, null] });
  assert.equal(
    players[0].bot.settings,
    `worlds=${KVALITET_3S.verdener},exact=${KVALITET_3S.terskel},ms=${KVALITET_3S.tidsbudsjettMs}`,
  );
  assert.equal(players[1].bot.settings, `worlds=${MAKS_STYRKE.verdener},exact=${MAKS_STYRKE.terskel}`);
  assert.equal(MAKS_MS_3S, 2650);
});

test("time budgets follow the host's clock", (t) => {
  const clock = tickingClock(t);
  const agent = new BotAgent(lead.iTur, KVALITET_3S);
  for (const think of [
    () => utfør(lead, velgHandling(lead, { ...KVALITET_3S, tidsbudsjettMs: 100.5 })),
    () => utfør(lead, velgHandling(lead, { bot: 'master', verdener: 10_000, tidsbudsjettMs: 100 })),
    () => assert.equal(agent.pondre(lead, 100), true),
    () => utfør(lead, agent.beslutt(lead, 100)),
  ]) {
    clock.ms = 0;
    think();
    assert.ok(clock.ms > 90 && clock.ms <= 100, `${clock.ms} ms`);
  }
});

test('with no time left an agent moves on what it has pondered', (t) => {
  tickingClock(t);
  const differs = (state) =>
    JSON.stringify(velgHandling(state, { frø: 1 })) !== JSON.stringify(velgHandling(state, { bot: 'greedy' }));
  const state = round.find(differs);
  const agent = new BotAgent(state.iTur, { frø: 1 });
  assert.deepEqual(agent.beslutt(state, -5), velgHandling(state, { bot: 'greedy' }));
  while (agent.pondre(state, 500));
  assert.deepEqual(agent.beslutt(state, 0), velgHandling(state, { frø: 1 }));
});

test('an agent ponders off turn, and moves only on its own', () => {
  const agent = new BotAgent((lead.iTur + 1) % 4);
  assert.equal(agent.pondre(lead, 0), true);
  assert.equal(agent.pondre(lead, Infinity), false);
  assert.throws(() => agent.beslutt(lead), { code: 'not-your-turn' });
  assert.deepEqual(agent.beslutt(round.at(-1)), { type: 'NESTE' });
});

test('a finished game has no move', () => {
  const end = roundFrom(opprettSpill({ antallRunder: 1 }, 42)).at(-1);
  assert.throws(() => velgHandling(end), { code: 'wrong-phase' });
  assert.throws(() => new BotAgent(0).beslutt(end), { code: 'wrong-phase' });
  assert.equal(new BotAgent(0).pondre(end, 10), false);
});
