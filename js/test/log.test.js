import assert from 'node:assert/strict';
import { test } from 'node:test';
import { GameLog, velgHandling, verify } from 'amerikaner-replay';
import { GameLog as SmallLog } from 'amerikaner-replay/engine';
import { command, fixtureBytes, parseLines, project } from './support.js';

const OUTSIDE_VALUE = '7,11,19';
const PLAYERS = [
  'Åse',
  { bot: 'pimc:max:worlds=3:nodes=2000' },
  { name: 'Rask', bot: 'pimc:quality:ms=2' },
  { bot: 'master:worlds=4' },
  { bot: 'neat' },
];
const newLog = () => new GameLog({ id: 'fredag', regler: { antallSpillere: 5, antallRunder: 2 }, players: PLAYERS });
const move = (log) => (log.state.iTur === 0 ? log.append(velgHandling(log.state, { bot: 'greedy' })) : log.playBot());

function played(log = newLog()) {
  while (log.status === 'running') move(log);
  return log;
}

test('the command verifies a recorded game in both forms, down to the bots, and says what we say', () => {
  const log = played();
  for (const file of [log.toBytes(), log.toText()]) {
    const report = JSON.parse(command(['verify', '--bots', '--require-finished'], file));
    assert.deepEqual([report.ok, report.checked], [true, ['rules', 'hashes', 'bots']]);
    assert.ok(report.bots.decisions > 70);
    assert.deepEqual(verify(file, { bots: true, requireFinished: true }), report);
    assert.equal(JSON.parse(command(['list'], file)).head, log.head);
  }
});

test('a log holds the genome of its neat seat', () => {
  assert.equal(parseLines(newLog().toText())[0].kind, 'genome');
});

test('a saved game can be played on', () => {
  const log = newLog();
  for (let step = 0; step < 10; step++) move(log);
  for (const file of [log.toBytes(), log.toBytes().buffer, log.toText()]) {
    const [again] = GameLog.read(file);
    assert.deepEqual([again.id, again.head, again.state, again.players], ['fredag', log.head, log.state, log.players]);
    assert.ok(verify(played(again).toBytes(), { bots: true, requireFinished: true }).ok);
  }
});

test('each game of a file becomes a log of its own', () => {
  const file = fixtureBytes('bots/greedy-1-random-1.amlog');
  const reports = GameLog.read(file).map((log) => verify(log.toBytes()));
  assert.ok(reports.length > 1 && reports.every(({ ok, games }) => ok && games === 1));
  assert.equal(
    reports.reduce((sum, { actions }) => sum + actions, 0),
    verify(file).actions,
  );
});

test('a refused move, or an edit of what was handed out, changes nothing', () => {
  const log = new GameLog({ id: 'a', frø: 42, players: [null, 'Kari', { bot: 'greedy' }, null] });
  assert.throws(() => log.playBot(), { code: 'person-seat' });
  assert.throws(() => log.append({ type: 'BUD', spiller: 1, bud: 4 }), { code: 'bid-out-of-range', paragraph: 3 });
  log.append({ type: 'BUD', spiller: 1, bud: 7 });
  const before = structuredClone([log.toBytes(), log.state, log.players]);
  assert.throws(() => log.append({ type: 'BUD', spiller: 2, bud: 'PASS' }), { code: 'bot-seat' });
  log.toBytes().fill(0);
  log.state.hender.pop();
  log.players[2].bot.name = 'pimc';
  assert.deepEqual([log.toBytes(), log.state, log.players], before);
});

test("a head tells nothing, since the game's key is random", () => {
  const frø = '5e'.repeat(32);
  assert.notEqual(new GameLog({ id: 'a', frø }).head, new GameLog({ id: 'a', frø }).head);
});

test('a numeric seed gives a simulated game, never a live one', () => {
  const origin = (frø) => JSON.parse(new GameLog({ id: 'a', frø }).toText().split('\n')[0]).origin;
  assert.deepEqual([42, '5e'.repeat(32), undefined].map(origin), ['simulated', 'live', 'live']);
});

test('a changed or cut log never passes, and cannot be read', () => {
  const bytes = played().toBytes();
  for (let at = 0; at < bytes.length; at += 97) {
    for (const damaged of [bytes.with(at, bytes[at] ^ 1), bytes.subarray(0, at)]) {
      assert.equal(verify(damaged).ok, false, `byte ${at}`);
      assert.throws(
        () => GameLog.read(damaged),
        ({ code }) => code !== undefined && code !== 'internal',
      );
    }
  }
});

test("a transcript's fault is reported with its place", () => {
  const lines = parseLines(fixtureBytes('games/match-3p-t30.jsonl').toString());
  lines[2].handling.bud = 5;
  const { ok, findings } = verify(lines.map((line) => JSON.stringify(line)).join('\n'), { name: 'friday.jsonl' });
  assert.deepEqual(
    [ok, findings.map(({ game, line, step, code }) => [game, line, step, code])],
    [false, [['friday', 3, 1, 'bid-too-low']]],
  );
});

