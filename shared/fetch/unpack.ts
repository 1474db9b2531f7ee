import { brotliDecompressSync, constants, gunzipSync, inflateRawSync, inflateSync, type ZlibOptions } from 'node:zlib';
import { BODY_BYTES, type Head } from '../model/answer.ts';

export const ACCEPT_ENCODING = 'gzip, deflate, br';
const MOST_CODINGS = 3;
const MOST_GZIP_MEMBERS = 10_000;
const GZIP_FLAGS = { headerCrc: 2, extra: 4, name: 8, comment: 16 };

/** Where the gzip member that begins at `start` ends (RFC 1952, 2.3). */
function endOfMember(body: Buffer, start: number): number {
  const flags = body.readUInt8(start + 3);
  let at = start + 10;
  if (flags & GZIP_FLAGS.extra) at += 2 + body.readUInt16LE(at);
  for (const text of [GZIP_FLAGS.name, GZIP_FLAGS.comment])
    if (flags & text) at = body.indexOf(0, at) + 1 || body.length;
  if (flags & GZIP_FLAGS.headerCrc) at += 2;
  const inflated: unknown = inflateRawSync(body.subarray(at), { info: true, maxOutputLength: BODY_BYTES });
  return at + (inflated as { engine: { bytesWritten: number } }).engine.bytesWritten + 8;
}

/** Browsers pass over stray bytes after the stream. Node does so for deflate and brotli, but takes them for more gzip. */
export function gunzip(body: Buffer, options: ZlibOptions): Buffer {
  try {
    return gunzipSync(body, options);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw error;
    let end = 0;
    for (let members = 0; body[end] === 0x1f && body[end + 1] === 0x8b; members++) {
      if (members === MOST_GZIP_MEMBERS) throw error;
      end = endOfMember(body, end);
    }
    if (end === 0) throw error;
    return gunzipSync(body.subarray(0, end), options);
  }
}

function undo(coding: string, body: Buffer, isPartial: boolean): Buffer {
  const flush = coding === 'br' ? constants.BROTLI_OPERATION_FLUSH : constants.Z_SYNC_FLUSH;
  const options = { maxOutputLength: BODY_BYTES, finishFlush: isPartial ? flush : undefined };
  if (coding === 'br') return brotliDecompressSync(body, options);
  if (coding.endsWith('gzip')) return gunzip(body, options);
  if (coding !== 'deflate') throw new Error(`${coding} was not asked for`);
  // Some servers leave off the zlib wrapper, whose first byte names method 8 (RFC 9110, 8.4.1.2).
  return ((body[0] ?? 0) & 0x0f) === 8 ? inflateSync(body, options) : inflateRawSync(body, options);
}

function undoAll(head: Pick<Head, 'headers'>, body: Buffer, isPartial: boolean): Buffer {
  const named = head.headers['content-encoding'];
  if (named === undefined || body.length === 0) return body;
  // Browsers pass over names that are no compression at all, such as "UTF-8" or "none".
  const codings =
    String(named)
      .toLowerCase()
      .match(/\b(x-gzip|gzip|deflate|br|zstd|compress)\b/g) ?? [];
  if (codings.length > MOST_CODINGS) throw new Error('too many codings');
  return [...codings].reduceRight((packed, coding) => undo(coding, packed, isPartial), body);
}

/** Undoes a whole body's `Content-Encoding`. */
export function unpack(head: Pick<Head, 'headers'>, body: Buffer): Buffer | 'too-large' | 'damaged-body' {
  try {
    return undoAll(head, body, false);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE' ? 'too-large' : 'damaged-body';
  }
}

/** As much as can be had of a body from its first bytes. */
export function unpackStart(head: Head, start: Buffer): Buffer {
  try {
    return undoAll(head, start.subarray(0, 16_384), true);
  } catch {
    return Buffer.alloc(0);
  }
}
