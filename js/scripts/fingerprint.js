// Prints the lines of tools/fingerprint, through the package: node fingerprint.js FILE... -- BOT...
import { readFileSync } from 'node:fs';
import { GameLog, opprettSpill, utfør, velgHandling, verify } from 'amerikaner-replay';

/** @param {string} name */
function audit(name) {
  const bytes = readFileSync(name);
  for (const log of GameLog.read(bytes, name)) console.log(`head ${name} ${log.id} ${log.head}`);
  const report = verify(bytes, { name, bots: true });
  // A transcript does not say who played, so it leaves the level `bots` unchecked.
  const problem = [...report.findings, ...report.unchecked].find(({ code }) => code !== 'level-unchecked');
  if (problem) throw new Error(`${name}: ${problem.message}`);
  console.log(`decisions ${name} ${report.bots.decisions}`);
}

/**
 * @param {string} bot
 * @param {number} seats
 */
function playRound(bot, seats) {
  let state = opprettSpill({ antallSpillere: seats }, `0${seats}`.repeat(32));
  while (state.iTur !== null) {
    const handling = velgHandling(state, { bot, frø: seats });
    console.log(`move ${bot} ${seats} ${JSON.stringify(handling)}`);
    ({ state } = utfør(state, handling));
  }
}

const words = process.argv.slice(2);
const split = words.indexOf('--');
words.slice(0, split).forEach(audit);
for (const bot of words.slice(split + 1)) [3, 4, 5, 6].forEach((seats) => playRound(bot, seats));
