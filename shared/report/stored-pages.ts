import { gunzipSync } from 'node:zlib';
import { contentType } from '../fetch/content-type.ts';
import { unpack } from '../fetch/unpack.ts';
import type { Head } from '../model/answer.ts';
import { CensusError } from '../model/census-error.ts';
import { isDocumentKind, kindByType } from '../model/kind.ts';
import type { Folder } from '../model/ports.ts';
import { readDocument } from '../read/readers.ts';
import { WordCounter } from '../read/word-counter.ts';
import { type IndexRecord, parseIndex } from '../storage/cdxj.ts';
import { parseRenderedRecord, parseWarcRecord } from '../storage/warc-record.ts';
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
  if (indexes.length === 0) throw new CensusError('This report has no stored pages.');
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

export interface WordTotals {
  /** How many pages were read. */
  pages: number;
  words: { word: string; count: number; pages: number }[];
  /** The same for PDF and Word files. Absent if the report has none stored. */
  documents?: number;
  documentWords?: { word: string; count: number; documents: number }[];
}

/** Counts words in a report's stored pages and documents, as a crawl with this `timeout` would have. */
export async function countStoredWords(folder: Folder, words: string[], timeout = 30): Promise<WordTotals> {
  const counter = new WordCounter(words);
  const settings = { words, focus: [], fragments: false, render: 'never' as const };
  const ending = new AbortController();
  const threads = new DocumentThreads(readingLimitMs(timeout), ending.signal);
  const [inPages, inDocuments] = [new WordTally(words), new WordTally(words)];
  try {
    for await (const record of indexRecords(folder)) {
      const { url, mime } = record;
      const { headers, body } = await readRecord(folder, record, true);
      const format = kindByType(mime);
      if (isDocumentKind(format)) {
        const head = { status: 200, statusText: '', headers: {} };
        const { visit } = await threads.read({ url, format, head, body, settings, secretParams: [], archiving: null });
        if (visit.document) inDocuments.add(visit.document.words);
      } else {
        inPages.add(counter.count((await readDocument('html', url, { headers }, body)).text ?? ''));
      }
    }
  } finally {
    ending.abort();
  }
  const totals = {
    pages: inPages.files,
    words: inPages.totals.map(({ files, ...total }) => ({ ...total, pages: files })),
  };
  const documentWords = inDocuments.totals.map(({ files, ...total }) => ({ ...total, documents: files }));
  return inDocuments.files === 0 ? totals : { ...totals, documents: inDocuments.files, documentWords };
}

class WordTally {
  files = 0;
  readonly totals: { word: string; count: number; files: number }[];

  constructor(words: string[]) {
    this.totals = words.map((word) => ({ word, count: 0, files: 0 }));
  }

  add(counts: number[]): void {
    this.files++;
    for (const [index, total] of this.totals.entries()) {
      total.count += counts[index] ?? 0;
      total.files += Math.sign(counts[index] ?? 0);
    }
  }
}
