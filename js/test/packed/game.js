// A whole game that is the same wherever it runs, recorded and audited.
import { BotAgent, GameLog, velgHandling, verify } from 'amerikaner-replay';

// A log's key is random, so its own bot must be one that samples nothing.
const log = new GameLog({
  id: 'page',
  regler: { målPoeng: 30 },
  frø: 42,
  players: [null, null, null, { bot: 'greedy' }],
});
const agent = new BotAgent(0, { frø: 1 });
while (log.status === 'running') {
  const { state } = log;
  if (state.iTur === 3) log.playBot();
  else if (state.iTur === 0) log.append(agent.beslutt(state, Infinity));
  else log.append(velgHandling(state, { bot: 'master', verdener: 4, frø: 2 }));
}
console.log(`${log.state.fase} ${log.state.totalPoeng} ${verify(log.toBytes(), { bots: true }).checked}`);
