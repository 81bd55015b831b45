// The package again as CommonJS: for Jest, and with no WebAssembly for React Native.
import { readFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { publish, root } from './cache.js';

const read = (/** @type {string} */ path) => readFileSync(join(root, 'js', path), 'utf8');

/**
 * @param {string} name
 * @param {Record<string, string>} modules what takes the place of dist/
 */
function publishCopy(name, modules) {
  const sources = readdirSync(join(root, 'js/src')).map((file) => [`src/${file}`, read(`src/${file}`)]);
  rmSync(join(root, 'js/dist', name), { recursive: true, force: true });
  publish(`dist/${name}/package.json`, '{ "type": "commonjs", "sideEffects": false }\n');
  for (const [path, source] of [...sources, ...Object.entries(modules)]) {
    const minify = !path.startsWith('src/');
    publish(
      `dist/${name}/${path}`,
      transformSync(source, { format: 'cjs', target: 'es2020', charset: 'utf8', minify }).code,
    );
  }
}

/**
 * The code is kept as a string until the first call, since Metro's Babel needs minutes and 4 GB to read it as code.
 * @param {string} translated
 */
function deferred(translated) {
  const body = `${transformSync(translated, { minify: true, target: 'es2015' }).code}; return instantiate(imports);`;
  return `export default (imports) => Function('imports', ${JSON.stringify(body)})(imports);`;
}

/** @param {string} translated */
export function publishCommonJs(translated) {
  publishCopy('cjs', { 'dist/small.js': read('dist/small.js'), 'dist/full.js': read('dist/full.js') });
  publishCopy('native', {
    'dist/small.js': "export { default } from './full.js';",
    'dist/full.js': deferred(translated),
  });
}
