import { gunzipSync } from 'node:zlib';
import { contentType } from '../fetch/content-type.ts';
import { unpack } from '../fetch/unpack.ts';
import type { Head } from '../model/answer.ts';
import { CensusError } from '../model/census-error.ts';
import { kindByType } from '../model/kind.ts';
import type { Folder } from '../model/ports.ts';
import { readDocument } from '../read/readers.ts';
import { WordCounter } from '../read/word-counter.ts';
import { type IndexRecord, parseIndex } from '../storage/cdxj.ts';
import { parseRenderedRecord, parseWarcRecord } from '../storage/warc-record.ts';

export interface ArchivedPage {
  url: string;
  /** Unpacked, in the page's own charset. */
  body: Buffer;
  charset: string | null;
  xhtml: boolean;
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
    return { url, body: reply.body, charset, xhtml: isXhtml };
  }
  return null;
}

export interface WordTotals {
  /** How many pages were read. */
  pages: number;
  words: { word: string; count: number; pages: number }[];
}

/** Counts words in a report's stored pages, as a crawl would have. */
export async function countStoredWords(folder: Folder, words: string[]): Promise<WordTotals> {
  const counter = new WordCounter(words);
  const totals: WordTotals = { pages: 0, words: words.map((word) => ({ word, count: 0, pages: 0 })) };
  for await (const record of indexRecords(folder)) {
    const reply = await readRecord(folder, record, true);
    const { text = '' } = await readDocument(kindByType(record.mime), record.url, reply, reply.body);
    const counts = counter.count(text);
    totals.pages++;
    for (const [index, total] of totals.words.entries()) {
      total.count += counts[index] ?? 0;
      total.pages += Math.sign(counts[index] ?? 0);
    }
  }
  return totals;
}
