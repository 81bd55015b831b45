// The package as its users get it: packed, and installed in an empty folder.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { after, before, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { chromium } from 'playwright-core';
import { runInHermes } from '../../scripts/hermes.js';
import { fixturesIn, project } from '../support.js';

const folder = mkdtempSync(join(tmpdir(), 'amerikaner-replay-'));
const run = (program, words, cwd = folder) =>
  execFileSync(program, words, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
const write = (name, text) => writeFileSync(join(folder, name), text);

before(() => {
  const [{ filename }] = JSON.parse(run('npm', ['pack', '--json', '--pack-destination', folder], project('js')));
  write('package.json', '{"type":"module"}');
  run('npm', ['install', '--offline', '--no-audit', '--no-fund', `./${filename}`]);
});
after(() => rmSync(folder, { recursive: true }));

test("it brings no other package, and has the crate's version", () => {
  assert.deepEqual(
    readdirSync(join(folder, 'node_modules')).filter((name) => name[0] !== '.'),
    ['amerikaner-replay'],
  );
  const { version } = JSON.parse(readFileSync(join(folder, 'node_modules/amerikaner-replay/package.json')));
  assert.equal(version, readFileSync(project('Cargo.toml'), 'utf8').match(/^version = "(.*)"/m)[1]);
});

test("it replays the original's games in Node", () => {
  copyFileSync(project('js/test/reference.js'), join(folder, 'reference.js'));
  write(
    'replay.js',
    `
    import { readFileSync } from 'node:fs';
    import { replay } from './reference.js';
    const lines = (path) => readFileSync(path, 'utf8').trim().split('\\n').map((line) => JSON.parse(line));
    console.log(process.argv.slice(2).filter((path) => replay(lines(path)).spilteRunder > 0).length);`,
  );
  const games = fixturesIn('games').map((name) => project(`fixtures/${name}`));
  assert.equal(run('node', ['replay.js', ...games]), String(games.length));
});

test('it can be required', () => {
  write('old.cjs', "console.log(require('amerikaner-replay').opprettSpill({}, 42).fase);");
  assert.equal(run('node', ['old.cjs']), 'BUDRUNDE');
});

test('it needs none of the helpers for text that some hosts lack', () => {
  write(
    'bare.js',
    `
    for (const name of ['TextEncoder', 'TextDecoder', 'atob', 'performance']) globalThis[name] = undefined;
    const { GameLog } = await import('amerikaner-replay');
    const log = new GameLog({ id: 'blåbær', frø: 42, players: [null, { bot: 'pimc:quality:ms=5' }, null, null] });
    console.log(log.playBot().handling.type, GameLog.read(log.toText())[0].id);`,
  );
  assert.equal(run('node', ['bare.js']), 'BUD blåbær');
});

test('a default Jest project can require it', () => {
  mkdirSync(join(folder, 'jest'));
  write('jest/package.json', '{}');
  write(
    'jest/game.test.js',
    `
    const { AmerikanerError, GameLog, verify } = require('amerikaner-replay');
    const { opprettSpill, utfør } = require('amerikaner-replay/engine');
    test('a game', () => {
      expect(verify(new GameLog({ id: 'a' }).toBytes().buffer).ok).toBe(true);
      expect(() => utfør(opprettSpill(), { type: 'NESTE' })).toThrow(AmerikanerError);
    });`,
  );
  const printed = run('node', [project('js/node_modules/jest/bin/jest.js'), '--json'], join(folder, 'jest'));
  assert.equal(JSON.parse(printed).numPassedTests, 1);
});

test('under Hermes it gives the same heads as in Node, and no seed without crypto', async () => {
  copyFileSync(project('js/test/packed/native.js'), join(folder, 'native.js'));
  const inNode = run('node', ['native.js']);
  assert.match(
    inNode,
    /^unsupported true\nunsupported true\n([0-9a-f]{64}\n){50,}[0-9a-f]{64} true rules,hashes,bots$/,
  );
  assert.equal(await runInHermes(join(folder, 'native.js')), inNode);
});

test('a bundle of the engine and the log has under 300 KB', () => {
  for (const contents of [
    "export * from 'amerikaner-replay/engine'",
    "export { opprettSpill, utfør } from 'amerikaner-replay'",
  ]) {
    const { outputFiles } = buildSync({
      stdin: { contents, resolveDir: folder },
      bundle: true,
      minify: true,
      format: 'esm',
      write: false,
    });
    const { length } = gzipSync(outputFiles[0].contents);
    assert.ok(length < 300_000, `${contents}: ${length} bytes`);
  }
});

test("its types are found, and the README's examples agree with them and run", () => {
  const readme = readFileSync(join(folder, 'node_modules/amerikaner-replay/README.md'), 'utf8');
  const examples = [...readme.matchAll(/^```js\r?\n(.*?)^```/gms)].map(([, code], number) => {
    write(`example${number}.ts`, code);
    return `example${number}`;
  });
  assert.ok(examples.length >= 3);
  const tsc = project('js/node_modules/typescript/bin/tsc');
  run('node', [tsc, '--strict', '--module', 'nodenext', ...examples.map((name) => `${name}.ts`)]);
  for (const name of examples) run('node', [`${name}.js`]);
});

test('it plays a game in Chromium, with a bundler and without', async (t) => {
  copyFileSync(project('js/test/packed/game.js'), join(folder, 'game.js'));
  buildSync({ entryPoints: ['game.js'], absWorkingDir: folder, bundle: true, minify: true, outfile: 'bundle.js' });
  write('bundled.html', '<script src="bundle.js"></script>');
  write(
    'plain.html',
    `
    <script type="importmap">{"imports":{"amerikaner-replay":"./node_modules/amerikaner-replay/src/index.js"}}</script>
    <script type="module" src="game.js"></script>`,
  );

  const server = createServer(({ url }, response) => {
    const path = join(folder, new URL(url, 'http://localhost').pathname);
    response.setHeader('content-type', `text/${path.endsWith('.js') ? 'javascript' : 'html'}; charset=utf-8`);
    response.end(existsSync(path) ? readFileSync(path) : '');
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  t.after(() => server.close());
  const onPath = process.env.PATH.split(delimiter).map((bin) => join(bin, 'chromium'));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, 'put chromium on PATH, or name it in CHROMIUM');
  const browser = await chromium.launch({ executablePath, args: ['--disable-quic'] });
  t.after(() => browser.close());

  const inNode = run('node', ['game.js']);
  assert.match(inNode, /^FERDIG .* rules,hashes,bots$/);
  for (const name of ['bundled', 'plain']) {
    const page = await browser.newPage();
    const said = [];
    page.on('console', (message) => said.push(message.text()));
    page.on('pageerror', (error) => said.push(error.message));
    await page.goto(`http://127.0.0.1:${server.address().port}/${name}.html`, { timeout: 120_000 });
    assert.deepEqual(said, [inNode]);
  }
});
