import type { LineFilter } from '../format/read-rows.ts';
import type { StoredReport } from '../format/report-format.ts';
import type { Document, Format } from '../model/document.ts';
import { type Kind, kindByType } from '../model/kind.ts';
import type { Folder } from '../model/ports.ts';
import type { IndexRecord } from '../storage/cdxj.ts';
import { cdxjKeys } from './archive-list.ts';
import type { IndexOptions } from './index-file.ts';
import { indexLines, recordsIn, StoredReader } from './pages.ts';
import { type Work, workOn } from './threads.ts';

interface ReadFile {
  url: string;
  format: Format | null;
  /** Absent if it took too long to read. */
  document?: Document;
}

export interface Selection extends IndexOptions {
  isWanted?(kind: Kind | null): boolean;
  /** Orders the files of each CDXJ file, which is sorted by URL. */
  rank?(url: string): number;
}

const MIME = '"mime":"';
/** A search may end after a few files, so lines are parsed as they are needed. */
const LINES_AT_ONCE = 1000;

export const storedBytes = ({ length, original, renderedLength = 0 }: IndexRecord): number =>
  (original?.length ?? length) + renderedLength;

/** Work that reads each file as the crawl did, and keeps some of it. */
export function readingWork<Result>(
  name: string,
  keeperFor: (report: StoredReport) => (file: ReadFile) => Result,
): Work<StoredReport, IndexRecord, Result> {
  return {
    name,
    bytesOf: storedBytes,
    start(folder, report) {
      const [reader, keep] = [
        new StoredReader(folder, Number(report.settings.timeout) || undefined),
        keeperFor(report),
      ];
      async function run(records: IndexRecord[]): Promise<Result[]> {
        const results: Result[] = [];
        for (const record of records) results.push(keep({ url: record.url, ...(await reader.read(record)) }));
        return results;
      }
      return { run, close: () => reader.close() };
    },
  };
}

/** A revisit's line names its own type last. One without a type is kept, so that its damage shows. */
function ofKinds(isWanted: (kind: Kind | null) => boolean): LineFilter {
  return (line) => {
    const start = line.lastIndexOf(MIME) + MIME.length;
    return start < MIME.length || isWanted(kindByType(line.slice(start, line.indexOf('"', start))));
  };
}

function linesIn(text: Buffer | null): number {
  let count = 0;
  for (let at = text?.indexOf(10) ?? -1; text && at >= 0; at = text.indexOf(10, at + 1)) count++;
  return count;
}

/** Does some work on all of a report's stored files, or on those that are wanted. */
export async function* workOnFiles<Given, Result>(
  folder: Folder,
  work: Work<Given, IndexRecord, Result>,
  given: Given,
  { onProgress, isWanted, rank }: Selection,
): AsyncGenerator<Result[]> {
  const keeps = isWanted && ofKinds(isWanted);
  let [done, total] = [0, 0];
  for (const key of await cdxjKeys(folder)) total += linesIn(await folder.store.read(key));
  async function* lists(): AsyncGenerator<IndexRecord[]> {
    for await (const { key, lines } of indexLines(folder)) {
      while (lines.length > 0) {
        const some = lines.splice(0, rank ? lines.length : LINES_AT_ONCE);
        const records = recordsIn(key, keeps ? some.filter(keeps) : some);
        done += some.filter(Boolean).length - records.length;
        const ranked = rank && records.map((record) => ({ record, place: rank(record.url) }));
        yield ranked?.sort((a, b) => a.place - b.place).map(({ record }) => record) ?? records;
      }
    }
  }
  for await (const results of workOn(folder, work, given, { lists: lists(), length: total })) {
    done += results.length;
    onProgress?.(done, total);
    yield results;
  }
}
