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

/** @param {Buffer} wasm */
async function run(wasm) {
  const folder = mkdtempSync(join(tmpdir(), 'amerikaner-replay-'));
  const tool = (/** @type {string} */ name, /** @type {string[]} */ ...words) =>
    promisify(execFile)(process.execPath, [join(binaryen, 'bin', name), ...FEATURES, ...words], { cwd: folder });
  try {
    writeFileSync(join(folder, 'in.wasm'), wasm);
    await tool('wasm-opt', 'in.wasm', '--llvm-nontrapping-fptoint-lowering', '-o', 'lowered.wasm');
    await tool('wasm2js', 'lowered.wasm', '-O1', '--emscripten', '-o', 'out.js');
    return readFileSync(join(folder, 'out.js'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * Gives a script that declares `instantiate`, which makes an instance from its imports.
 * @param {Buffer} wasm
 */
export async function translate(wasm) {
  const hash = hashOf([wasm, readFileSync(join(binaryen, 'package.json')), readFileSync(new URL(import.meta.url))]);
  return (await cached('translated', hash, () => run(wasm))).toString();
}
