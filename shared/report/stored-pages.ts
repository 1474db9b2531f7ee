import { gunzipSync } from 'node:zlib';
import { contentType } from '../fetch/content-type.ts';
import { unpack } from '../fetch/unpack.ts';
import type { Head } from '../model/answer.ts';
import { CensusError } from '../model/census-error.ts';
import { isDocumentKind, kindByType } from '../model/kind.ts';
import type { Link } from '../model/link.ts';
import type { Folder } from '../model/ports.ts';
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

async function* indexRecords({ store, prefix }: Folder): AsyncGenerator<IndexRecord> {
  const indexes = (await store.list(`${prefix}pages/`)).filter((key) => /\/index-\d{5}\.cdxj$/.test(key));
  if (indexes.length === 0)
    throw new CensusError(
      'This report has no stored pages. Only a crawl keeps them, and --no-store or fetch --no-pages leaves them out.',
    );
  for (const key of indexes) yield* parseIndex(String(await store.read(key)));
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

/** A report's stored page as it was received, or with `rendered` as it was read. `null` if there is none. */
export async function findStoredPage(
  folder: Folder,
  url: string,
  { rendered = false } = {},
): Promise<ArchivedPage | null> {
  for await (const record of indexRecords(folder)) {
    if (record.url !== url) continue;
    const reply = await readRecord(folder, record, rendered);
    const { charset, isXhtml } = contentType(reply);
    return { url, body: reply.body, charset, xhtml: isXhtml, isDocument: isDocumentKind(kindByType(record.mime)) };
  }
  return null;
}

/** A stored page or document, as the crawl read it. */
export interface StoredFile {
  url: string;
  isDocument: boolean;
  text: string;
  links: Link[];
}

/** Reads the whole archive. A document has the time that a crawl with this `timeout` gave it, or is passed over. */
export async function* readStoredFiles(folder: Folder, timeout = 30): AsyncGenerator<StoredFile> {
  const settings = { words: [], focus: [], fragments: false, render: 'never' as const };
  const ending = new AbortController();
  const threads = new DocumentThreads(readingLimitMs(timeout), ending.signal);
  try {
    for await (const record of indexRecords(folder)) {
      const { url, mime } = record;
      const { headers, body } = await readRecord(folder, record, true);
      const format = kindByType(mime);
      const isDocument = isDocumentKind(format);
      const job = {
        url,
        body,
        settings,
        head: { status: 200, statusText: '', headers: {} },
        secretParams: [],
        archiving: null,
      };
      const document = isDocument
        ? (await threads.read({ ...job, format, wantsDocument: true })).document
        : await readDocument('html', withoutHash(url), { headers }, body);
      if (document) yield { url, isDocument, text: document.text ?? '', links: document.links };
    }
  } finally {
    ending.abort();
  }
}
