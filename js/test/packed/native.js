// What a React Native app does with the package. It prints the same wherever it runs.
import { GameLog, opprettSpill, utfør, velgHandling, verify } from 'amerikaner-replay';

const say = globalThis.print ?? console.log;

// A log's key is random, so this one has a fixed source, as an app has a real one.
Object.defineProperty(globalThis, 'crypto', { value: undefined, configurable: true, writable: true });
for (const make of [() => opprettSpill(), () => new GameLog({ id: 'a', frø: 1 })]) {
  try {
    say(make().id);
  } catch (error) {
    say(error.code, /crypto\.getRandomValues/.test(error.message));
  }
}
globalThis.crypto = { getRandomValues: (bytes) => bytes.fill(7) };

const players = ['Åse 🂡', { bot: 'greedy' }, { bot: 'pimc:fast' }, null];
const log = new GameLog({ id: 'app', regler: { antallRunder: 1 }, frø: 'ab'.repeat(32), players });
while (log.status === 'running') {
  const { state } = log;
  if (state.iTur === 1 || state.iTur === 2) log.playBot();
  else if (
    JSON.stringify(log.append(velgHandling(state, { bot: 'greedy' })).state) !==
    JSON.stringify(utfør(state, velgHandling(state, { bot: 'greedy' })).state)
  )
    say('differs');
  say(log.head);
}
const [again] = GameLog.read(log.toText());
say(again.head, again.players[0].name === players[0], verify(log.toBytes(), { bots: true }).checked.join());
