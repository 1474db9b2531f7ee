import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import { gzip, gzipSync } from 'node:zlib';
import { type Head, headersFrom, headerValues } from '../model/answer.ts';
import type { StoredPage } from '../model/visit.ts';

/** Cookies are secrets. The framing headers are written anew, to describe the body as it is stored. */
const LEFT_OUT = /^(set-cookie2?|cookie|authorization|(proxy-)?authentication-info|transfer-encoding|content-length)$/;
export const END_OF_RECORD = Buffer.from('\r\n\r\n');
/** WARC allows fields of one's own, and readers pass over them (WARC 1.1, 5.1). */
const REUSE_FIELD = 'Sitecensus-Reuse';
const LOCATION_FIELD = 'Sitecensus-Location';
/** Beside a body this small, the headers are worth compressing. */
const SMALL_BYTES = 4000;
export const RENDERED_TYPE = 'text/html; charset=utf-8';

export interface Reply {
  url: string;
  head: Head;
  body: Buffer;
  /** Of `body`, in hexadecimal. */
  sha256: string;
  /** ISO 8601. */
  time: string;
  /** The document that a browser made of it. */
  rendered?: Buffer;
  /** Where a router had moved the address to, from which that document's links lead. */
  location?: string;
  /** Lets a later crawl use the record: how its tag follows its body, and a digest of the request's headers. */
  reuse?: string;
}

export interface StoredReply extends Head, Pick<Reply, 'url' | 'body' | 'time' | 'reuse'> {
  digest: string;
}

export interface WarcRecord extends Pick<StoredPage, 'time' | 'digest' | 'renderedLength'> {
  gzipped: Uint8Array;
  bodyBytes: number;
}

/** A site's own header, such as `X-Session`, may only repeat a cookie. */
function isStoredHeader(name: string, head: Head): boolean {
  const isRepeated = (cookie: string): boolean => /=\s*([^;]+)/.exec(cookie)?.[1] === head.headers[name];
  return !LEFT_OUT.test(name) && !(name.startsWith('x-') && headerValues(head, 'set-cookie').some(isRepeated));
}

export const newId = (): string => `<urn:uuid:${randomUUID()}>`;

/** Below this, the trip to zlib's threads costs about as much as the work. */
export const LARGE_BYTES = 40_000;
const gzipOffThread = promisify(gzip);

function warcHead(fields: string[], blockBytes: number): Buffer {
  return Buffer.from(`${['WARC/1.1', ...fields, `Content-Length: ${blockBytes}`].join('\r\n')}\r\n\r\n`, 'latin1');
}

/** One record, as a gzip member of its own. */
export function gzipRecord(fields: string[], block: Buffer[], level = 1): Buffer | Promise<Buffer> {
  const length = block.reduce((sum, piece) => sum + piece.length, 0);
  const bytes = Buffer.concat([warcHead(fields, length), ...block, END_OF_RECORD]);
  // With room for the whole result, zlib needs one trip to its thread and not one for each 16 KiB.
  const options = { level, chunkSize: 1024 + (bytes.length >> level) };
  return bytes.length < LARGE_BYTES ? gzipSync(bytes, options) : gzipOffThread(bytes, options);
}

const subjectOf = ({ time, url }: Reply): string[] => [`WARC-Date: ${time}`, `WARC-Target-URI: ${url}`];

function responseParts(reply: Reply, id: string, bodyBytes: number): { fields: string[]; http: Buffer } {
  const { head, sha256, reuse } = reply;
  let http = `HTTP/1.1 ${head.status} ${head.statusText}\r\n`;
  for (const [name, values] of Object.entries(head.headers)) {
    if (values === undefined || !isStoredHeader(name, head)) continue;
    for (const value of Array.isArray(values) ? values : [values]) http += `${name}: ${value}\r\n`;
  }
  http += `content-length: ${bodyBytes}\r\n\r\n`;

  const fields = ['WARC-Type: response', `WARC-Record-ID: ${id}`, ...subjectOf(reply)];
  fields.push(`WARC-Payload-Digest: sha256:${sha256}`, 'Content-Type: application/http;msgtype=response');
  if (reuse) fields.push(`${REUSE_FIELD}: ${reuse}`);
  return { fields, http: Buffer.from(http, 'latin1') };
}

/** All of a response record that stands before a body which is not in memory. */
export function responseHead(reply: Reply, bodyBytes: number): Buffer {
  const { fields, http } = responseParts(reply, newId(), bodyBytes);
  return Buffer.concat([warcHead(fields, http.length + bodyBytes), http]);
}

/** A WARC 1.1 response record, and after it a conversion record if the page was rendered. */
export async function warcRecord(reply: Reply): Promise<WarcRecord> {
  const { head, body, sha256, time, rendered, location } = reply;
  const [id, digest] = [newId(), `sha256:${sha256}`];
  const { fields, http } = responseParts(reply, id, body.length);
  // What the server compressed would not shrink again.
  const isPacked = body.length > SMALL_BYTES && /gzip|br|deflate/.test(String(head.headers['content-encoding']));
  const response = await gzipRecord(fields, [http, body], isPacked ? 0 : 1);
  if (!rendered) return { gzipped: response, bodyBytes: body.length, time, digest };

  const converted = [...subjectOf(reply), `WARC-Refers-To: ${id}`, `Content-Type: ${RENDERED_TYPE}`];
  if (location) converted.push(`${LOCATION_FIELD}: ${location}`);
  const conversion = await gzipRecord(
    ['WARC-Type: conversion', `WARC-Record-ID: ${newId()}`, ...converted],
    [rendered],
  );
  const gzipped = Buffer.concat([response, conversion]);
  return { gzipped, bodyBytes: body.length + rendered.length, time, digest, renderedLength: conversion.length };
}

export function fieldIn(fields: string, name: string): string {
  const at = fields.indexOf(`\n${name}: `);
  return at < 0 ? '' : fields.slice(at + name.length + 3, fields.indexOf('\r', at));
}

/** Reads back a conversion record, once it is unzipped. `location` is empty if no router moved the address. */
export function parseRenderedRecord(record: Buffer): { location: string; body: Buffer } {
  const start = record.indexOf(END_OF_RECORD) + END_OF_RECORD.length;
  const location = fieldIn(record.toString('latin1', 0, start), LOCATION_FIELD);
  return { location, body: record.subarray(start, -END_OF_RECORD.length) };
}

/** Reads back a record that `warcRecord` wrote, once it is unzipped. Throws if it ends within its headers. */
export function parseWarcRecord(record: Buffer): StoredReply {
  const httpStart = record.indexOf(END_OF_RECORD) + END_OF_RECORD.length;
  const httpEnd = record.indexOf(END_OF_RECORD, httpStart);
  if (httpEnd < 0) throw new Error('the record has no whole head');
  const fields = record.toString('latin1', 0, httpStart);
  const lines = record.toString('latin1', httpStart, httpEnd).split('\r\n');
  const statusLine = lines.shift() ?? '';
  const namesAndValues = lines.flatMap((line) => [line.slice(0, line.indexOf(':')), line.slice(line.indexOf(':') + 2)]);
  return {
    url: fieldIn(fields, 'WARC-Target-URI'),
    time: fieldIn(fields, 'WARC-Date'),
    digest: fieldIn(fields, 'WARC-Payload-Digest'),
    reuse: fieldIn(fields, REUSE_FIELD),
    status: Number(statusLine.slice(9, 12)),
    statusText: statusLine.slice(13),
    headers: headersFrom(namesAndValues),
    body: record.subarray(httpEnd + END_OF_RECORD.length, -END_OF_RECORD.length),
  };
}
