// The Rust core, compiled for wasm32.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { cached, hashOf, root } from './cache.js';

const TARGET = 'wasm32-unknown-unknown';
/** Chromium compiles no more than this synchronously on its main thread. */
const MOST_BYTES = 8_000_000;

const MODULES = {
  // SIMD is for the networks of `master`. These instructions give the same bits everywhere, unlike relaxed SIMD.
  full: { profile: 'release', features: 'tournament', flags: ['-Ctarget-feature=+simd128'] },
  small: { profile: 'small', features: '', flags: ['--cfg=utf8_only'] },
  plain: { profile: 'small', features: 'bots', flags: ['--cfg=utf8_only'] },
};

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'amerikaner-replay');

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** An environment whose Rust has the target: this one, or one with the toolchain that .ci/platforms installs. */
function findToolchain() {
  const cached = { ...process.env, PATH: join(cache, 'rust', 'bin') + delimiter + process.env.PATH };
  const found = [process.env, cached].find((env) => {
    const rustc = spawnSync('rustc', ['--print', 'target-libdir', '--target', TARGET], {
      cwd: root,
      env,
      encoding: 'utf8',
    });
    return rustc.status === 0 && existsSync(rustc.stdout.trim());
  });
  return (
    found ??
    fail(`This package is built with Rust 1.94 or newer and its ${TARGET} target, and no such Rust was found.
With rustup (https://rustup.rs):

  rustup target add ${TARGET}

Or without, from conda-forge:

  micromamba create -y -p "${join(cache, 'rust')}" -c conda-forge rust=1.94.0 rust-std-${TARGET}=1.94.0
`)
  );
}

/** @param {string} path */
function filesIn(path) {
  const names = readdirSync(join(root, path), { recursive: true, encoding: 'utf8' })
    .sort()
    .map((name) => join(path, name));
  return names.filter((name) => statSync(join(root, name)).isFile());
}

const env = findToolchain();
const sources = hashOf([
  spawnSync('rustc', ['-vV'], { cwd: root, env }).stdout,
  ...['Cargo.toml', 'Cargo.lock', 'js/scripts/build/rust.js', ...filesIn('src'), ...filesIn('js/wasm')].flatMap(
    (name) => [name, readFileSync(join(root, name))],
  ),
]);

/** @param {typeof MODULES.full} module */
async function cargo({ profile, features, flags }) {
  // Panic messages name source files, and should not tell where the builder keeps them.
  const rustflags = [...flags, `--remap-path-prefix=${process.env.CARGO_HOME || join(homedir(), '.cargo')}=cargo`];
  const child = spawn(
    'cargo',
    [
      'rustc',
      '--locked',
      '--profile',
      profile,
      '--package',
      'amerikaner-replay-wasm',
      '--features',
      features,
      '--target',
      TARGET,
      '--config',
      `target.${TARGET}.rustflags=${JSON.stringify(rustflags)}`,
      '--message-format',
      'json-render-diagnostics',
      '--',
      '-C',
      'strip=symbols',
      '-C',
      'link-arg=--compress-relocations',
    ],
    { cwd: root, env, stdio: ['ignore', 'pipe', 'inherit'] },
  );
  const [printed, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  if (status !== 0) throw new Error('cargo could not build the module');
  /** @type {string[]} */
  const files = printed
    .trim()
    .split('\n')
    .flatMap((line) => JSON.parse(line).filenames ?? []);
  const wasm = readFileSync(files.find((file) => file.endsWith('.wasm')) ?? fail('cargo built no module.'));
  return wasm.length <= MOST_BYTES ? wasm : fail(`The module has ${wasm.length} bytes, and Chromium would refuse it.`);
}

/**
 * Two modules of one profile have the same file, so they must not be compiled at the same time.
 * @param {keyof typeof MODULES} name
 */
export function compile(name) {
  return cached(name, sources, () => cargo(MODULES[name]));
}
