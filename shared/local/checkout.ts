import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Checkout } from '../settings/spec.ts';

/** The nearest folder with `.git`, from an absolute path upwards. */
export function gitTop(folder: string): string | null {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? null : gitTop(dirname(folder));
}

/** The working directory's repository comes first, since a built folder may be a checkout of its own, such as `gh-pages`. */
export function checkoutOf(folder: string): Checkout | undefined {
  const top = gitTop(resolve()) ?? gitTop(resolve(folder));
  return top === null ? undefined : { top, workingDirectory: resolve() };
}
