import { readdirSync } from 'node:fs';
import { mkdir, rm, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import type { Archive, ArchivePlace } from '../model/ports.ts';
import { withSpareDescriptor, writeDurably } from './durable-file.ts';

/** The size that the WARC standard recommends (annex C). */
const FILE_BYTES = 1e9;
const ENDING = '.warc.gz';

/** WARC files that grow at their end. Each process starts a new one, so whatever a kill tore is last in its file. */
export class DiskArchive implements Archive {
  private readonly folder: string;
  private next: ArchivePlace | null = null;
  private appends: Promise<unknown> = Promise.resolve();

  constructor(folder: string) {
    this.folder = folder;
  }

  append(records: Uint8Array, commit: (place: ArchivePlace) => Promise<boolean>): Promise<boolean> {
    const appended = this.appends.then(() => this.appendNow(records, commit));
    this.appends = appended.catch(() => {
      this.next = null;
    });
    return appended;
  }

  async trim(lengths: ReadonlyMap<string, number>): Promise<void> {
    for (const file of await this.files()) {
      const length = lengths.get(file);
      await (length ? truncate(join(this.folder, file), length) : rm(join(this.folder, file)));
    }
  }

  private async appendNow(records: Uint8Array, commit: (place: ArchivePlace) => Promise<boolean>): Promise<boolean> {
    const place = this.next && this.next.offset < FILE_BYTES ? this.next : await this.newFile();
    const path = join(this.folder, place.file);
    await writeDurably(path, 'a', [records]);
    const isCommitted = await commit(place);
    if (isCommitted) this.next = { file: place.file, offset: place.offset + records.length };
    else await (place.offset > 0 ? truncate(path, place.offset) : rm(path));
    return isCommitted;
  }

  private async newFile(): Promise<ArchivePlace> {
    const highest = Math.max(-1, ...(await this.files()).map((file) => Number.parseInt(file, 10) || 0));
    return { file: String(highest + 1).padStart(5, '0') + ENDING, offset: 0 };
  }

  private async files(): Promise<string[]> {
    await mkdir(this.folder, { recursive: true });
    return (await withSpareDescriptor(() => readdirSync(this.folder))).filter((name) => name.endsWith(ENDING));
  }
}