test('what is asked for and missing is no pass', () => {
  const codes = (data, options) => {
    const { ok, findings, unchecked } = verify(data, options);
    return [ok, ...[...findings, ...unchecked].map(({ code }) => code)];
  };
  const running = newLog().toBytes();
  assert.deepEqual(codes(running), [true]);
  assert.deepEqual(codes(''), [false, 'no-games']);
  assert.deepEqual(codes(running, { game: 'other' }), [false, 'no-games']);
  assert.deepEqual(codes(running, { expectGames: 2 }), [false, 'game-count']);
  assert.deepEqual(codes(running, { requireFinished: true }), [false, 'unfinished']);
  assert.deepEqual(codes(running, { require: ['seal'] }), [false, 'level-unchecked']);
});

test('it checks the deals, a seal and a score sheet as the command does', () => {
  const [file, key, checkpoint, commitment] = ['games.amlog', 'club.key.pub', 'seal.txt', 'revealed.json'].map(
    (name) => `released/v1/${name}`,
  );
  const flags = Object.entries({ key, checkpoint, commitment }).flatMap(([flag, name]) => [
    `--${flag}`,
    project(`fixtures/${name}`),
  ]);
  const proofs = {
    key: fixtureBytes(key).toString(),
    checkpoint: fixtureBytes(checkpoint),
    commitment: fixtureBytes(commitment),
  };
  const check = (value) => verify(fixtureBytes(file), { ...proofs, name: 'stdin', outsideValues: [value] });
  assert.deepEqual(
    check(OUTSIDE_VALUE),
    JSON.parse(command(['verify', ...flags, '--outside-value', OUTSIDE_VALUE], fixtureBytes(file))),
  );
  // The file also has games of no tournament, so `deals` holds only for a part.
  assert.deepEqual(check(OUTSIDE_VALUE).checked, ['rules', 'hashes', 'bots', 'seal']);
  assert.match(check(OUTSIDE_VALUE).verdict.open[0].text, /it holds for \d+ of/);
  assert.equal(check('other dice').findings[0].code, 'other-outside-value');
  assert.equal(verify(fixtureBytes(file), { checkpoint: proofs.checkpoint }).unchecked[0].code, 'unused-evidence');
  assert.deepEqual(verify(fixtureBytes('paper/sheet.csv'), { name: 'sheet.csv' }).checked, ['scores']);
});

test('the engine alone composes letters as the command does', () => {
  const log = new SmallLog({ id: 'fredag', players: ['A\u030ase', 'Ωμέγα', 'Kari', 'Per'] });
  // A line with a decomposed name is written with escapes, so that reading keeps the name.
  const text = log.toText().replace('m\\u00e5lPoeng', 'ma\u030alPoeng');
  assert.notEqual(text, log.toText());
  assert.equal(SmallLog.read(text)[0].head, log.head);
  assert.equal(JSON.parse(command(['list'], text)).head, log.head);
});

test('each faulty input gives its right result with no options but its evidence', () => {
  const fault = (name) => fixtureBytes(`../tests/cli/data/faults/${name}`);
  const codes = ({ findings, unchecked }) => [...findings, ...unchecked].map(({ code }) => code);
  const proved = (folder, more) =>
    verify(fault(`${folder}/evening.amlog`), {
      commitment: fault(`${folder}/commitment.json`),
      signedHeads: [1, 2].map((round) => fault(`${folder}/head-${round}.txt`)),
      outsideValues: ['35166241', '22614453'],
      ...more,
    });
  assert.deepEqual(codes(verify(fault('steered-bot.amlog'))), ['bot-move']);
  assert.deepEqual(verify(fault('steered-bot.amlog'), { noBots: true }).checked, ['rules', 'hashes']);
  for (const options of [{}, { bots: true }])
    assert.deepEqual(codes(verify(fault('slow-audit.amlog'), options)), ['too-many-worlds']);
  assert.deepEqual(codes(proved('swapped-names')), ['name-taken', 'name-taken']);
  assert.equal(proved('bots-in-disguise').botPlayers[0].name, 'Ola');
  assert.equal(proved('own-checkpoint', { checkpoint: fault('own-checkpoint/checkpoint.txt') }).checked.length, 5);
  const fridays = verify(['oslo', 'bergen', 'tromso'].map((club) => fault(`three-fridays/${club}.amlog`)));
  assert.deepEqual([fridays.verdict.grade, fridays.tournaments.length], ['not-proved', 3]);
  assert.ok(
    verify(fault('spaced-dice/evening.amlog'), {
      commitment: fault('spaced-dice/commitment.json'),
      outsideValues: ['35166241'],
    }).ok,
  );
});

test('a log that the module has dropped comes back with its bots’ moves and their receipts', () => {
  const players = [{ bot: 'pimc:fast' }, { bot: 'greedy' }, { bot: 'greedy' }, { bot: 'greedy' }];
  const log = new GameLog({ id: 'old', regler: { antallRunder: 1 }, players });
  for (let moves = 0; moves < 12; moves++) log.playBot();
  const [{ head }, file] = [log, new GameLog({ id: 'new' }).toBytes()];
  for (let others = 0; others < 17_000; others++) GameLog.read(file)[0].state;
  assert.ok(verify(log.toBytes(), { bots: true }).ok);
  assert.equal(log.head, head);
});
