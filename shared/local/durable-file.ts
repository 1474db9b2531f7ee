import { closeSync, fdatasync, openSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { patiently } from '../storage/held-file.ts';

/** Sockets may hold every file descriptor for a while. */
const WAITS_TO_OPEN: Record<string, number> = { EMFILE: 600, ENFILE: 600, EBUSY: 100 };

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

/** What keeps a file from being opened only for now is no reason to lose the crawl. */
export function withSpareDescriptor<Value>(openFile: () => Value): Promise<Value> {
  return patiently(WAITS_TO_OPEN, openFile);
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
