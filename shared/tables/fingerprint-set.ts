import { Column } from './column.ts';

// The fingerprint of the last text, in two halves: returning an object would cost an allocation a link.
let high = 0;
let low = 0;

function fingerprint(text: string, salt: number): void {
  let a = Math.imul(salt + 1, 0x9e3779b1) ^ text.length;
  let b = Math.imul(salt + 7, 0x85ebca77);
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    a = Math.imul(a ^ (a >>> 15) ^ code, 0x2c1b3c6d);
    b = Math.imul(((b << 13) | (b >>> 19)) + code, 0x297a2d39);
  }
  high = a ^ (a >>> 16);
  low = b;
}

/** A 32-bit hash, for uses where a rare collision does no harm. */
export function hash32(text: string): number {
  fingerprint(text, 0);
  return high >>> 0;
}

/**
 * Numbers texts from 0 in order of arrival, keeping 64 bits of each. Among ten million texts the chance that any two
 * collide is about 1 in 370,000. `salt` keeps equal texts apart, such as one fragment name on two pages.
 */
export class FingerprintSet {
  size = 0;
  /** Open addressing: each slot holds a text's number plus 1, or 0. */
  private slots = new Int32Array(256);
  private readonly halves = new Column(Int32Array);

  /** The text's number, or -1. */
  find(text: string, salt = 0): number {
    fingerprint(text, salt);
    return (this.slots[this.slotOf(high, low)] ?? 0) - 1;
  }

  /** The text's number; a new text gets what `size` was. */
  add(text: string, salt = 0): number {
    const known = this.find(text, salt);
    if (known >= 0) return known;
    this.halves.push(high);
    this.halves.push(low);
    this.slots[this.slotOf(high, low)] = ++this.size;
    if (this.size * 1.6 > this.slots.length) this.grow();
    return this.size - 1;
  }

  /** Adds a text, and says whether it was there before. */
  repeats(text: string, salt = 0): boolean {
    const before = this.size;
    return this.add(text, salt) < before;
  }

  private slotOf(first: number, second: number): number {
    const mask = this.slots.length - 1;
    for (let slot = first & mask; ; slot = (slot + 1) & mask) {
      const number = (this.slots[slot] ?? 0) - 1;
      if (number < 0 || (this.halves.get(2 * number) === first && this.halves.get(2 * number + 1) === second))
        return slot;
    }
  }

  private grow(): void {
    this.slots = new Int32Array(this.slots.length * 2);
    for (let number = 0; number < this.size; number++) {
      this.slots[this.slotOf(this.halves.get(2 * number), this.halves.get(2 * number + 1))] = number + 1;
    }
  }
}
