import { constants, gunzipSync } from 'node:zlib';
import { VERSION } from '../model/version.ts';
import type { Original } from '../model/visit.ts';
import { withoutHash } from '../url/route.ts';
import { fieldIn, gzipRecord, newId } from './warc-record.ts';

// The records that only `--archive` writes.

/** This much of a packed record holds its headers, unless they are unusually long. */
export const HEAD_BYTES = [2048, 1 << 19];
const BLANK_LINE = '\r\n\r\n';
/** Any other header may be a secret. */
const WRITTEN_HEADERS = ['user-agent', 'accept', 'accept-language', 'accept-encoding', 'content-type', 'referer'];

export interface SentRequest {
  headers: Record<string, string>;
  /** With a body it was a POST. */
  body?: string;
}

/** What a response or revisit record says before its body. */
export interface RecordHead {
  id: string;
  url: string;
  time: string;
  digest: string;
  /** The status line and the headers, with the blank line after them. */
  http: string;
}

/** Reads the start of a gzipped record. `null` if that is none. */
export function recordHead(gzipped: Uint8Array): RecordHead | null {
  for (const most of HEAD_BYTES) {
    let text: string;
    try {
      text = gunzipSync(gzipped.subarray(0, most), { finishFlush: constants.Z_SYNC_FLUSH }).toString('latin1');
    } catch {
      return null;
    }
    const httpStart = text.indexOf(BLANK_LINE) + BLANK_LINE.length;
    const httpEnd = text.indexOf(BLANK_LINE, httpStart);
    if (httpEnd < 0) continue;
    const field = (name: string): string => fieldIn(text.slice(0, httpStart), `WARC-${name}`);
    const http = text.slice(httpStart, httpEnd + BLANK_LINE.length);
    return {
      id: field('Record-ID'),
      url: field('Target-URI'),
      time: field('Date'),
      digest: field('Payload-Digest'),
      http,
    };
  }
  return null;
}

/** It describes the records that follow, up to the next of its kind (WARC 1.1, 6.2). */
export async function warcinfoRecord(time: string, crawlId: string, obeysRobots: boolean): Promise<Buffer> {
  const facts = [
    `software: sitecensus/${VERSION}`,
    'format: WARC File Format 1.1',
    `isPartOf: ${crawlId}`,
    `robots: ${obeysRobots ? 'obey' : 'ignore'}`,
  ];
  const fields = ['WARC-Type: warcinfo', `WARC-Record-ID: ${newId()}`, `WARC-Date: ${time}`];
  return gzipRecord([...fields, 'Content-Type: application/warc-fields'], [Buffer.from(`${facts.join('\r\n')}\r\n`)]);
}

export async function requestRecord({ id, url, time }: RecordHead, { headers, body }: SentRequest): Promise<Buffer> {
  const { host, pathname, search } = new URL(url);
  const sent = Buffer.from(body ?? '');
  const lines = [
    `${body === undefined ? 'GET' : 'POST'} ${pathname}${search} HTTP/1.1`,
    `host: ${host}`,
    ...WRITTEN_HEADERS.flatMap((name) => (headers[name] === undefined ? [] : `${name}: ${headers[name]}`)),
    ...(body === undefined ? [] : [`content-length: ${sent.length}`]),
  ];
  const fields = [
    'WARC-Type: request',
    `WARC-Record-ID: ${newId()}`,
    `WARC-Date: ${time}`,
    `WARC-Target-URI: ${url}`,
    `WARC-Concurrent-To: ${id}`,
    'Content-Type: application/http;msgtype=request',
  ];
  return gzipRecord(fields, [Buffer.from(lines.join('\r\n') + BLANK_LINE, 'latin1'), sent]);
}

/** Stands in the place of a response whose body is stored already, and takes its id (WARC 1.1, 6.7.2). */
export async function revisitRecord({ id, url, time, digest, http }: RecordHead, original: Original): Promise<Buffer> {
  const fields = [
    'WARC-Type: revisit',
    `WARC-Record-ID: ${id}`,
    `WARC-Date: ${time}`,
    `WARC-Target-URI: ${url}`,
    `WARC-Payload-Digest: ${digest}`,
    'WARC-Profile: http://netpreserve.org/warc/1.1/revisit/identical-payload-digest',
    `WARC-Refers-To-Target-URI: ${withoutHash(original.url)}`,
    `WARC-Refers-To-Date: ${original.time}`,
    'Content-Type: application/http;msgtype=response',
  ];
  return gzipRecord(fields, [Buffer.from(http, 'latin1')]);
}
