// `node run.js FOLDER` runs the `*.test.js` of that folder in each browser of BROWSERS, side by side.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const [folder] = process.argv.slice(2);

/** The files share one process and one browser, since starting Firefox takes longer than most tests. */
async function runHere() {
  const tests = readdirSync(new URL(folder, import.meta.url)).filter((name) => name.endsWith('.test.js'));
  if (tests.length === 0) throw new Error(`${folder} has no tests`);
  await Promise.all(tests.map((name) => import(`./${folder}/${name}`)));
}

async function runIn(browser) {
  const child = spawn(process.execPath, ['--test-reporter=spec', fileURLToPath(import.meta.url), folder], {
    env: { ...process.env, TEST_BROWSER: browser },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [printed, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  console.log(`${browser}\n${printed}`);
  if (status !== 0) process.exitCode = 1;
}

if (process.env.TEST_BROWSER) await runHere();
else await Promise.all((process.env.BROWSERS ?? 'chromium,firefox').split(',').map(runIn));
