import { allUrlRows, type LineFilter } from '../../format/read-rows.ts';
import type { StoredReport } from '../../format/report-format.ts';
import type { Document } from '../../model/document.ts';
import { isDocumentKind } from '../../model/kind.ts';
import type { Folder } from '../../model/ports.ts';
import { type Fingerprint, parseFingerprint } from '../../read/fingerprint.ts';
import { hidesContent } from '../../report/comparing/page-fates.ts';
import type { IndexRecord } from '../../storage/cdxj.ts';
import { originOf } from '../../url/url-parts.ts';
import { indexRecords, StoredReader } from '../pages.ts';

/** What one report has of a URL of the site. */
export interface Version {
  url: string;
  /** `unread`: the crawl could not tell what it holds. `gone`: it is missing, or redirects. */
  state: 'page' | 'document' | 'unread' | 'gone';
  bytes: number | null;
  fingerprint?: Fingerprint;
  record?: IndexRecord;
}

/** Wherever a site stands, a page's URL ends alike from its last slash on. */
function namingAny(urls: string[]): LineFilter {
  const ends = urls.map((url) => JSON.stringify(url.slice(url.lastIndexOf('/') + 1)).slice(1));
  return (line) => ends.some((end) => line.includes(`/${end}`));
}

/** A report's pages and documents, by names that hold across addresses: a staging site's are those of the live one. */
export class Versions {
  readonly byName = new Map<string, Version>();
  private readonly reader: StoredReader;
  /** Where the site stands: at its folder's address, or where its first start URL ends. */
  private top: string | undefined;

  constructor(
    private readonly folder: Folder,
    readonly report: StoredReport,
  ) {
    this.reader = new StoredReader(folder, Number(report.settings.timeout) || undefined);
  }

  /** With `fromFolder`, names start at the folder's address, and else at its origin. With `only`, other names may be missing. */
  async load(fromFolder: boolean, only?: string[]): Promise<void> {
    const keeps = only && namingAny(only);
    this.top = fromFolder ? this.report.folders?.[0]?.url : undefined;
    for await (const rows of allUrlRows(this.folder, keeps && ((line) => !this.top || keeps(line)))) {
      for (const { url, internal, outcome, status, kind, bytes, fingerprint } of rows) {
        const isFile = kind !== 'html' && !isDocumentKind(kind);
        if (!internal || (outcome === 'ok' && isFile)) continue;
        if (outcome === 'ok') this.top ??= `${originOf(url)}/`;
        const whenOk = kind === 'html' ? 'page' : 'document';
        const state = outcome === 'ok' ? whenOk : hidesContent(outcome, status) ? 'unread' : 'gone';
        this.byName.set(this.nameOf(url), { url, state, bytes, fingerprint: parseFingerprint(fingerprint) });
      }
    }
    for await (const records of indexRecords(this.folder, undefined, keeps)) {
      for (const record of records) {
        const version = this.byName.get(this.nameOf(record.url));
        if (version) version.record = record;
      }
    }
  }

  nameOf(url: string): string {
    return this.top && url.startsWith(this.top) ? url.slice(this.top.length - 1) : url;
  }

  /** `undefined` if it is not stored, or can't be read. */
  async read({ record }: Version): Promise<Document | undefined> {
    return record && (await this.reader.read(record)).document;
  }

  close(): void {
    this.reader.close();
  }
}
