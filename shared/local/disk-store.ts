import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { type FileHandle, link, mkdir, open, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import type { Store } from '../storage/ports.ts';

const DRAFT = '.draft';

function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException).code ?? '');
}

function ifMissing<Value>(value: Value): (error: unknown) => Value {
  return (error) => {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return value;
    throw error;
  };
}

/** Objects as files. Each is synced under a draft name first, so neither a kill nor a power cut leaves half of one. */
export class DiskStore implements Store {
  private readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  async read(key: string, range?: { start: number; end: number }): Promise<Buffer | null> {
    const path = join(this.root, key);
    if (!range) return readFile(path).catch(ifMissing(null));
    const pieces = createReadStream(path, { start: range.start, end: range.end - 1, highWaterMark: 1 << 20 });
    return pieces.toArray().then(Buffer.concat, ifMissing(null));
  }

  async write(key: string, body: Uint8Array): Promise<void> {
    await rename(await this.draft(key, (file) => file.writeFile(body)), join(this.root, key));
  }

  async create(key: string, body: Uint8Array): Promise<boolean> {
    const draft = await this.draft(key, (file) => file.writeFile(body));
    const path = join(this.root, key);
    try {
      await link(draft, path);
      return true;
    } catch (error) {
      // FAT and some network drives have no hard links. One process owns the folder, so looking first is enough there.
      if (hasCode(error, 'EEXIST') || (await stat(path).catch(ifMissing(null)))) return false;
      await rename(draft, path);
      return true;
    } finally {
      await rm(draft, { force: true });
    }
  }

  async join(key: string, pieces: string[]): Promise<void> {
    const draft = await this.draft(key, async (file) => {
      for (const piece of pieces) await file.appendFile(await readFile(join(this.root, piece)));
    });
    await rename(draft, join(this.root, key));
  }

  async list(prefix: string): Promise<string[]> {
    const entries = await readdir(join(this.root, prefix), { recursive: true, withFileTypes: true }).catch(
      ifMissing([]),
    );
    return entries
      .filter((entry) => entry.isFile() && !entry.name.endsWith(DRAFT))
      .map((entry) => relative(this.root, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
      .sort();
  }

  async remove(keys: string[]): Promise<void> {
    for (const key of keys) await rm(join(this.root, key), { force: true });
  }

  private async draft(key: string, fill: (file: FileHandle) => Promise<void>): Promise<string> {
    const path = join(this.root, `${key}.${randomUUID()}${DRAFT}`);
    const file = await open(path, 'wx').catch(async (error) => {
      if (!hasCode(error, 'ENOENT')) throw error;
      await mkdir(dirname(path), { recursive: true });
      return open(path, 'wx');
    });
    try {
      await fill(file);
      await file.datasync();
    } catch (error) {
      await rm(path, { force: true });
      throw error;
    } finally {
      await file.close();
    }
    return path;
  }
}
