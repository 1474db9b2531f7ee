import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import type { Store } from '../model/ports.ts';
import { moveFile, removeFile, removeFiles } from '../storage/held-file.ts';
import { ifMissing, withSpareDescriptor, writeDurably } from './durable-file.ts';

const DRAFT = '.draft';

function readRange(path: string, { start, end }: { start: number; end: number }): Buffer {
  const file = fs.openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(end, fs.fstatSync(file).size) - start));
    return bytes.subarray(0, fs.readSync(file, bytes, 0, bytes.length, start));
  } finally {
    fs.closeSync(file);
  }
}

/** Objects as files. Each is synced under a draft name first, so neither a kill nor a power cut leaves half of one. */
export class DiskStore implements Store {
  constructor(protected readonly root: string) {}

  read(key: string, range?: { start: number; end: number }): Promise<Buffer | null> {
    const path = join(this.root, key);
    const read = (): Buffer | null => {
      // Plan looks for files that are not there yet at every step, and an exception costs seven times as much.
      if (!fs.statSync(path, { throwIfNoEntry: false })) return null;
      return range ? readRange(path, range) : fs.readFileSync(path);
    };
    return withSpareDescriptor(read).catch(ifMissing(null));
  }

  async write(key: string, body: Uint8Array): Promise<void> {
    await moveFile(await this.draft(key, [body]), join(this.root, key));
  }

  async create(key: string, body: Uint8Array): Promise<boolean> {
    const draft = await this.draft(key, [body]);
    const path = join(this.root, key);
    try {
      fs.linkSync(draft, path);
      return true;
    } catch {
      // FAT and some network drives have no hard links. One process owns the folder, so looking first is enough there.
      if (fs.existsSync(path)) return false;
      await moveFile(draft, path);
      return true;
    } finally {
      await removeFile(draft);
    }
  }

  async join(key: string, pieces: string[]): Promise<void> {
    const { root } = this;
    async function* contents(): AsyncGenerator<Buffer> {
      for (const piece of pieces) yield readFile(join(root, piece));
    }
    await moveFile(await this.draft(key, contents()), join(root, key));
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
    await removeFiles(keys.map((key) => join(this.root, key)));
  }

  protected async draft(key: string, pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<string> {
    const path = join(this.root, `${key}.${randomUUID()}${DRAFT}`);
    fs.mkdirSync(dirname(path), { recursive: true });
    try {
      await writeDurably(path, 'wx', pieces);
    } catch (error) {
      await removeFile(path);
      throw error;
    }
    return path;
  }
}
