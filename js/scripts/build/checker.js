// The checker as one HTML file.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { publish, root } from './cache.js';

/** @param {string} name */
function bundle(name) {
  const {
    outputFiles: [{ text }],
  } = buildSync({
    entryPoints: [join(root, 'js/checker', name)],
    absWorkingDir: root,
    bundle: true,
    write: false,
    charset: 'utf8',
    target: 'es2022',
    minifyWhitespace: true,
  });
  if (/<!--|<\/(script|style)/i.test(text)) throw new Error(`${name} would end its element`);
  return text;
}

/** @param {string} text */
const allow = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

export function publishChecker() {
  const [script, style] = [bundle('main.js'), bundle('checker.css')];
  const { version } = JSON.parse(readFileSync(join(root, 'js/package.json'), 'utf8'));
  /** @type {Record<string, string>} */
  const parts = {
    SCRIPT: script,
    STYLE: style,
    WORKER: bundle('worker.js'),
    SCRIPT_HASH: allow(script),
    STYLE_HASH: allow(style),
    VERSION: version,
  };
  publish(
    'dist/checker.html',
    readFileSync(join(root, 'js/checker/page.html'), 'utf8').replace(/@([A-Z_]+)@/g, (_, name) => parts[name]),
  );
}
