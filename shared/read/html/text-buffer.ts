import { DecodingMode, EntityDecoder, htmlDecodeTree } from 'entities/decode';
import type { Markup } from './markup.ts';

enum Code {
  space = 0x20,
  ampersand = 0x26,
  noBreakSpace = 0xa0,
  softHyphen = 0xad,
}
/** Enough for most pages. */
const FIRST_UNITS = 1 << 17;

/** Passed from one page to the next, since a new one costs more than a small page's text. */
let spareUnits: Uint16Array | undefined;

/** A page's visible text in the order written, decoded into one array so that no piece of it needs a string. */
export class TextBuffer {
  length = 0;
  private units = spareUnits ?? new Uint16Array(FIRST_UNITS);
  private readonly entities = new EntityDecoder(htmlDecodeTree, (codePoint) => this.addCharacter(codePoint));
  private hasInk = false;

  constructor(private readonly markup: Markup) {
    spareUnits = undefined;
  }

  /** Adds a stretch of the page, and says whether it has more than white space. */
  add(start: number, end: number, hasEntities: boolean): boolean {
    // No character or entity has more units than bytes.
    this.reserve(end - start);
    const { units } = this;
    const { bytes } = this.markup;
    let { length } = this;
    let ink = 0;
    this.hasInk = false;
    for (let at = start; at < end; ) {
      const byte = bytes[at] as number;
      if (byte < 0x80 && byte !== 0 && (byte !== Code.ampersand || !hasEntities)) {
        units[length++] = byte;
        // Negative once a byte is above a space.
        ink |= Code.space - byte;
        at++;
      } else {
        this.length = length;
        at += byte === Code.ampersand ? this.addEntity(at) : this.addSequence(at);
        length = this.length;
      }
    }
    this.length = length;
    return ink < 0 || this.hasInk;
  }

  addSpace(): void {
    this.reserve(1);
    this.units[this.length++] = Code.space;
  }

  /** Nothing can be added afterwards. */
  finish(): string {
    if (this.units.length === FIRST_UNITS) spareUnits = this.units;
    return Buffer.from(this.units.buffer, 0, 2 * this.length).toString('utf16le');
  }

  // Each of these two gives the number of bytes that it has read.

  private addEntity(at: number): number {
    this.entities.startEntity(DecodingMode.Legacy);
    const written = this.entities.write(this.markup.latin1, at + 1);
    const size = written < 0 ? this.entities.end() : written;
    if (size === 0) this.addCharacter(Code.ampersand);
    return size || 1;
  }

  /** In UTF-8, the ones that a sequence starts with give its size. */
  private addSequence(at: number): number {
    const { bytes } = this.markup;
    const first = bytes[at] as number;
    const size = Math.clz32(~first << 24) || 1;
    let codePoint = first & (0x7f >> size);
    for (let index = 1; index < size; index++) codePoint = (codePoint << 6) | ((bytes[at + index] as number) & 0x3f);
    this.addCharacter(codePoint);
    return size;
  }

  /** Soft hyphens and NULs neither show nor part words. */
  private addCharacter(codePoint: number): void {
    if (codePoint === 0 || codePoint === Code.softHyphen) return;
    this.hasInk ||= codePoint > Code.space && codePoint !== Code.noBreakSpace;
    if (codePoint > 0xffff) this.units[this.length++] = 0xd7c0 + (codePoint >> 10);
    this.units[this.length++] = codePoint > 0xffff ? 0xdc00 | (codePoint & 0x3ff) : codePoint;
  }

  private reserve(count: number): void {
    if (this.length + count <= this.units.length) return;
    const larger = new Uint16Array(2 * this.length + count + FIRST_UNITS);
    larger.set(this.units.subarray(0, this.length));
    this.units = larger;
  }
}
