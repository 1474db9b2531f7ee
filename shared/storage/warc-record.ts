import { randomUUID } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import type { Head } from '../model/answer.ts';

/** Cookies are secrets. The framing headers are written anew, to describe the body as it is stored. */
const LEFT_OUT = /^(set-cookie2?|cookie|authorization|(proxy-)?authentication-info|transfer-encoding|content-length)$/;
const END_OF_RECORD = Buffer.from('\r\n\r\n');

export interface Reply {
  url: string;
  head: Head;
  body: Buffer;
  /** Of `body`, in hexadecimal. */
  sha256: string;
  /** ISO 8601. */
  time: string;
}

export interface WarcRecord {
  gzipped: Uint8Array;
  bodyBytes: number;
  time: string;
  digest: string;
}

/** What a page can't be read without, of a header that repeats a secret. There, the likeness is chance. */
function essenceOf(name: string, value: string): string | null {
  if (name === 'content-type') return value.replace(/;(?!\s*charset=)[^;]*/gi, '');
  return /^(content-encoding|content-language|last-modified|date)$/.test(name) ? value : null;
}

/** A WARC 1.1 response record. Headers that repeat one of `secrets` are left out. */
export function warcRecord({ url, head, body, sha256, time }: Reply, secrets: string[]): WarcRecord {
  let http = `HTTP/1.1 ${head.status} ${head.statusText}\r\n`;
  for (const [name, values] of Object.entries(head.headers)) {
    if (values === undefined || LEFT_OUT.test(name)) continue;
    for (const value of Array.isArray(values) ? values : [values]) {
      const kept = secrets.some((secret) => value.includes(secret)) ? essenceOf(name, value) : value;
      if (kept !== null) http += `${name}: ${kept}\r\n`;
    }
  }
  http += `content-length: ${body.length}\r\n\r\n`;

  const digest = `sha256:${sha256}`;
  const warc = [
    'WARC/1.1',
    'WARC-Type: response',
    `WARC-Record-ID: <urn:uuid:${randomUUID()}>`,
    `WARC-Date: ${time}`,
    `WARC-Target-URI: ${url}`,
    `WARC-Payload-Digest: ${digest}`,
    'Content-Type: application/http;msgtype=response',
    `Content-Length: ${http.length + body.length}`,
  ].join('\r\n');
  const record = Buffer.concat([Buffer.from(`${warc}\r\n\r\n${http}`, 'latin1'), body, END_OF_RECORD]);
  // zlib's result is a view of a larger buffer, all of which a thread would send.
  const gzipped = new Uint8Array(gzipSync(record, { level: 1 }));
  return { gzipped, bodyBytes: body.length, time, digest };
}

/** Reads back a record that `warcRecord` wrote, once it is unzipped. */
export function parseWarcRecord(record: Buffer): { headers: Head['headers']; body: Buffer } {
  const httpStart = record.indexOf(END_OF_RECORD) + END_OF_RECORD.length;
  const httpEnd = record.indexOf(END_OF_RECORD, httpStart);
  const headers: Record<string, string[]> = Object.create(null);
  for (const line of record.toString('latin1', httpStart, httpEnd).split('\r\n').slice(1)) {
    const name = line.slice(0, line.indexOf(':'));
    headers[name] = [...(headers[name] ?? []), line.slice(name.length + 2)];
  }
  return { headers, body: record.subarray(httpEnd + END_OF_RECORD.length, -END_OF_RECORD.length) };
}
