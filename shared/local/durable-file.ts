import { closeSync, fdatasync, openSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const WAIT_MS = 100;
const MOST_WAITS = 600;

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

/** Sockets may hold every file descriptor for a while. That is no reason to lose the crawl. */
export async function withSpareDescriptor<Value>(openFile: () => Value): Promise<Value> {
  for (let waits = 0; ; waits++) {
    try {
      return openFile();
    } catch (error) {
      if (!hasCode(error, 'EMFILE', 'ENFILE') || waits >= MOST_WAITS) throw error;
      await sleep(WAIT_MS);
    }
  }
}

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
