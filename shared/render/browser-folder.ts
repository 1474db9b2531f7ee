import { hash } from 'node:crypto';
import { mkdtemp, readdir, readlink, rm } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';

/** A process id means something only on its own machine and in its own container, and both may share a folder. */
async function ownPrefix(): Promise<string> {
  const namespace = await readlink('/proc/self/ns/pid').catch(() => '');
  // Short, since Chromium keeps a socket inside, whose path has about 100 bytes at most.
  return `sitecensus-${hash('sha256', hostname() + namespace).slice(0, 6)}-`;
}

function hasEnded(processId: number): boolean {
  try {
    process.kill(processId, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** For all that one browser writes. Its name says which process it belongs to. */
export async function makeBrowserFolder(): Promise<string> {
  return mkdtemp(join(tmpdir(), `${await ownPrefix()}${process.pid}-`));
}

/** Removes the folders of runs that were killed. One that can't be removed is left for a later run. */
export async function removeAbandonedFolders(): Promise<void> {
  const owned = new RegExp(`^${await ownPrefix()}(\\d+)-\\w{6}$`);
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const owner = owned.exec(name)?.[1];
    if (owner && hasEnded(Number(owner))) await rm(join(tmpdir(), name), { recursive: true }).catch(() => {});
  }
}
