// What takes long to make is kept in cargo's folder, under a hash of all that it is made from.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../../..', import.meta.url));

const kept = join(resolve(root, process.env.CARGO_TARGET_DIR || 'target'), 'npm');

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
  const folder = join(kept, name);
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
 * For what names its own sources once it is made. No file can join them unless one of them, or the recipe, changes.
 * @param {string} name
 * @param {(string | Buffer)[]} recipe
 * @param {() => Promise<{ made: Buffer, sources: string[] }>} make
 */
export async function cachedBySources(name, recipe, make) {
  const list = join(kept, `${name}.sources`);
  const read = (/** @type {string} */ file) => (existsSync(join(root, file)) ? readFileSync(join(root, file)) : 'gone');
  const hash = (/** @type {string[]} */ sources) =>
    hashOf([...recipe, ...sources.flatMap((file) => [file, read(file)])]);
  const earlier = existsSync(list) && join(kept, name, hash(readFileSync(list, 'utf8').split('\n')));
  if (earlier && existsSync(earlier)) return readFileSync(earlier);
  const { made, sources } = await make();
  await cached(name, hash(sources), async () => made);
  writeFileSync(list, sources.join('\n'));
  return made;
}

/**
 * @param {string} path from `js/`
 * @param {string} text
 */
export function publish(path, text) {
  const whole = join(root, 'js', path);
  mkdirSync(join(whole, '..'), { recursive: true });
  // A repeated build must not disturb a test that is reading the file.
  if (!existsSync(whole) || readFileSync(whole, 'utf8') !== text) writeFileSync(whole, text);
}
