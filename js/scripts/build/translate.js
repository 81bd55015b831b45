// A module as plain JavaScript, for engines that have no WebAssembly.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cached, hashOf, root } from './cache.js';

const binaryen = join(root, 'js/node_modules/binaryen');
const FEATURES = ['bulk-memory', 'bulk-memory-opt', 'sign-ext', 'nontrapping-float-to-int', 'mutable-globals'].map(
  (name) => `--enable-${name}`,
);

/**
 * Runs binaryen's tools in turn on the file `in`, and gives the file `out`.
 * @param {string} name of the result in the cache
 * @param {Buffer} wasm
 * @param {string[][]} commands
 */
function through(name, wasm, commands) {
  const hash = hashOf([wasm, readFileSync(join(binaryen, 'package.json')), readFileSync(new URL(import.meta.url))]);
  return cached(name, hash, async () => {
    const cwd = mkdtempSync(join(tmpdir(), 'amerikaner-replay-'));
    try {
      writeFileSync(join(cwd, 'in'), wasm);
      for (const [tool, ...words] of commands)
        await promisify(execFile)(process.execPath, [join(binaryen, 'bin', tool), ...FEATURES, ...words], { cwd });
      return readFileSync(join(cwd, 'out'));
    } finally {
      rmSync(cwd, { recursive: true });
    }
  });
}

/**
 * Gives a script that declares `instantiate`, which makes an instance from its imports.
 * @param {Buffer} wasm
 */
export async function translate(wasm) {
  const commands = [
    ['wasm-opt', 'in', '--llvm-nontrapping-fptoint-lowering', '-o', 'lowered.wasm'],
    ['wasm2js', 'lowered.wasm', '-O1', '--emscripten', '-o', 'out'],
  ];
  return (await through('translated', wasm, commands)).toString();
}

/**
 * Puts the copies of each generic function side by side, where gzip finds them, and drops the names.
 * @param {Buffer} wasm
 */
export function compact(wasm) {
  const passes = ['--reorder-functions-by-name', '--strip-debug', '--strip-producers', '--strip-target-features'];
  return through('compacted', wasm, [['wasm-opt', 'in', ...passes, '-o', 'out']]);
}
