import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { CensusError } from '../model/census-error.ts';
import type { Folder } from '../model/ports.ts';
import { VERSION } from '../model/version.ts';
import { threadFile } from '../worker/thread-pool.ts';
import { cdxjKeys } from './archive-list.ts';
import { CachedIndex } from './index-cache.ts';

export interface IndexOptions {
  /** Called while a report's index is built, with the number of stored files that are read, and of all. */
  onProgress?(done: number, total: number): void;
}

/** One of the files that are derived from a report, and kept in the user's cache. */
export interface IndexFile<Handle> {
  ending: string;
  /** Changes with what the file holds. */
  layout: string;
  /** Fills an empty file. `false` if it is not to be kept, since another build may read more. */
  build(path: string): Promise<boolean>;
  /** The path is gone soon afterwards. */
  open(path: string): Handle;
  close(handle: Handle): void;
  isDamage(error: unknown): boolean;
}

const SLICE_BYTES = 1 << 20;
const SETTLED_MS = 2000;
const ROW_FILES = ['report.json', 'urls.jsonl', 'problems.jsonl', 'advice.jsonl', 'documents.jsonl'];

export const isSqliteError = (error: unknown): error is Error => (error as Error)?.name === 'SQLite3Error';
export const isWriteFailure = (error: unknown): error is Error =>
  isSqliteError(error) || (error as NodeJS.ErrnoException)?.syscall === 'write';

/** A process that is asked again, as the console's is, reads no file again that has not been touched. */
const knownSums = new LRUCache<string, number[]>({ max: 1000 });

async function sumsOf({ store, path }: Folder, key: string): Promise<number[]> {
  const stats = path === undefined ? undefined : statSync(join(path, key), { throwIfNoEntry: false });
  // A second change within the same tick of the file system's clock would not show.
  const version = stats && Date.now() - stats.ctimeMs > SETTLED_MS && [path, key, stats.ino, stats.ctimeMs].join();
  const known = version && knownSums.get(version);
  if (known) return known;
  const sums: number[] = [];
  for (let start = 0, isLast = false; !isLast; start += SLICE_BYTES) {
    const slice = await store.read(key, { start, end: start + SLICE_BYTES });
    sums.push(slice ? crc32(slice) : -1);
    isLast = slice?.length !== SLICE_BYTES;
  }
  if (version) knownSums.set(version, sums);
  return sums;
}

/** Changes with all that an index is made from. The CDXJ files stand for the archive: they have each record's digest. */
export async function keyOf(folder: Folder, layout: string): Promise<string> {
  const { store, prefix } = folder;
  const sums: number[][] = [];
  for (const key of [...ROW_FILES.map((name) => prefix + name), ...(await cdxjKeys(folder))])
    sums.push(await sumsOf(folder, key));
  // Another build of this version may read pages otherwise. The command, the console and the library share this file.
  const build = [VERSION, statSync(threadFile(), { throwIfNoEntry: false })?.mtimeMs, layout];
  return hash('sha256', [build, await store.read(`${prefix}report.json`), sums].join());
}

/** Gives what `ask` finds in a report's index, which is built first if there is no sound one. */
export async function* askIndexFile<Handle, Answer>(
  folder: Folder,
  file: IndexFile<Handle>,
  ask: (handle: Handle) => Iterable<Answer> | AsyncIterable<Answer>,
): AsyncGenerator<Answer, undefined> {
  const { cache } = (await import('env-paths')).default('sitecensus', { suffix: '' });
  const key = await keyOf(folder, file.layout);

  async function open(cached: CachedIndex): Promise<Handle> {
    if (cached.isBuilt) return file.open(cached.path);
    const isWhole = await file.build(cached.path).catch((error) => {
      if (!isWriteFailure(error)) throw error;
      throw new CensusError(`The index could not be written in ${cache}: ${error.message}.`);
    });
    if (key !== (await keyOf(folder, file.layout)))
      throw new CensusError('The report changed while it was indexed. Ask again.');
    if (isWhole) cached.publish();
    return file.open(cached.path);
  }

  for (let mayRetry = true; ; mayRetry = false) {
    const cached = new CachedIndex(join(cache, 'indexes'), key + file.ending);
    let handle: Handle | undefined;
    try {
      handle = await open(cached).finally(() => cached.release());
      for await (const answer of ask(handle)) {
        mayRetry = false;
        yield answer;
      }
      return;
    } catch (error) {
      if (!file.isDamage(error)) throw error;
      cached.discard();
      if (!mayRetry) throw new CensusError("The report's index was damaged. Ask again, and it is built anew.");
    } finally {
      if (handle !== undefined) file.close(handle);
    }
  }
}

/** For a question with one answer. */
export async function onlyAnswer<Answer>(answers: AsyncIterable<Answer>): Promise<Answer> {
  let only: Answer | undefined;
  for await (only of answers);
  return only as Answer;
}
