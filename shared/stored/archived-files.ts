import { pipeline, Readable } from 'node:stream';
import { createBrotliDecompress, createGunzip, createUnzip } from 'node:zlib';
import { contentType } from '../fetch/content-type.ts';
import { unpack } from '../fetch/unpack.ts';
import { BODY_BYTES, declaredLength, type Head, header } from '../model/answer.ts';
import { isTextType } from '../model/archive.ts';
import { CensusError } from '../model/census-error.ts';
import type { Folder } from '../model/ports.ts';
import { HEAD_BYTES } from '../storage/archive-records.ts';
import type { IndexRecord } from '../storage/cdxj.ts';
import { parseWarcRecord } from '../storage/warc-record.ts';
import { indexRecords } from './pages.ts';

const READ_BYTES = 1 << 22;
const BLANK_LINE = '\r\n\r\n';

type Place = Pick<IndexRecord, 'filename' | 'offset' | 'length'>;

/** A file or redirect that `archive` has stored. */
export interface ArchivedFile {
  url: string;
  status: number;
  /** Its content type, without parameters. */
  type: string;
  charset: string | null;
  isText: boolean;
  /** For a redirect: its `Location` header. */
  location?: string;
  /** Unpacked. It is read as it is asked for, as it may be larger than the memory. */
  body: AsyncIterable<Buffer>;
}

/** A stretch of one of a report's files, or all that there is of it. */
export async function* readInPieces(
  { store, prefix }: Folder,
  name: string,
  start = 0,
  end = Number.POSITIVE_INFINITY,
): AsyncGenerator<Buffer> {
  for (let at = start; at < end; at += READ_BYTES) {
    const piece = await store.read(prefix + name, { start: at, end: Math.min(end, at + READ_BYTES) });
    if (!piece) throw new CensusError(`${name} is missing from the report.`);
    if (piece.length > 0) yield piece;
    if (piece.length < READ_BYTES) return;
  }
}

export const warcPath = (filename: string): string => `pages/${filename.replace(/.*[/\\]/, '')}`;

/** Gives a record's head, and then its body in pieces. */
async function* readRecord(folder: Folder, { filename, offset, length }: Place): AsyncGenerator<Head | Buffer> {
  const packed = readInPieces(folder, warcPath(filename), offset, offset + length);
  let start: Buffer | null = Buffer.alloc(0);
  let left = 0;
  for await (let piece of pipeline(
    Readable.from(packed, { objectMode: false }),
    createGunzip({ chunkSize: 1 << 18 }),
    () => {},
  )) {
    if (start) {
      start = Buffer.concat([start, piece]);
      const httpEnd: number = start.indexOf(BLANK_LINE, start.indexOf(BLANK_LINE) + BLANK_LINE.length);
      if (httpEnd < 0 && start.length > Math.max(...HEAD_BYTES)) break;
      if (httpEnd < 0) continue;
      const head = parseWarcRecord(start);
      yield head;
      [left, piece, start] = [declaredLength(head) ?? 0, start.subarray(httpEnd + BLANK_LINE.length), null];
    }
    if (left > 0) yield piece.subarray(0, left);
    left -= piece.length;
  }
  if (start) throw new Error('the record has no whole head');
}

async function* unpacked(head: Head, pieces: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const coding = String(head.headers['content-encoding']).toLowerCase();
  if (!/gzip|deflate|br/.test(coding)) return yield* pieces;
  if ((declaredLength(head) ?? 0) > BODY_BYTES / 1000) {
    const unpacker = coding.includes('br') ? createBrotliDecompress() : createUnzip();
    return yield* pipeline(Readable.from(pieces, { objectMode: false }), unpacker, () => {});
  }
  const body = unpack(head, Buffer.concat(await Readable.from(pieces).toArray()));
  if (typeof body === 'string') throw new Error(body);
  yield body;
}

async function openRecord(folder: Folder, record: IndexRecord): Promise<ArchivedFile> {
  const { url, filename, original } = record;
  const damaged = (error: unknown): never => {
    throw error instanceof CensusError
      ? error
      : new CensusError(`${warcPath(filename)} is damaged where it holds ${url}.`);
  };
  const heads = readRecord(folder, record);
  const head = (await heads.next().catch(damaged)).value as Head;
  await heads.return(null);
  async function* received(): AsyncGenerator<Buffer> {
    for await (const piece of readRecord(folder, original ?? record)) if (Buffer.isBuffer(piece)) yield piece;
  }
  async function* body(): AsyncGenerator<Buffer> {
    try {
      yield* unpacked(head, received());
    } catch (error) {
      damaged(error);
    }
  }
  const { status } = head;
  const { type, charset } = contentType(head);
  const location = status >= 300 && status < 400 ? header(head, 'location') : undefined;
  return { url, status, type, charset, isText: isTextType(type), location, body: body() };
}

/** One of the files that only `archive` stores. `null` if there is none. */
export async function findArchivedFile(folder: Folder, url: string): Promise<ArchivedFile | null> {
  for await (const records of indexRecords(folder, 'files')) {
    const own = records.filter((one) => one.url === url && !one.method);
    // A URL may redirect to itself with a cookie before it answers.
    const record = own.find(({ status }) => status === 200) ?? own[0];
    if (record) return openRecord(folder, record);
  }
  return null;
}
