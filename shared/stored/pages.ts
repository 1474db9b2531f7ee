import { gunzipSync } from 'node:zlib';
import { contentType } from '../fetch/content-type.ts';
import { unpack } from '../fetch/unpack.ts';
import { type LineFilter, linesAbout } from '../format/read-rows.ts';
import { header } from '../model/answer.ts';
import { CensusError } from '../model/census-error.ts';
import type { Document, Format } from '../model/document.ts';
import { isDocumentKind, kindByType, MARKDOWN_TYPE } from '../model/kind.ts';
import type { Folder } from '../model/ports.ts';
import { formatOf } from '../read/format-of.ts';
import { type IndexKind, type IndexRecord, parseLine } from '../storage/cdxj.ts';
import { parseRenderedRecord, parseWarcRecord, RENDERED_TYPE, type StoredReply } from '../storage/warc-record.ts';
import { DocumentThreads, readingLimitMs } from '../worker/document-threads.ts';
import { readBody } from '../worker/read-body.ts';
import { cdxjKeys, requireArchive } from './archive-list.ts';

export interface ArchivedPage {
  url: string;
  /** Unpacked, in the page's own charset. */
  body: Buffer;
  charset: string | null;
  xhtml: boolean;
  /** It is a PDF or office file. */
  isDocument: boolean;
  /** It is a repository's Markdown, which was read as a page. */
  isMarkdown: boolean;
}

/** The lines of each CDXJ file. */
export async function* indexLines(folder: Folder, kind?: IndexKind): AsyncGenerator<{ key: string; lines: string[] }> {
  for (const key of await cdxjKeys(folder, kind))
    yield { key, lines: String(await folder.store.read(key)).split('\n') };
}

/** `key` is the file that has these lines. */
export function recordsIn(key: string, lines: string[]): IndexRecord[] {
  try {
    return lines.filter((line) => line.includes(' {')).map(parseLine);
  } catch {
    throw new CensusError(`${key} is damaged.`);
  }
}

/** The records of each CDXJ file. */
export async function* indexRecords(
  folder: Folder,
  kind?: IndexKind,
  keeps: LineFilter = () => true,
): AsyncGenerator<IndexRecord[]> {
  for await (const { key, lines } of indexLines(folder, kind)) yield recordsIn(key, lines.filter(keeps));
}

/** The records of these URLs. No other line is parsed. */
export async function findRecords(folder: Folder, urls: Set<string>): Promise<Map<string, IndexRecord>> {
  const found = new Map<string, IndexRecord>();
  for await (const records of urls.size > 0 ? indexRecords(folder, undefined, linesAbout(urls)) : [])
    for (const record of records) if (urls.has(record.url)) found.set(record.url, record);
  return found;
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

/** A revisit has its own head, and its original's body. */
async function readReply(folder: Folder, record: IndexRecord): Promise<StoredReply> {
  const revisit = record.original && (await readRecord(folder, record, parseWarcRecord));
  return readRecord(folder, { ...record, ...record.original }, (whole) => {
    const reply = parseWarcRecord(whole);
    return unpackedReply({ ...reply, ...revisit, body: reply.body });
  });
}

function unpackedReply(reply: StoredReply): StoredReply {
  const body = unpack(reply, reply.body);
  if (typeof body === 'string') throw new Error(body);
  return { ...reply, headers: { ...reply.headers, 'content-encoding': undefined }, body };
}

async function readRendered(folder: Folder, record: IndexRecord): Promise<{ location: string; body: Buffer } | null> {
  const [offset, length] = [record.offset + record.length, record.renderedLength];
  return length ? readRecord(folder, { ...record, offset, length }, parseRenderedRecord) : null;
}

/** A stored file as it was received, or with `rendered` as it was read. */
export async function readStoredPage(folder: Folder, record: IndexRecord, { rendered = false }): Promise<ArchivedPage> {
  const body = rendered && (await readRendered(folder, record))?.body;
  const headers = { 'content-type': RENDERED_TYPE };
  const reply = body ? { headers, body } : await readReply(folder, record);
  const { charset, isXhtml } = contentType(reply);
  const isDocument = isDocumentKind(kindByType(record.mime));
  return {
    url: record.url,
    body: reply.body,
    charset,
    xhtml: isXhtml,
    isDocument,
    isMarkdown: header(reply, 'content-type') === MARKDOWN_TYPE,
  };
}

/** The same by its URL. `null` if there is none. */
export async function findStoredPage(
  folder: Folder,
  url: string,
  { rendered = false } = {},
): Promise<ArchivedPage | null> {
  await requireArchive(folder);
  const record = (await findRecords(folder, new Set([url]))).get(url);
  return record ? readStoredPage(folder, record, { rendered }) : null;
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
    const { body, ...head } = await readReply(this.folder, record);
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
