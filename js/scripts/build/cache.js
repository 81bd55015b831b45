// What takes long to make is kept in cargo's folder, under a hash of all that it is made from.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../../..', import.meta.url));

/** @param {(string | Buffer)[]} parts */
export function hashOf(parts) {
  return parts.reduce((hash, part) => hash.update(`${part.length} `).update(part), createHash('sha256')).digest('hex');
}

/**
 * @param {string} name
 * @param {string} hash
 * @param {() => Promise<Buffer>} make
 */
export async function cached(name, hash, make) {
  const folder = join(resolve(root, process.env.CARGO_TARGET_DIR || 'target'), 'npm', name);
  const path = join(folder, hash);
  if (!existsSync(path)) {
    const made = await make();
    mkdirSync(folder, { recursive: true });
    for (const old of readdirSync(folder)) rmSync(join(folder, old));
    writeFileSync(`${path}.new`, made);
    renameSync(`${path}.new`, path);
  }
  return readFileSync(path);
}

/**
 * @param {string} path from `js/`
 * @param {string} text
 */
export function publish(path, text) {
  const whole = join(root, 'js', path);
  mkdirSync(join(whole, '..'), { recursive: true });
  writeFileSync(whole, text);
}
