import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { crawl } from '../../shared/index.ts';
import { fakeClock } from './clock.ts';
import { readFolder, scratchFolder } from './command.ts';

export const linkTo = (target) => ({ target });

/** Writes files, and symbolic links made by `linkTo`, into a new folder. */
export function folderOf(files) {
  const root = join(scratchFolder(), 'public');
  for (const [name, content] of Object.entries<string & { target?: string }>(files)) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    if (content.target) symlinkSync(content.target, path);
    else writeFileSync(path, content);
  }
  return root;
}

/** Checks a folder in this process, offline. `faults` and `notes` name files from the folder's top. */
export async function checkFolder(files, settings = {}, { starts = [''], ...options } = {}) {
  const root = typeof files === 'string' ? files : folderOf(files);
  const { folder, report } = await crawl(
    { urls: starts.map((start) => join(root, start)), external: false, ...settings },
    { out: join(scratchFolder(), 'out'), clock: fakeClock(), ...options },
  );
  const address = report.folders[0].url;
  const read = readFolder(folder, new URL(address).origin);
  const short = (text) => text.replaceAll(`${relative('', root)}/`, '');
  const faults = read.problems.map(({ type, url, file, line }) => `${type} ${url} ${short(file)}:${line}`).sort();
  return { ...read, address, faults, notes: report.notes.map(short) };
}
