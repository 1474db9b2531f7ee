import type { Document } from '../model/document.ts';
import { codeUnits } from './code-units.ts';
import { withoutPassingText } from './passing-text.ts';

/**
 * What tells whether a file was edited. Of a page: a hash of its own content, and the sum of the hashes of that content's
 * and its title's words. Of a document: a hash of its bytes, or 0 if they were not read, and its size.
 */
export type Fingerprint = [hash: number, sum: number];

/** The last text's fingerprint. V8 optimises a long loop while it runs, and would have to begin again for a new array after it. */
const hashed = new Int32Array(2);

/** White space only parts words. The loop has no branch for it, as a processor would guess wrong at each word's end. */
function hashWords(units: Uint16Array): void {
  let hash = 0;
  let sum = 0;
  let word = 0;
  for (let index = 0; index < units.length; index++) {
    const unit = units[index] as number;
    // All ones, unless it is a control character, a space or a no-break space.
    const inkMask = ((0x20 - unit) & (0 - (unit ^ 0xa0))) >> 31;
    word = Math.imul(word ^ unit, 0x9e3779b1) & inkMask;
    sum = (sum + (word ^ (word >>> 15))) | 0;
    hash = (Math.imul(hash, (0x85ebca76 & inkMask) | 1) + word) | 0;
  }
  hashed[0] = hash;
  hashed[1] = sum;
}

function textFingerprint(text: string): Fingerprint {
  hashWords(codeUnits(withoutPassingText(text)));
  return [hashed[0] ?? 0, hashed[1] ?? 0];
}

/** Reports hold these, so a change to what they are made of would make every page look edited. */
export function pageFingerprint({ title = '', text = '', ownText = text }: Document): Fingerprint {
  const [, titleSum] = textFingerprint(title);
  const [hash, sum] = textFingerprint(ownText);
  return [hash, (sum + titleSum) | 0];
}

/** `digest` is hexadecimal. */
export const documentFingerprint = (digest: string | undefined, bytes: number | null): Fingerprint => [
  digest ? Number.parseInt(digest.slice(0, 8), 16) | 1 : 0,
  (bytes ?? 0) | 0,
];

export const writeFingerprint = (numbers: Fingerprint): string =>
  numbers.map((number) => (number >>> 0).toString(16).padStart(8, '0')).join('');

export function parseFingerprint(text: unknown): Fingerprint | undefined {
  if (typeof text !== 'string' || !/^[\da-f]{16}$/.test(text)) return undefined;
  return [Number.parseInt(text.slice(0, 8), 16) | 0, Number.parseInt(text.slice(8), 16) | 0];
}
