// Plays a game in WebKit, which every iPhone runs. It needs a display and `WebKitWebDriver`; COMMAND is the program.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { serve } from './harness/serve.js';

const PATIENCE_MS = 180_000;

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

const folder = mkdtempSync(join(tmpdir(), 'webkit-'));
const [{ server, port, code }, driverPort] = [await serve(folder, 0), await freePort()];
const driver = spawn('WebKitWebDriver', [`--port=${driverPort}`], { stdio: 'ignore' });

async function command(path, body, method = body ? 'POST' : 'GET') {
  const response = await fetch(`http://127.0.0.1:${driverPort}${path}`, { method, body: JSON.stringify(body) });
  const { value } = await response.json();
  assert.ok(response.ok, `${path}: ${value?.message}`);
  return value;
}

async function until(what, look) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await pause(100)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`nothing came of ${what}`);
}

let session = '';
const run = (script, ...args) =>
  command(`${session}/execute/sync`, { script: `return (${script})(...arguments)`, args });
const sees = (selector) => until(selector, () => run((wanted) => document.querySelector(wanted), selector));
const click = async (selector) => command(`${session}/element/${Object.values(await sees(selector))[0]}/click`, {});

function playOn(stopAt) {
  clearInterval(window.player);
  window.player = setInterval(() => {
    const next =
      document.querySelector('[data-key=confirm]') ?? document.querySelector('main .offered:not([aria-pressed=true])');
    if (!document.querySelector(stopAt)) next?.dispatchEvent(new MouseEvent('click'));
  }, 30);
}

try {
  await until('the driver', () => command('/status').catch(() => null));
  session = `/session/${(await command('/session', { capabilities: {} })).sessionId}`;
  await command(`${session}/window/rect`, { width: 400, height: 760 });
  await command(`${session}/url`, { url: `http://127.0.0.1:${port}/#code=${code}` });
  await command(`${session}/element/${Object.values(await sees('[name=name]'))[0]}/value`, { text: 'Liv' });
  await run(() => {
    window.trouble = [];
    addEventListener('error', ({ message }) => window.trouble.push(message));
    addEventListener(
      'unhandledrejection',
      ({ reason }) => reason.name === 'AbortError' || window.trouble.push(String(reason)),
    );
    localStorage.setItem('amerikaner pace', '"instant"');
  });
  for (const selector of [
    'form button',
    '[href="#new=game"]',
    '[name=bots] [value="3"]',
    '[value=short]',
    'form button',
  ])
    await click(selector);
  await sees('.own-hand img');
  await run(playOn, '.own-hand .barred');
  await sees('.own-hand .barred');
  await pause(1000);
  if (process.env.SCREENSHOTS)
    writeFileSync(join(process.env.SCREENSHOTS, 'table-webkit.png'), await command(`${session}/screenshot`), 'base64');
  const outside = await run(() =>
    [...document.querySelectorAll('.own-hand > button, .centre .card')].filter((card) => {
      const { left, right, bottom, width } = card.getBoundingClientRect();
      return width < 15 || left < 0 || right > innerWidth || bottom > innerHeight;
    }),
  );
  assert.deepEqual(outside, []);
  await click('.own-hand .offered');
  await sees('[data-key=confirm]');
  await run(playOn, '[data-key=report]');
  await sees('[data-key=report]');
  assert.deepEqual(await run(() => window.trouble), []);
  await click('[data-key=report]');
  await sees('#rounds a');
  console.log('WebKit played a game of four rounds, and opened its report.');
} finally {
  if (session) await command(session, undefined, 'DELETE');
  driver.kill();
  if (server.kill('SIGKILL')) await once(server, 'exit');
  rmSync(folder, { recursive: true });
}
