import { hash } from 'node:crypto';
import { mkdtemp, readdir, readlink, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';

/** A process id means something only on its own machine and in its own container, and both may share a folder. */
async function ownPrefix(stem: string): Promise<string> {
  const namespace = await readlink('/proc/self/ns/pid').catch(() => '');
  return `${stem}-${hash('sha256', hostname() + namespace).slice(0, 6)}-`;
}

function hasEnded(processId: number): boolean {
  try {
    process.kill(processId, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** A temporary folder whose name says which process it belongs to. */
export async function makeProcessFolder(parent: string, stem: string): Promise<string> {
  return mkdtemp(join(parent, `${await ownPrefix(stem)}${process.pid}-`));
}

/** Removes the folders of processes that were killed. One that can't be removed is left for a later run. */
export async function removeAbandoned(parent: string, stem: string): Promise<void> {
  const prefix = await ownPrefix(stem);
  for (const name of await readdir(parent).catch(() => [])) {
    const owner = name.startsWith(prefix) && /^(\d+)-\w{6}$/.exec(name.slice(prefix.length))?.[1];
    if (owner && hasEnded(Number(owner))) await rm(join(parent, name), { recursive: true }).catch(() => {});
  }
}
