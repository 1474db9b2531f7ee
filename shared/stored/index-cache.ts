import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CensusError } from '../model/census-error.ts';

const KEPT_MS = 14 * 24 * 3600 * 1000;
const KEPT_BYTES = 4e9;
/** A finished index is given this time of modification, so any later write shows. Its `ctime` says when it was last used. */
const SEAL = new Date('2000-01-01T00:00:00Z');

function succeeds(action: () => unknown): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

/** Removes what killed commands left, and the indexes that have gone unused longest. */
function prune(folder: string): void {
  const files = fs.readdirSync(folder).flatMap((name) => {
    const stats = fs.lstatSync(join(folder, name), { throwIfNoEntry: false });
    return stats ? { name, stats } : [];
  });
  let bytes = 0;
  for (const { name, stats } of files.sort((a, b) => b.stats.ctimeMs - a.stats.ctimeMs)) {
    const pid = /^sitecensus-(\d+)-/.exec(name)?.[1];
    // The index that was used last stays, whatever its size.
    const isSpare = pid ? !succeeds(() => process.kill(Number(pid), 0)) : bytes > 0 && bytes + stats.size > KEPT_BYTES;
    if (isSpare || Date.now() - stats.ctimeMs > KEPT_MS)
      fs.rmSync(join(folder, name), { recursive: true, force: true });
    else if (!pid) bytes += stats.size;
  }
}

/**
 * One command's hold on an index in the user's cache. It opens the file by a hard link of its own, since this SQLite
 * locks a path even to read it. So no command waits for another, and a kill leaves no lock in anyone's way.
 * Without a cache or hard links, each command builds an index and drops it.
 */
export class CachedIndex {
  /** The index if `isBuilt`, and else an empty file to build it in. */
  readonly path: string;
  readonly isBuilt: boolean;
  private readonly entry: string | null;

  constructor(
    private readonly folder: string,
    name: string,
  ) {
    const hasCache = succeeds(() => {
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
      fs.chmodSync(folder, 0o700);
    });
    this.entry = hasCache ? join(folder, name) : null;
    this.path = join(hasCache ? folder : tmpdir(), `sitecensus-${process.pid}-${randomUUID()}`);
    const { entry, path } = this;
    if (entry && fs.statSync(entry, { throwIfNoEntry: false })?.mtimeMs !== SEAL.getTime()) this.discard();
    this.isBuilt = entry !== null && succeeds(() => fs.linkSync(entry, path));
    if (!this.isBuilt && !succeeds(() => fs.writeFileSync(path, '', { flag: 'wx', mode: 0o600 })))
      throw new CensusError(
        `The index could not be written in ${folder}. Set XDG_CACHE_HOME or TMPDIR to a writable folder.`,
      );
  }

  /** Offers what was built to later commands. Another may have been quicker. */
  publish(): void {
    succeeds(() => {
      fs.utimesSync(this.path, SEAL, SEAL);
      if (this.entry) fs.linkSync(this.path, this.entry);
    });
  }

  discard(): void {
    if (this.entry) fs.rmSync(this.entry, { force: true });
  }

  /** Whoever has the file open can still read it. */
  release(): void {
    fs.rmSync(this.path, { force: true });
    if (this.entry) succeeds(() => prune(this.folder));
  }
}
