import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';

const FOLDERS = { '800cd96': 'format-1', c372565: 'format-1-c372565' };
/** The commits that were released, oldest first. */
export const RELEASES = Object.keys(FOLDERS);

/** The path of something that a release wrote. */
export const stored = (path, release = RELEASES[0]) =>
  fileURLToPath(new URL(`${FOLDERS[release]}/${path}`, import.meta.url));

// Vitest would compare two files' bytes as properties, which takes seconds.
expect.addEqualityTesters([(a, b) => (Buffer.isBuffer(a) && Buffer.isBuffer(b) ? a.equals(b) : undefined)]);

/** The bytes of each file under `folder`, by its path there. */
export function filesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path).replaceAll(sep, '/'), readFileSync(path)]));
}
