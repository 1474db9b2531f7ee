import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The first of `names` on PATH. Debian keeps nginx in /usr/sbin, which is only on root's PATH. */
export function findProgram(...names: string[]): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}
