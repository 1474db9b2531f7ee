const KEPT_BYTES = 1 << 18;
const kept = Buffer.allocUnsafeSlow(KEPT_BYTES);
const keptView = new DataView(kept.buffer);

// The fingerprint of the last text, in two halves: returning an object would cost an allocation a link.
let high = 0;
let low = 0;

/** Four bytes at a step, in two lanes that mix as MurmurHash3 and xxHash do. It reads up to three bytes past `end`. */
function fingerprint(bytes: DataView, start: number, end: number, salt: number): void {
  let a = Math.imul(salt, 0x9e3779b1) ^ (end - start);
  let b = Math.imul(salt + 1, 0x165667b1);
  for (let at = start; at < end; at += 4) {
    const word = end - at >= 4 ? bytes.getInt32(at, true) : bytes.getInt32(at, true) << (8 * (4 - end + at));
    const mixed = Math.imul(word, 0xcc9e2d51);
    a ^= Math.imul((mixed << 15) | (mixed >>> 17), 0x1b873593);
    a = (Math.imul((a << 13) | (a >>> 19), 5) + 0xe6546b64) | 0;
    b = (b + Math.imul(word, 0x85ebca77)) | 0;
    b = Math.imul((b << 13) | (b >>> 19), 0x9e3779b1);
  }
  a = Math.imul(a ^ (a >>> 16), 0x85ebca6b);
  a = Math.imul(a ^ (a >>> 13), 0xc2b2ae35);
  high = a ^ (a >>> 16);
  low = b;
}

/** Gives the bytes of a text, with room after them, and their number. */
function bytesOf(text: string): [DataView, number] {
  if (3 * text.length + 4 <= KEPT_BYTES) return [keptView, kept.write(text)];
  const bytes = Buffer.allocUnsafeSlow(Buffer.byteLength(text) + 4);
  return [new DataView(bytes.buffer), bytes.write(text)];
}

/** A 32-bit hash, for uses where a rare collision does no harm. */
export function hash32(text: string): number {
  let hash = 0x9e3779b1 ^ text.length;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ (hash >>> 15) ^ text.charCodeAt(index), 0x2c1b3c6d);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/**
 * Numbers texts from 0 in order of arrival, by fingerprints of 64 bits. Among ten million, the chance that any two
 * collide is about 1 in 370,000. `salt` keeps equal texts apart, such as one fragment name on two pages.
 */
export class FingerprintSet {
  size = 0;
  /** Open addressing: each slot holds a fingerprint's number plus 1, or 0. */
  private slots = new Int32Array(256);
  /** Not a `Column`, whose cells may be of any type: this is read for every link. */
  private halves = new Int32Array(64);

  /** The text's number, or -1. */
  find(text: string, salt = 0): number {
    const [bytes, length] = bytesOf(text);
    fingerprint(bytes, 0, length, salt);
    return this.numberOfLast();
  }

  /** `find` for each line. It looks up all of a page's links at once, and makes a string of none. */
  findLines(lines: string): number[] {
    const [bytes, length] = bytesOf(lines);
    if (length !== lines.length) return lines.split('\n').map((line) => this.find(line));
    const numbers: number[] = [];
    for (let start = 0, end = 0; start <= length; start = end + 1) {
      end = lines.indexOf('\n', start);
      if (end < 0) end = length;
      fingerprint(bytes, start, end, 0);
      numbers.push(this.numberOfLast());
    }
    return numbers;
  }

  /** The text's number; a new text gets what `size` was. */
  add(text: string, salt = 0): number {
    const known = this.find(text, salt);
    if (known >= 0) return known;
    if (2 * this.size === this.halves.length) {
      const grown = new Int32Array(2 * Math.ceil(this.size * 1.5));
      grown.set(this.halves);
      this.halves = grown;
    }
    this.halves[2 * this.size] = high;
    this.halves[2 * this.size + 1] = low;
    this.slots[this.slotOf(high, low)] = ++this.size;
    if (this.size * 1.6 > this.slots.length) this.grow();
    return this.size - 1;
  }

  /** Adds a text, and says whether it was there before. */
  repeats(text: string, salt = 0): boolean {
    const before = this.size;
    return this.add(text, salt) < before;
  }

  private numberOfLast(): number {
    return (this.slots[this.slotOf(high, low)] as number) - 1;
  }

  private slotOf(high: number, low: number): number {
    const { slots, halves } = this;
    const mask = slots.length - 1;
    for (let slot = high & mask; ; slot = (slot + 1) & mask) {
      const number = (slots[slot] as number) - 1;
      if (number < 0 || (halves[2 * number] === high && halves[2 * number + 1] === low)) return slot;
    }
  }

  private grow(): void {
    const { halves } = this;
    this.slots = new Int32Array(this.slots.length * 2);
    for (let number = 0; number < this.size; number++) {
      this.slots[this.slotOf(halves[2 * number] as number, halves[2 * number + 1] as number)] = number + 1;
    }
  }
}
