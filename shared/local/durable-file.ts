import { closeSync, fdatasync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { CensusError } from '../model/census-error.ts';

const WAIT_MS = 100;
/** How often to wait, by the error's code. Sockets may hold every file descriptor for a while. */
const WAITS_TO_OPEN: Record<string, number> = { EMFILE: 600, ENFILE: 600, EBUSY: 100 };
/** Windows and its network drives give any of these for a file that is open elsewhere, as in a virus scanner. */
const WAITS_TO_CHANGE: Record<string, number> = { EPERM: 100, EACCES: 100, EBUSY: 100 };

const syncToDisk = promisify(fdatasync);

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException).code ?? '');
}

export function ifMissing<Value>(value: Value): (error: unknown) => Value {
  return (error) => {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return value;
    throw error;
  };
}

async function patiently<Value>(mostWaits: Record<string, number>, action: () => Value): Promise<Value> {
  for (let waits = 0; ; waits++) {
    try {
      return action();
    } catch (error) {
      if (waits >= (mostWaits[(error as NodeJS.ErrnoException).code ?? ''] ?? 0)) throw error;
      await sleep(WAIT_MS);
    }
  }
}

/** What keeps a file from being opened only for now is no reason to lose the crawl. */
export function withSpareDescriptor<Value>(openFile: () => Value): Promise<Value> {
  return patiently(WAITS_TO_OPEN, openFile);
}

/** Waits for another program to let go of a file. If it does not, the error's message names the file. */
export function changeFile(path: string, change: () => void): Promise<void> {
  return patiently(WAITS_TO_CHANGE, change).catch((error) => {
    const { code, syscall } = error;
    if (!(code in WAITS_TO_CHANGE)) throw error;
    throw Object.assign(new CensusError(`${path} is open in another program, or is protected (${code})`), { syscall });
  });
}

export const moveFile = (from: string, to: string): Promise<void> => changeFile(to, () => renameSync(from, to));

/** A missing file is no fault. */
export const removeFile = (path: string): Promise<void> => changeFile(path, () => rmSync(path, { force: true }));

/**
 * Only the wait for the disk is asynchronous. The other calls take microseconds, whereas each asynchronous one would
 * wait for a turn of the event loop, and a busy crawl reads dozens of pages in a turn.
 */
export async function writeDurably(
  path: string,
  flags: 'wx' | 'a',
  pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<void> {
  const file = await withSpareDescriptor(() => openSync(path, flags));
  try {
    for await (const piece of pieces) writeFileSync(file, piece);
    await syncToDisk(file);
  } finally {
    closeSync(file);
  }
}
