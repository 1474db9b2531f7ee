import { brotliDecompressSync, constants, gunzipSync, inflateRawSync, inflateSync } from 'node:zlib';
import { BODY_BYTES, type Head } from '../model/answer.ts';

export const ACCEPT_ENCODING = 'gzip, deflate, br';
const MOST_CODINGS = 3;

function undo(coding: string, body: Buffer, isPartial: boolean): Buffer {
  const limit = { maxOutputLength: BODY_BYTES };
  const zlibOptions = isPartial ? { ...limit, finishFlush: constants.Z_SYNC_FLUSH } : limit;
  switch (coding) {
    case 'br':
      return brotliDecompressSync(
        body,
        isPartial ? { ...limit, finishFlush: constants.BROTLI_OPERATION_FLUSH } : limit,
      );
    case 'deflate':
      // Some servers leave off the zlib wrapper, whose first byte names method 8 (RFC 9110, 8.4.1.2).
      return ((body[0] ?? 0) & 0x0f) === 8 ? inflateSync(body, zlibOptions) : inflateRawSync(body, zlibOptions);
    case 'gzip':
    case 'x-gzip':
      return gunzipSync(body, zlibOptions);
    default:
      throw new Error(`${coding} was not asked for`);
  }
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
