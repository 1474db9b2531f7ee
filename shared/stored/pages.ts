import { gunzipSync } from 'node:zlib';
import { contentType } from '../fetch/content-type.ts';
import { unpack } from '../fetch/unpack.ts';
import { CensusError } from '../model/census-error.ts';
import type { Document, Format } from '../model/document.ts';
import { isDocumentKind, kindByType } from '../model/kind.ts';
import type { Folder } from '../model/ports.ts';
import { formatOf } from '../read/format-of.ts';
import { type IndexRecord, parseIndex } from '../storage/cdxj.ts';
import { parseRenderedRecord, parseWarcRecord, RENDERED_TYPE, type StoredReply } from '../storage/warc-record.ts';
import { DocumentThreads, readingLimitMs } from '../worker/document-threads.ts';
import { readBody } from '../worker/read-body.ts';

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

async function readRecord<Parsed>(
  { store, prefix }: Folder,
  { url, filename, offset, length }: IndexRecord,
  parse: (record: Buffer) => Parsed,
): Promise<Parsed> {
  const name = `pages/${filename.replace(/.*[/\\]/, '')}`;
  const packed = await store.read(prefix + name, { start: offset, end: offset + length });
  if (!packed) throw new CensusError(`${name} is missing from the report.`);
  try {
    return parse(gunzipSync(packed));
  } catch {
    throw new CensusError(`${name} is damaged where it holds ${url}.`);
  }
}

function unpackedReply(record: Buffer): StoredReply {
  const reply = parseWarcRecord(record);
  const body = unpack(reply, reply.body);
  if (typeof body === 'string') throw new Error(body);
  return { ...reply, headers: { ...reply.headers, 'content-encoding': undefined }, body };
}

async function readRendered(folder: Folder, record: IndexRecord): Promise<{ location: string; body: Buffer } | null> {
  const [offset, length] = [record.offset + record.length, record.renderedLength];
  return length ? readRecord(folder, { ...record, offset, length }, parseRenderedRecord) : null;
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
    const body = rendered && (await readRendered(folder, record))?.body;
    const headers = { 'content-type': RENDERED_TYPE };
    const reply = body ? { headers, body } : await readRecord(folder, record, unpackedReply);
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
    const { body, ...head } = await readRecord(this.folder, record, unpackedReply);
    const facts = { kind: kindByType(mime) ?? 'other', type: mime, path: '', start: () => body };
    const format = formatOf(facts, true) as Format | null;
    if (!format) return { format, document: { links: [] } };
    const shown = await readRendered(this.folder, record);
    const rendered = shown ? { html: String(shown.body), location: shown.location || url } : undefined;
    const settings = { words: [], focus: [], fragments: false, render: 'never' as const };
    const job = { url, format, head, body, settings, rendered, archiving: null, wantsDocument: true };
    return { format, document: (await (isDocumentKind(format) ? this.threads.read(job) : readBody(job))).document };
  }

  close(): void {
    this.ending.abort();
  }
}
