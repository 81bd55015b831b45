// `amerikaner-replay/witness`: the pages' own modules, with their signer inside.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { buildSync } from 'esbuild';

import { publish, root } from './cache.js';

export function publishWitness() {
  const folder = join(root, 'src/web/assets/witness');
  const contents = `
    import { Phone } from './phone.js';
    import { signerOf } from './signer.js';
    const wasm = '${readFileSync(join(folder, 'signer.wasm'), 'base64')}';
    let signer;
    const start = () => new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(atob(wasm), (sign) => sign.charCodeAt(0))));
    export class Witness extends Phone {
      constructor(from) {
        super((signer ??= signerOf(start().exports)), from);
      }
    }`;
  for (const [format, name] of /** @type {const} */ ([
    ['esm', 'witness.js'],
    ['cjs', 'witness.cjs'],
  ])) {
    const options = { stdin: { contents, resolveDir: folder }, absWorkingDir: root, bundle: true, format };
    publish(
      `dist/${name}`,
      buildSync({ ...options, write: false, charset: 'utf8', target: 'es2022' }).outputFiles[0].text,
    );
  }
}
