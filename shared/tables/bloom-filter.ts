import { hash32 } from './fingerprint-set.ts';

const BITS = 1 << 16;

function bitsOf(text: string): number[] {
  const hash = hash32(text);
  return [hash & (BITS - 1), hash >>> 16];
}

/** A set of 8 KB, whatever it holds. It misses no member; with 5,000 of them it takes 2% of other texts for one. */
export class BloomFilter {
  private readonly bytes = new Uint8Array(BITS / 8);
  isEmpty = true;

  add(text: string): void {
    for (const bit of bitsOf(text)) this.set(bit >> 3, 1 << (bit & 7));
  }

  mayHold(text: string): boolean {
    return !this.isEmpty && bitsOf(text).every((bit) => (this.bytes[bit >> 3] ?? 0) & (1 << (bit & 7)));
  }

  toBase64(): string {
    return Buffer.from(this.bytes).toString('base64');
  }

  /** Adds the members of another filter. */
  addAll(base64: string): void {
    for (const [index, byte] of Buffer.from(base64, 'base64').entries()) this.set(index, byte);
  }

  private set(index: number, bits: number): void {
    this.bytes[index] = (this.bytes[index] ?? 0) | bits;
    this.isEmpty = false;
  }
}
