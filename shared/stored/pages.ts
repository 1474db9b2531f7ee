import { gunzipSync } from 'node:zlib';
import { contentType } from '../fetch/content-type.ts';
import { unpack } from '../fetch/unpack.ts';
import type { Head } from '../model/answer.ts';
import { CensusError } from '../model/census-error.ts';
import type { Document, Format } from '../model/document.ts';
import { isDocumentKind, kindByType } from '../model/kind.ts';
import type { Folder } from '../model/ports.ts';
import { formatOf } from '../read/format-of.ts';
import { readDocument } from '../read/readers.ts';
import { type IndexRecord, parseIndex } from '../storage/cdxj.ts';
import { parseRenderedRecord, parseWarcRecord } from '../storage/warc-record.ts';
import { withoutHash } from '../url/route.ts';
import { DocumentThreads, readingLimitMs } from '../worker/document-threads.ts';

export interface ArchivedPage {
  url: string;
  /** Unpacked, in the page's own charset. */
  body: Buffer;
  charset: string | null;
  xhtml: boolean;
  /** It is a PDF or Word file. */
  isDocument: boolean;
}

export async function cdxjKeys({ store, prefix }: Folder): Promise<string[]> {
  return (await store.list(`${prefix}pages/`)).filter((key) => /\/index-\d{5}\.cdxj$/.test(key));
}

export async function requireArchive(folder: Folder): Promise<void> {
  if ((await cdxjKeys(folder)).length > 0) return;
  throw new CensusError(
    'This report has no stored pages. Only a crawl keeps them, and --no-store or fetch --no-pages leaves them out.',
  );
}

/** The records of each CDXJ file. */
export async function* indexRecords(folder: Folder): AsyncGenerator<IndexRecord[]> {
  for (const key of await cdxjKeys(folder)) {
    const text = String(await folder.store.read(key));
    try {
      yield parseIndex(text);
    } catch {
      throw new CensusError(`${key} is damaged.`);
    }
  }
}

async function readRecord(
  { store, prefix }: Folder,
  { url, filename, offset, length, renderedLength }: IndexRecord,
  wantsRendered: boolean,
): Promise<{ headers: Head['headers']; body: Buffer }> {
  const name = `pages/${filename.replace(/.*[/\\]/, '')}`;
  const isRendered = wantsRendered && renderedLength !== undefined;
  const [start, size] = isRendered ? [offset + length, renderedLength] : [offset, length];
  const packed = await store.read(prefix + name, { start, end: start + size });
  if (!packed) throw new CensusError(`${name} is missing from the report.`);
  try {
    const record = (isRendered ? parseRenderedRecord : parseWarcRecord)(gunzipSync(packed));
    const body = unpack(record, record.body);
    if (typeof body === 'string') throw new Error(body);
    return { headers: record.headers, body };
  } catch {
    throw new CensusError(`${name} is damaged where it holds ${url}.`);
  }
}

/** A report's stored file as it was received, or with `rendered` as it was read. `null` if there is none. */
export async function findStoredPage(
  folder: Folder,
  url: string,
  { rendered = false } = {},
): Promise<ArchivedPage | null> {
  await requireArchive(folder);
  for await (const records of indexRecords(folder)) {
    const record = records.find((one) => one.url === url);
    if (!record) continue;
    const reply = await readRecord(folder, record, rendered);
    const { charset, isXhtml } = contentType(reply);
    return { url, body: reply.body, charset, xhtml: isXhtml, isDocument: isDocumentKind(kindByType(record.mime)) };
  }
  return null;
}

/** Reads stored files as the crawl did. */
export class StoredReader {
  private readonly ending = new AbortController();
  private readonly threads: DocumentThreads;

  constructor(
    private readonly folder: Folder,
    timeout = 30,
  ) {
    this.threads = new DocumentThreads(readingLimitMs(timeout), this.ending.signal);
  }

  /** A PDF or Word file has the time that a crawl with this `timeout` gave it, or has no `document`. */
  async read(record: IndexRecord): Promise<{ format: Format | null; document?: Document }> {
    const { url, mime } = record;
    const { headers, body } = await readRecord(this.folder, record, true);
    const facts = { kind: kindByType(mime) ?? 'other', type: mime, path: '', start: () => body };
    const format = formatOf(facts, true) as Format | null;
    if (!format) return { format, document: { links: [] } };
    if (!isDocumentKind(format))
      return { format, document: await readDocument(format, withoutHash(url), { headers }, body) };
    const settings = { words: [], focus: [], fragments: false, render: 'never' as const };
    const head = { status: 200, statusText: '', headers: {} };
    const job = { url, format, head, body, settings, archiving: null, wantsDocument: true };
    return { format, document: (await this.threads.read(job)).document };
  }

  close(): void {
    this.ending.abort();
  }
}
