// A whole game that is the same wherever it runs, recorded and audited.
import { BotAgent, GameLog, velgHandling, verify } from 'amerikaner-replay';

const log = new GameLog({ id: 'page', regler: { målPoeng: 30 }, frø: 42, players: [null, null, null, { bot: 'master:worlds=4' }] });
const agent = new BotAgent(0, { frø: 1 });
while (log.status === 'running') {
  const { state } = log;
  if (state.iTur === 3) log.playBot();
  else log.append(state.iTur === 0 ? agent.beslutt(state, Infinity) : velgHandling(state, { frø: 2 }));
}
console.log(`${log.state.fase} ${log.state.totalPoeng} ${verify(log.toBytes(), { bots: true }).checked}`);
