// The package's size and speed: npm run build && npm run bench
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { MAKS_STYRKE, opprettSpill, verify } from 'amerikaner-replay';
import { buildSync } from 'esbuild';
import { timeBot } from './bench/bots.js';
import { timeCalls } from './bench/calls.js';
import { root } from './build/cache.js';
import { runInHermes } from './hermes.js';

for (const [name, call] of Object.entries({ engine: opprettSpill, 'bots and verify': () => verify('') })) {
  const start = performance.now();
  call();
  console.log(`the first call of ${name}: ${(performance.now() - start).toFixed(0)} ms`);
}
for (const entry of ['src/without-bots.js', 'src/index.js', 'dist/native/src/index.js']) {
  const [{ contents }] = buildSync({
    entryPoints: [join(root, 'js', entry)],
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  }).outputFiles;
  console.log(`a bundle of ${entry}: ${contents.length} bytes, gzipped ${gzipSync(contents).length}`);
}

timeCalls(5, console.log);
console.log(timeBot('10 worlds and 6 exact tricks', { verdener: 10, terskel: 6 }, 20));
console.log(timeBot('by default', {}, 20));
console.log(timeBot('MAKS_STYRKE', MAKS_STYRKE, 4));
console.log(timeBot('master', { bot: 'master' }, 4));

const app = mkdtempSync(join(tmpdir(), 'amerikaner-replay-'));
for (const path of ['package.json', 'dist/native'])
  cpSync(join(root, 'js', path), join(app, 'node_modules/amerikaner-replay', path), { recursive: true });
cpSync(join(root, 'js/scripts/bench'), app, { recursive: true });
writeFileSync(
  join(app, 'app.js'),
  `
  import { timeBot } from './bots.js';
  import { timeCalls } from './calls.js';
  globalThis.crypto = { getRandomValues: (bytes) => bytes.fill(7) };
  timeCalls(1, print);
  for (const bot of ['greedy', 'pimc:fast']) print(timeBot(bot, { bot }, 3));`,
);
console.log(`\nUnder Hermes:\n${await runInHermes(join(app, 'app.js'))}`);
rmSync(app, { recursive: true });
