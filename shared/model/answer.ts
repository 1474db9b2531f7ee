import type { Reason } from './reason.ts';

/** The most that a body may hold, packed or unpacked. */
export const BODY_BYTES = 50_000_000;

/** The file of a folder that a body came from. */
export interface SourceFile {
  /** As reached from the working directory. */
  file: string;
  /** A rule gave it for another path. */
  isRewrite: boolean;
}

export interface Head {
  status: number;
  statusText: string;
  /** By lower-case name; values are latin1. */
  headers: Record<string, string | string[] | undefined>;
  source?: SourceFile;
  /** From the request until as much of the reply as was wanted had come. */
  milliseconds?: number;
  /** Over TLS: when the host's certificate ends, in epoch milliseconds. */
  certificateExpires?: number;
}

/** How one request ended. `body` is as received, and only as much of it as was wanted. */
export type Answer = { fault: null; head: Head; body: Buffer } | { fault: Reason; head: Head | null };

/** From names and values in turn. Node's own `headers` would join or drop those that are repeated. */
export function headersFrom(raw: string[]): Head['headers'] {
  const headers: Head['headers'] = Object.create(null);
  for (let index = 0; index < raw.length; index += 2) {
    const name = (raw[index] as string).toLowerCase();
    const value = raw[index + 1] as string;
    const earlier = headers[name];
    headers[name] = earlier === undefined ? value : [earlier, value].flat();
  }
  return headers;
}

/** The last value of a header, as browsers take it. */
export function header(head: Pick<Head, 'headers'>, name: string): string | undefined {
  const value = head.headers[name];
  return Array.isArray(value) ? value.at(-1) : value;
}

/** Every value of a header that may come several times. */
export function headerValues(head: Pick<Head, 'headers'> | null, name: string): string[] {
  const value = head?.headers[name] ?? [];
  return Array.isArray(value) ? value : [value];
}

export function declaredLength(head: Head): number | null {
  const value = header(head, 'content-length')?.trim() ?? '';
  return /^\d{1,15}$/.test(value) ? Number(value) : null;
}

/** ISO 8601. Every form of RFC 9110, 5.6.7, starts with the day's name and is in GMT, though `asctime` does not say so. */
export function lastModified(head: Head): string | undefined {
  const value = header(head, 'last-modified')?.trim() ?? '';
  const time = /^[a-z]{3}.* \d\d:\d\d:\d\d /i.test(value) ? Date.parse(value.replace(/:\d\d \d{4}$/, '$& GMT')) : 0;
  return time ? new Date(time).toISOString() : undefined;
}

export function isSuccess(head: Head): boolean {
  return head.status >= 200 && head.status < 300;
}

/** The wait that `Retry-After` asks for, in milliseconds. */
export function retryAfter(head: Head): number | null {
  const value = header(head, 'retry-after')?.trim() ?? '';
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000;
  const until = /^[a-z]{3}/i.test(value) ? Date.parse(value) : Number.NaN;
  // The server's own clock, where it gives one, cancels any skew.
  const now = Date.parse(header(head, 'date') ?? '') || Date.now();
  return Number.isNaN(until) ? null : Math.max(0, until - now);
}

/** The only statuses that speak of the URL alone, and not of its server. */
export const isMissing = (status: number | null): boolean => status === 404 || status === 410;

/** What a server, or the gateway before it, says when it cannot keep up. */
export const isOverload = (status: number | null): boolean => status !== null && status >= 502 && status <= 504;
