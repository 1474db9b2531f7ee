import { setImmediate as letOthersRun } from 'node:timers/promises';
import { allUrlRows, type LineFilter } from '../../format/read-rows.ts';
import type { StoredReport } from '../../format/report-format.ts';
import type { Document } from '../../model/document.ts';
import { isDocumentKind } from '../../model/kind.ts';
import type { Folder } from '../../model/ports.ts';
import { hidesContent } from '../../report/comparing/page-fates.ts';
import type { IndexRecord } from '../../storage/cdxj.ts';
import { originOf } from '../../url/url-parts.ts';
import { findRecords, StoredReader } from '../pages.ts';
import { readingWork } from '../stored-files.ts';
import { workOn } from '../threads.ts';

/** What one report has of a URL of the site. */
export interface Version {
  url: string;
  /** `unread`: the crawl could not tell what it holds. `gone`: it is missing, or redirects. */
  state: 'page' | 'document' | 'unread' | 'gone';
  bytes: number | null;
  /** As its row has it. */
  fingerprint?: string;
  /** Known once it is located. `null` if it is not stored. */
  record?: IndexRecord | null;
}

export const mainReading = readingWork(
  'main',
  () =>
    ({ url, document }) =>
      document?.hasMain ? [url] : [],
);

/** Wherever a site stands, a page's URL ends alike from its last slash on. */
function namingAny(urls: string[]): LineFilter {
  const ends = urls.map((url) => `/${JSON.stringify(url.slice(url.lastIndexOf('/') + 1)).slice(1)}`);
  return (line) => ends.some((end) => line.includes(end));
}

/** A report's pages and documents, by names that hold across addresses: a staging site's are those of the live one. */
export class Versions {
  readonly byName = new Map<string, Version>();
  private reader?: StoredReader;
  private readers = 0;
  /** Where the site stands: at its folder's address, or where its first start URL ends. */
  private top: string | undefined;

  private constructor(
    private readonly folder: Folder,
    readonly report: StoredReport,
  ) {}

  /** Where both reports are of folders, names start at the folder's address. With `only`, other names may be missing. */
  static async of(folder: Folder, report: StoredReport, other: StoredReport, only?: string[]): Promise<Versions> {
    const versions = new Versions(folder, report);
    const keeps = only && namingAny(only);
    versions.top = other.folders && report.folders?.[0]?.url;
    for await (const rows of allUrlRows(folder, keeps && ((line) => !versions.top || keeps(line)))) {
      for (const { url, internal, outcome, status, kind, bytes, fingerprint } of rows) {
        const isFile = kind !== 'html' && !isDocumentKind(kind);
        if (!internal || (outcome === 'ok' && isFile)) continue;
        if (outcome === 'ok') versions.top ??= `${originOf(url)}/`;
        const whenOk = kind === 'html' ? 'page' : 'document';
        const state = outcome === 'ok' ? whenOk : hidesContent(outcome, status) ? 'unread' : 'gone';
        versions.byName.set(versions.nameOf(url), { url, state, bytes, fingerprint });
      }
      await letOthersRun();
    }
    return versions;
  }

  nameOf(url: string): string {
    return this.top && url.startsWith(this.top) ? url.slice(this.top.length - 1) : url;
  }

  /** Finds where these are stored. Most files need no more than their rows. */
  async locate(versions: Version[]): Promise<void> {
    const open = versions.filter(({ record }) => record === undefined);
    const records = await findRecords(this.folder, new Set(open.map(({ url }) => url)));
    for (const version of open) version.record = records.get(version.url) ?? null;
  }

  /** The URLs of those located pages that say what their own content is. */
  async withMain(versions: Version[]): Promise<Set<string>> {
    const urls = new Set<string>();
    const records = versions.flatMap(({ record }) => record ?? []);
    for await (const found of workOn(this.folder, mainReading, this.report, records))
      for (const url of found.flat()) urls.add(url);
    return urls;
  }

  /** Of a located one. `undefined` if it is not stored, or can't be read. */
  async read({ record }: Version): Promise<Document | undefined> {
    if (!record) return undefined;
    this.reader ??= new StoredReader(this.folder, Number(this.report.settings.timeout) || undefined);
    return (await this.reader.read(record)).document;
  }

  /** Reading may start a thread, which ends when all who hold it have called the function that this gives. */
  hold(): () => void {
    this.readers++;
    return () => {
      if (--this.readers > 0) return;
      this.reader?.close();
      this.reader = undefined;
    };
  }
}
