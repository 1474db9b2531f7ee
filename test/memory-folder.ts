import { accessSync, chmodSync, constants, mkdtempSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { freemem } from 'node:os';
import { join } from 'node:path';

const MEMORY = '/dev/shm';
const ROOM_BYTES = 4e9;

/**
 * Has this run keep its temporary files in memory, unless `TMPDIR` names a place or memory is short.
 * A crawl syncs each file that it writes, and on a disk that is much of a small crawl's time.
 */
export function keepTemporaryFilesInMemory() {
  if (process.env.TMPDIR) return;
  try {
    const { bavail, bsize } = statfsSync(MEMORY);
    if (Math.min(bavail * bsize, freemem()) < ROOM_BYTES) return;
    // A short name, as most systems' is, since the browser is started otherwise under a long one.
    const folder = mkdtempSync(`${MEMORY}/`);
    process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
    // Web servers read as another user, and some tests run scripts that they wrote.
    chmodSync(folder, 0o755);
    writeFileSync(join(folder, 'program'), '', { mode: 0o700 });
    accessSync(join(folder, 'program'), constants.X_OK);
    process.env.TMPDIR = folder;
  } catch {
    // This system has no such folder, or lets no program run from it.
  }
}
