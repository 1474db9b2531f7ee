import { keptBaseline } from '../format/kept-baseline.ts';
import { allUrlRows } from '../format/read-rows.ts';
import type { Batch } from '../model/batch.ts';
import type { Backend, Folder } from '../model/ports.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { Subject } from '../settings/subject.ts';
import { INDEX_LINES, indexName, usableRecords } from '../storage/cdxj.ts';
import { Checkpoint } from '../storage/checkpoint.ts';
import { Column } from '../tables/column.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';

/** What a copy adds to a task's JSON at most. */
export const COPY_BYTES = 130;
/** One copy in so many is tested. Each day it is another. */
const TESTED = 16;
const DAY_MS = 86_400_000;

/** Where an earlier report stored each URL, in about 40 bytes a URL. Plan alone holds this, and tells each task. */
export class StoredCopies {
  private readonly urls = new FingerprintSet();
  private readonly fileNumbers = new Column(Int32Array);
  private readonly offsets = new Column(Int32Array);
  private readonly lengths = new Column(Int32Array);
  private readonly ownTimes = new Column(Uint8Array);
  private files: string[] = [];

  /** `null` for a crawl that asks for everything in full, as one that is logged in does. */
  static async load(backend: Backend, spec: CrawlSpec): Promise<StoredCopies | null> {
    const folder = spec.pagesFrom !== undefined && !spec.loggedIn && backend.reportAt?.(spec.pagesFrom);
    if (!folder) return null;
    const copies = new StoredCopies();
    // A cold Plan reads these columns in place of an index that is eight times their size.
    const checkpoint = new Checkpoint(backend.store, `${backend.workPrefix}baseline/`);
    await checkpoint.restore(copies);
    if (copies.size > 0) return copies;
    await copies.readIndex(folder, spec.settings.maxUrls);
    // Without the rows, no file's time is believed.
    await copies.readTimes((await keptBaseline(backend)) ?? folder).catch(() => {});
    if (copies.size > INDEX_LINES) await checkpoint.save(copies);
    return copies;
  }

  get size(): number {
    return this.urls.size;
  }

  addTo({ tasks }: Batch, spec: CrawlSpec): void {
    const subject = new Subject(spec);
    const day = Math.floor(Date.parse(spec.startedAt) / DAY_MS);
    for (const task of tasks) {
      const number = subject.folderOf(task.url) ? -1 : this.urls.find(task.url);
      if (number < 0) continue;
      const isDue = (number + day) % TESTED === 0 && number < this.size - (this.size % TESTED);
      task.copy = {
        place: [this.files[this.fileNumbers.get(number)] ?? '', this.offsets.get(number), this.lengths.get(number)],
        // A 304 need not set a start URL's cookies, and is no answer to a control.
        use: task.role || isDue ? 'test' : this.ownTimes.get(number) ? 'any-tag' : 'digest-tag',
      };
    }
  }

  /** The index files are in the order of the crawl, so a smaller crawl has most use for the first. */
  private async readIndex({ store, prefix }: Folder, most: number): Promise<void> {
    const fileNumbers = new Map<string, number>();
    for (let index = 0; this.size < most; index++) {
      const text = await store.read(prefix + indexName(index)).catch(() => null);
      if (!text) return;
      for (const { url, filename, offset, length, renderedLength } of usableRecords(text)) {
        // What a browser makes of a page depends on more than the page, and on the cookies that it sets.
        if (renderedLength !== undefined) continue;
        if (!fileNumbers.has(filename)) fileNumbers.set(filename, this.files.push(filename) - 1);
        const number = this.urls.add(url);
        this.fileNumbers.set(number, fileNumbers.get(filename) ?? 0);
        this.offsets.set(number, offset);
        this.lengths.set(number, length);
      }
    }
  }

  /** A time that two files share may be one that the build pins, and so survive an edit. */
  private async readTimes(folder: Folder): Promise<void> {
    const [times, soleUrls] = [new FingerprintSet(), new Column(Int32Array)];
    for await (const rows of allUrlRows(folder)) {
      for (const { url, internal, lastModified } of rows) {
        if (!internal || !lastModified) continue;
        const time = times.add(lastModified);
        soleUrls.set(time, time < soleUrls.length ? -1 : this.urls.find(url));
      }
    }
    for (let time = 0; time < times.size; time++) if (soleUrls.get(time) >= 0) this.ownTimes.set(soleUrls.get(time), 1);
  }
}
