import { setImmediate as letOthersRun } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { contentType } from '../fetch/content-type.ts';
import { unpack } from '../fetch/unpack.ts';
import type { LineFilter } from '../format/read-rows.ts';
import type { StoredReport } from '../format/report-format.ts';
import { header } from '../model/answer.ts';
import { CensusError } from '../model/census-error.ts';
import type { Document, Format } from '../model/document.ts';
import { isDocumentKind, kindByType, MARKDOWN_TYPE } from '../model/kind.ts';
import type { Folder } from '../model/ports.ts';
import { formatOf } from '../read/format-of.ts';
import { type IndexKind, type IndexRecord, parseIndex } from '../storage/cdxj.ts';
import { parseRenderedRecord, parseWarcRecord, RENDERED_TYPE, type StoredReply } from '../storage/warc-record.ts';
import { DocumentThreads, readingLimitMs } from '../worker/document-threads.ts';
import { readBody } from '../worker/read-body.ts';
import { cdxjKeys, requireArchive } from './archive-list.ts';
import type { IndexOptions } from './index-file.ts';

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

/** The records of each CDXJ file. */
export async function* indexRecords(
  folder: Folder,
  kind?: IndexKind,
  keeps?: LineFilter,
): AsyncGenerator<IndexRecord[]> {
  for (const key of await cdxjKeys(folder, kind)) {
    const text = String(await folder.store.read(key));
    try {
      yield parseIndex(keeps ? text.split('\n').filter(keeps).join('\n') : text);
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
  for await (const records of indexRecords(folder)) {
    const record = records.find((one) => one.url === url);
    if (record) return readStoredPage(folder, record, { rendered });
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

interface Selection extends IndexOptions {
  isWanted?(record: IndexRecord): boolean;
  /** Orders the files of each CDXJ file, which is sorted by URL. */
  rank?(url: string): number;
}

/** Reads all of a report's stored files, or those that are wanted. */
export async function* readStoredFiles(
  folder: Folder,
  { settings }: StoredReport,
  { onProgress, isWanted = () => true, rank = () => 0 }: Selection,
): AsyncGenerator<{ url: string; format: Format | null; document?: Document }> {
  const reader = new StoredReader(folder, Number(settings.timeout) || undefined);
  let [done, total] = [0, 0];
  for await (const records of indexRecords(folder)) total += records.filter(isWanted).length;
  try {
    for await (const records of indexRecords(folder)) {
      const files = records.filter(isWanted).map((record) => ({ record, place: rank(record.url) }));
      for (const { record } of files.sort((a, b) => a.place - b.place)) {
        yield { url: record.url, ...(await reader.read(record)) };
        onProgress?.(++done, total);
        if (done % 16 === 0) await letOthersRun();
      }
    }
  } finally {
    reader.close();
  }
}
