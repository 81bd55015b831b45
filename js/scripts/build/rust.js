// The Rust core, compiled for wasm32.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, relative } from 'node:path';
import { text } from 'node:stream/consumers';
import { cachedBySources, root } from './cache.js';

const TARGET = 'wasm32-unknown-unknown';
const PACKAGE = 'amerikaner-replay-wasm';
/** Chromium compiles no more than 8 MiB synchronously on its main thread. */
const MOST_BYTES = 2 ** 23;

const MODULES = {
  // SIMD is for the networks of `master`. These instructions give the same bits everywhere, unlike relaxed SIMD.
  full: { profile: 'release', features: 'tournament', flags: ['-Ctarget-feature=+simd128'] },
  // It keeps its functions' names, for `compact`.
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

const env = findToolchain();

/**
 * @param {string} program
 * @param {string[]} words
 */
function ask(program, words) {
  const { status, stdout, stderr } = spawnSync(program, words, { cwd: root, env, encoding: 'utf8' });
  return status === 0 ? stdout : fail(stderr);
}

/**
 * All that decides a module but its source files. The server's dependencies are no part of it.
 * @param {typeof MODULES.full} module
 */
function recipe({ features }) {
  const crates = ask('cargo', [
    'tree',
    '--locked',
    '--package',
    PACKAGE,
    '--features',
    features,
    '--target',
    TARGET,
    '--edges',
    'normal,build',
    '--prefix',
    'none',
    '--format',
    '{p} {f}',
  ]);
  const sections = readFileSync(join(root, 'Cargo.toml'), 'utf8').split(/^(?=\[)/m);
  return [
    ask('rustc', ['-vV']),
    // A crate's folder differs between checkouts.
    crates.replace(/ \(.*\)/g, ''),
    ...sections.filter((section) => /^\[(package|profile)/.test(section)),
    ...['js/wasm/Cargo.toml', 'js/scripts/build/rust.js'].map((name) => readFileSync(join(root, name))),
  ];
}

/**
 * The files of this checkout that cargo says a module was made from.
 * @param {string} module its path
 */
function sourcesOf(module) {
  const [rule] = readFileSync(module.replace(/wasm$/, 'd'), 'utf8').split('\n');
  const paths = rule
    .trim()
    .split(/(?<!\\) /)
    .slice(1);
  const names = paths.map((path) => relative(root, path.replaceAll('\\ ', ' ')));
  const own = names.filter((name) => /^(src|js)[\\/]/.test(name));
  return own.includes(join('src', 'lib.rs')) ? own : fail(`cargo named no sources of ${module}.`);
}

/** @param {typeof MODULES.full} module */
async function cargo({ profile, features, flags }) {
  const isNamed = features === '';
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
      PACKAGE,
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
      isNamed ? 'strip=debuginfo' : 'strip=symbols',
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
  const path = files.find((file) => file.endsWith('.wasm')) ?? fail('cargo built no module.');
  const made = isNamed ? readFileSync(path) : withoutCustomSections(readFileSync(path));
  if (made.length > MOST_BYTES) fail(`The module has ${made.length} bytes, and Chromium would refuse it.`);
  return { made, sources: sourcesOf(path) };
}

/**
 * A dependency leaves 0.2 MB of notes for a tool that is not used here.
 * @param {Buffer} module
 */
function withoutCustomSections(module) {
  const kept = [module.subarray(0, 8)];
  for (let start = 8; start < module.length;) {
    let [end, length] = [start + 1, 0];
    for (let factor = 1; factor === 1 || module[end - 1] > 127; factor *= 128) length += factor * (module[end++] & 127);
    if (module[start] !== 0) kept.push(module.subarray(start, end + length));
    start = end + length;
  }
  return Buffer.concat(kept);
}

/**
 * Two modules of one profile have the same file, so they must not be compiled at the same time.
 * @param {keyof typeof MODULES} name
 */
export function compile(name) {
  return cachedBySources(name, recipe(MODULES[name]), () => cargo(MODULES[name]));
}
