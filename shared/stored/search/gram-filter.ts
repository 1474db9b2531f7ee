import { fold } from '../../read/word-counter.ts';
import { hasOddCase } from './pattern.ts';

// A bit for each run of four bytes in a block of texts. A block that lacks a bit of a phrase need not be read.

const BITS = 18;
export const FILTER_BYTES = 2 ** BITS / 8;
const GRAM_BYTES = 4;

/** Setting bit 5 of each byte makes ASCII's two cases one. */
const bitOf = (gram: number): number => Math.imul(gram | 0x20202020, 0x9e3779b1) >>> (32 - BITS);

export function filterOf(texts: { text: Buffer; title: string; hasOddCase: boolean }[]): Buffer {
  const filter = Buffer.alloc(FILTER_BYTES);
  const plain = (text: string): Buffer => Buffer.from(hasOddCase(text) ? fold(text).replaceAll('ſ', 's') : text);
  for (const { text, title, hasOddCase } of texts) {
    for (const bytes of [hasOddCase ? plain(String(text)) : text, plain(title)]) {
      for (let at = 0, gram = 0; at < bytes.length; at++) {
        gram = (gram << 8) | (bytes[at] as number);
        const bit = bitOf(gram);
        filter[bit >> 3] = (filter[bit >> 3] as number) | (1 << (bit & 7));
      }
    }
  }
  return filter;
}

/** Only ASCII's letters and digits, and the spaces between them, are sure to stand in a text as they were typed. */
export function mayHoldTest(phrase: string): (filter: Buffer) => boolean {
  const bits = (phrase.match(/[a-z\d]+(?: [a-z\d]+)*/gi) ?? []).flatMap((run) => {
    const bytes = Buffer.from(run);
    return Array.from({ length: bytes.length - GRAM_BYTES + 1 }, (_, at) => bitOf(bytes.readInt32BE(at)));
  });
  return (filter) => bits.every((bit) => (filter[bit >> 3] as number) & (1 << (bit & 7)));
}
