// How long the checker takes for an evening, from the choice of files to the verdict, in a page that was just opened:
// With WITNESS, a file from `cargo bench --bench phones` takes the place of an evening of bots.
// CHECKER=js/dist/checker.html COMMAND=amerikaner-replay TEST_BROWSER=chromium node tools/web/checker/measure.js
import { rmSync, statSync } from 'node:fs';
import { test } from 'node:test';
import { DICE, playEvening } from './evening.js';
import { add, setDice, withChecker } from './page.js';

test('an evening of 40 signing players', { skip: !process.env.WITNESS }, async () => {
  for (let run = 0; run < 5; run++) {
    await withChecker(async (page) => {
      const start = performance.now();
      const { proved } = await add(page, process.env.WITNESS);
      console.log(
        `${statSync(process.env.WITNESS).size} bytes, ${proved}: ${Math.round(performance.now() - start)} ms`,
      );
    });
  }
});

test('an evening of 40 players', { skip: Boolean(process.env.WITNESS) }, async () => {
  const { folder, path } = playEvening();
  for (let run = 0; run < 5; run++) {
    await withChecker(async (page) => {
      await setDice(page, DICE);
      const start = performance.now();
      const { proved } = await add(page, path('friday.amlog'), path('commitment.json'));
      console.log(
        `${statSync(path('friday.amlog')).size} bytes, ${proved}: ${Math.round(performance.now() - start)} ms`,
      );
    });
  }
  rmSync(folder, { recursive: true });
});
