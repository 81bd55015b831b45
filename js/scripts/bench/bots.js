/** @import { BotValg } from 'amerikaner-replay' */
import { opprettSpill, utfør, velgHandling } from 'amerikaner-replay';

/**
 * @param {string} name
 * @param {BotValg} valg
 * @param {number} rounds
 */
export function timeBot(name, valg, rounds) {
  /** @type {{ fase: string, ms: number }[]} */
  const decisions = [];
  const clock = globalThis.performance ?? Date;
  for (let frø = 0; frø < rounds; frø++) {
    for (let state = opprettSpill({}, frø); state.iTur !== null;) {
      const start = clock.now();
      const handling = velgHandling(state, { ...valg, frø });
      decisions.push({ fase: state.fase, ms: clock.now() - start });
      ({ state } = utfør(state, handling));
    }
  }
  const cards = decisions.filter(({ fase }) => fase === 'SPILL');
  const mean = (cards.reduce((sum, { ms }) => sum + ms, 0) / cards.length).toFixed(2);
  const slowest = Math.max(...decisions.map(({ ms }) => ms)).toFixed(0);
  return `velgHandling, ${name}: ${mean} ms for each card; the slowest decision took ${slowest} ms`;
}
