import { inPieces } from '../in-pieces.ts';

const CARRIAGE_RETURN = 0x0d;

/** A page's source in valid UTF-8. Most of it is tags, so only what is kept is ever decoded. */
export class Markup {
  /** Every line ends in a line feed alone. */
  readonly bytes: Buffer;
  /** A character for each byte, for searches, and to cut ASCII from. */
  readonly latin1: string;

  constructor(utf8: Buffer) {
    const written = utf8.toString('latin1');
    const hasReturns = utf8.includes(CARRIAGE_RETURN);
    this.latin1 = hasReturns ? inPieces(written, (piece) => piece.replace(/\r\n?/g, '\n')) : written;
    this.bytes = hasReturns ? Buffer.from(this.latin1, 'latin1') : utf8;
  }

  /** With its entities as they are. */
  slice(start: number, end: number): string {
    const { bytes } = this;
    for (let at = start; at < end; at++) if ((bytes[at] as number) > 0x7f) return bytes.toString('utf8', start, end);
    return this.latin1.slice(start, end);
  }

  /** Where `text` next stands, or else the page's end. */
  find(text: string, from: number): number {
    const found = this.latin1.indexOf(text, from);
    return found === -1 ? this.bytes.length : found;
  }
}
