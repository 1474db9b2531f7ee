import { hash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { type Head, header, headerValues, lastModified } from '../model/answer.ts';

/** Apache and Caddy add the coding to the tag of what they compress. Apache then compares with the tag as it was. */
const CODING_IN_TAG = /-(?:gzip|br|deflate)(?="$)/;
/** These describe the body in its stored coding, or one connection (RFC 9111, 3.1 and 3.2). */
const NOT_UPDATED = /^(content-(length|encoding|range|type)|etag|transfer-encoding|connection|keep-alive)$/;
/** What a census reads besides the type. A 304 need not repeat these, so its silence does not show that they stand. */
const READ_HEADERS = ['x-robots-tag', 'link', 'refresh'];
/** Servers write a file's time in seconds, milliseconds or microseconds. */
const TICKS_A_SECOND = [1, 1e3, 1e6];
const DIGEST_CHARACTERS = 8;

/** How a tag can be seen to follow its page: it is made of the page's digest, or of its file's size and time. */
export type Basis = 'digest' | 'file';

/** nginx marks a tag as weak when it compresses, which it does not do to a 304. */
export function tagOf(head: Head): string | undefined {
  return header(head, 'etag')?.replace(/^W\//, '').replace(CODING_IN_TAG, '') || undefined;
}

function forbidsReuse({ headers: { vary = '', 'cache-control': caching = '' } }: Head): boolean {
  return String(vary).includes('*') || /no-store/i.test(String(caching));
}

/** `null` if no 304 for this reply could be believed. `bodies` are its body unpacked, and as received. */
export function basisOf(head: Head, ...bodies: [Buffer, Buffer]): Basis | null {
  const tag = tagOf(head);
  if (!tag || head.status !== 200 || forbidsReuse(head)) return null;
  const second = Date.parse(lastModified(head) ?? '') / 1000;
  const isFileTag = [16, 10].some((radix) => {
    const numbers = tag.split(/\W/).map((part) => Number.parseInt(part, radix));
    const isTime = (number: number): boolean => TICKS_A_SECOND.some((ticks) => Math.floor(number / ticks) === second);
    return numbers.some(isTime) && bodies.some(({ length }) => numbers.includes(length));
  });
  // A file can change again within the second in which it was sent, and keep its date (RFC 9110, 8.8.2.2).
  if (isFileTag) return 1000 * (second + 1) <= Date.parse(header(head, 'date') ?? '') ? 'file' : null;
  return [...new Set(bodies)].some((body) => holdsDigest(tag, body)) ? 'digest' : null;
}

function holdsDigest(tag: string, body: Buffer): boolean {
  const spellings = (algorithm: string): string[] => {
    const digest = hash(algorithm, body, 'buffer');
    return (['hex', 'base64', 'base64url'] as const).map((code) => digest.toString(code).slice(0, DIGEST_CHARACTERS));
  };
  const isInTag = (spelling: string): boolean => tag.includes(spelling) || tag.includes(spelling.toUpperCase());
  if (isInTag(crc32(body).toString(16).padStart(DIGEST_CHARACTERS, '0'))) return true;
  return ['md5', 'sha1', 'sha256'].some((algorithm) => spellings(algorithm).some(isInTag));
}

/** The date is not sent beside the tag: some servers would answer 304 if either matched. */
export function conditionFor(stored: Head): Record<string, string> {
  const tag = header(stored, 'etag') ?? '';
  return { 'if-none-match': [...new Set([tag, tag.replace(CODING_IN_TAG, '')])].join(', ') };
}

/**
 * The stored head, brought up to date by a 304. `null` unless the stored reply stands for all that a census reads: its
 * record is stored again as it is, since one with the new headers would be a response that no server sent (WARC 1.1, 6.3.2).
 */
export function headAfter304(stored: Head, reply: Head): Head | null {
  if ((tagOf(reply) ?? tagOf(stored)) !== tagOf(stored) || forbidsReuse(reply)) return null;
  if (READ_HEADERS.some((name) => stored.headers[name] && !reply.headers[name])) return null;
  const headers = { ...stored.headers };
  for (const name in reply.headers) if (!NOT_UPDATED.test(name)) headers[name] = reply.headers[name];
  const head = { ...reply, status: stored.status, statusText: stored.statusText, headers };
  return isDescribedAlike(stored, head) ? head : null;
}

/** Whether two replies differ in the headers that a census reads. */
export function isDescribedAlike(stored: Head, reply: Head): boolean {
  const names = ['content-type', 'content-disposition', ...READ_HEADERS];
  return names.every((name) => String(headerValues(stored, name)) === String(headerValues(reply, name)));
}

/** Requests without cookies share their headers. */
const requestDigests = new WeakMap<object, string>();

/** Tells whether two crawls sent the same headers for a page. A logged-in crawl makes none. */
export function digestOfRequest(headers: Record<string, string>): string {
  const digest =
    requestDigests.get(headers) ?? hash('sha256', JSON.stringify(Object.entries(headers).sort())).slice(0, 16);
  requestDigests.set(headers, digest);
  return digest;
}
