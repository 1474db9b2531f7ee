import { readdirSync, truncateSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Archive, ArchivePlace } from '../model/ports.ts';
import { changeFile, removeFile } from '../storage/held-file.ts';
import { withSpareDescriptor, writeDurably } from './durable-file.ts';

/** The size that the WARC standard recommends (annex C). */
const FILE_BYTES = 1e9;
const ENDING = '.warc.gz';

export const warcName = (number: number): string => String(number).padStart(5, '0') + ENDING;

/** Tells the archive's files from others in the same folder. */
interface Journal {
  announce(file: string): Promise<void>;
  owns(file: string): boolean;
}

const OWNS_ALL: Journal = { announce: async () => {}, owns: () => true };

const cutTo = (path: string, length: number): Promise<void> =>
  length > 0 ? changeFile(path, () => truncateSync(path, length)) : removeFile(path);

/** WARC files that grow at their end. Each process starts a new one, so whatever a kill tore is last in its file. */
export class DiskArchive implements Archive {
  private next: ArchivePlace | null = null;
  private appends: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly folder: string,
    private readonly journal = OWNS_ALL,
  ) {}

  append(records: Uint8Array, commit: (place: ArchivePlace) => Promise<boolean>): Promise<boolean> {
    const appended = this.appends.then(() => this.appendNow(records, commit));
    this.appends = appended.catch(() => {
      this.next = null;
    });
    return appended;
  }

  async trim(lengths: ReadonlyMap<string, number>): Promise<void> {
    for (const file of await this.files()) {
      if (!this.journal.owns(file)) continue;
      await this.journal.announce(file);
      await cutTo(join(this.folder, file), lengths.get(file) ?? 0);
    }
  }

  private async appendNow(records: Uint8Array, commit: (place: ArchivePlace) => Promise<boolean>): Promise<boolean> {
    const place = this.next && this.next.offset < FILE_BYTES ? this.next : await this.newFile();
    const path = join(this.folder, place.file);
    await this.journal.announce(place.file);
    await writeDurably(path, 'a', [records]);
    const isCommitted = await commit(place);
    if (isCommitted) this.next = { file: place.file, offset: place.offset + records.length };
    else await cutTo(path, place.offset);
    return isCommitted;
  }

  private async newFile(): Promise<ArchivePlace> {
    const files = await this.files();
    let number = Math.max(-1, ...files.map((file) => (this.journal.owns(file) ? Number.parseInt(file, 10) || 0 : -1)));
    do number++;
    while (files.includes(warcName(number)));
    return { file: warcName(number), offset: 0 };
  }

  private async files(): Promise<string[]> {
    await mkdir(this.folder, { recursive: true });
    return (await withSpareDescriptor(() => readdirSync(this.folder))).filter((name) => name.endsWith(ENDING));
  }
}
