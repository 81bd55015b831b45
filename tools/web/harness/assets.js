// The modules of `src/web/assets` as they are, served on loopback under a strict policy.
import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';

const ASSETS = new URL('../../../src/web/assets/', import.meta.url);
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; require-trusted-types-for 'script'";

/** Runs `check` with the address of an empty page that has every style sheet. */
export async function withAssets(check) {
  const names = readdirSync(ASSETS, { recursive: true }).filter((name) => /\.(js|css)$/.test(name));
  const styles = names.filter((name) => name.endsWith('.css')).map((name) => `<link rel="stylesheet" href="/${name}">`);
  const empty = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Assets</title><link rel="icon" href="data:,">${styles.join('')}<body>`;
  const server = createServer((request, response) => {
    const name = names.find((it) => `/${it}` === request.url);
    const kind = name ? (name.endsWith('.js') ? 'javascript' : 'css') : 'html';
    response.writeHead(name || request.url === '/' ? 200 : 404, {
      'content-type': `text/${kind}; charset=utf-8`,
      'content-security-policy': POLICY,
    });
    response.end(name ? readFileSync(new URL(name, ASSETS)) : empty);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    await check(`http://127.0.0.1:${server.address().port}/`);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}
