import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';

const ROOT = resolve(import.meta.dirname, '..');

export const BUILT_FILES = /\/dist\/lib\/shared\//;

/**
 * Gives tests the built library in the place of its sources. Node.js loads that itself, and runs it far faster than
 * Vitest runs the sources. Only `npm test` does so, since it has just built it.
 */
export const builtLibrary = {
  name: 'built-library',
  enforce: 'pre',
  resolveId(path, importer) {
    if (process.env.npm_lifecycle_event !== 'test' || !importer || !/^\..*\.ts$/.test(path)) return null;
    const source = relative(ROOT, resolve(dirname(importer), path));
    const built = join(ROOT, 'dist/lib', source.replace(/ts$/, 'js')).replaceAll('\\', '/');
    return BUILT_FILES.test(built) && existsSync(built) ? built : null;
  },
};
