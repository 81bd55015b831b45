// Builds all that is in dist/. With `--modules` it builds only what src/ imports, and needs no npm package.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { publish, root } from './build/cache.js';
import { embed } from './build/embed.js';
import { compile, fail } from './build/rust.js';
import { compact, translate } from './build/translate.js';

const isWhole = !process.argv.includes('--modules');
if (isWhole && !existsSync(join(root, 'js/node_modules/binaryen'))) {
  // Standard output is left to `npm pack`, whose own options must not reach this command.
  const words = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--no-dry-run'];
  const npm = spawnSync('npm', words, {
    cwd: join(root, 'js'),
    stdio: ['ignore', 2, 2],
    shell: process.platform === 'win32',
  });
  if (npm.status !== 0) fail('npm could not install the tools of the build.');
}

const [full, plain] = [compile('full'), isWhole ? compile('plain') : undefined];
const small = Promise.resolve(plain)
  .then(() => compile('small'))
  .then((wasm) => (isWhole ? compact(wasm) : wasm));
const translated = plain?.then(translate);
// Nothing is left running when one of them fails.
for (const outcome of await Promise.allSettled([full, small, translated])) {
  if (outcome.status === 'rejected') fail(String(outcome.reason));
}
publish('dist/full.js', embed(await full));
publish('dist/small.js', embed(await small));
publish('LICENSE', readFileSync(join(root, 'LICENSE'), 'utf8'));
if (translated) {
  (await import('./build/common-js.js')).publishCommonJs(await translated);
  (await import('./build/checker.js')).publishChecker();
  (await import('./build/witness.js')).publishWitness();
}
