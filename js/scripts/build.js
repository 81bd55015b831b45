// Builds the Rust core for wasm32, and writes it to dist/wasm.js. It needs no npm package.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const TARGET = 'wasm32-unknown-unknown';
/** Chromium compiles no more than this synchronously on its main thread. */
const MOST_BYTES = 8_000_000;

const root = fileURLToPath(new URL('../..', import.meta.url));
const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'amerikaner-replay');

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/** An environment whose Rust has the target: this one, or one with the toolchain that .ci/platforms installs. */
function findToolchain() {
  const cached = { ...process.env, PATH: join(cache, 'rust', 'bin') + delimiter + process.env.PATH };
  const found = [process.env, cached].find((env) => {
    const rustc = spawnSync('rustc', ['--print', 'target-libdir', '--target', TARGET], { cwd: root, env, encoding: 'utf8' });
    return rustc.status === 0 && existsSync(rustc.stdout.trim());
  });
  return found ?? fail(`This package is built with Rust 1.94 or newer and its ${TARGET} target, and no such Rust was found.
With rustup (https://rustup.rs):

  rustup target add ${TARGET}

Or without, from conda-forge:

  micromamba create -y -p "${join(cache, 'rust')}" -c conda-forge rust=1.94.0 rust-std-${TARGET}=1.94.0
`);
}

/** @param {NodeJS.ProcessEnv} env */
function compile(env) {
  const flags = [
    // For the networks of `master`. These instructions give the same bits everywhere, unlike relaxed SIMD.
    '-Ctarget-feature=+simd128',
    // Panic messages name source files, and should not tell where the builder keeps them.
    `--remap-path-prefix=${process.env.CARGO_HOME || join(homedir(), '.cargo')}=cargo`,
  ];
  const cargo = spawnSync('cargo', [
    'rustc', '--locked', '--release', '--package', 'amerikaner-replay-wasm', '--target', TARGET,
    '--config', `target.${TARGET}.rustflags=${JSON.stringify(flags)}`,
    '--message-format', 'json-render-diagnostics', '--', '-C', 'strip=symbols',
  ], { cwd: root, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
  if (cargo.status !== 0) fail(`cargo could not build the module. ${cargo.error ?? ''}`);
  /** @type {string[]} */
  const files = cargo.stdout.trim().split('\n').flatMap((line) => JSON.parse(line).filenames ?? []);
  return readFileSync(files.find((file) => file.endsWith('.wasm')) ?? fail('cargo built no module.'));
}

const wasm = compile(findToolchain());
if (wasm.length > MOST_BYTES) fail(`The module has ${wasm.length} bytes, and Chromium would refuse it.`);
mkdirSync(join(root, 'js', 'dist'), { recursive: true });
writeFileSync(join(root, 'js', 'dist', 'wasm.js'), `export default '${wasm.toString('base64')}';\n`);
copyFileSync(join(root, 'LICENSE'), join(root, 'js', 'LICENSE'));
