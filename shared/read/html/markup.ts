import { withLineFeeds } from '../decode-text.ts';

/** A page's source in valid UTF-8. Most of it is tags, so only what is kept is ever decoded. */
export class Markup {
  /** Every line ends in a line feed alone. */
  readonly bytes: Buffer;
  /** A character for each byte, for searches, and to cut ASCII from. */
  readonly latin1: string;

  constructor(utf8: Buffer) {
    const written = utf8.toString('latin1');
    this.latin1 = withLineFeeds(written);
    this.bytes = this.latin1 === written ? utf8 : Buffer.from(this.latin1, 'latin1');
  }

  /** Whether a stretch is ASCII without entities, and so stands in `latin1` as it is meant. */
  isPlain(start: number, end: number): boolean {
    const { bytes } = this;
    for (let at = start; at < end; at++) if ((bytes[at] as number) > 0x7f || bytes[at] === 0x26) return false;
    return true;
  }

  /** With its entities as they are. */
  slice(start: number, end: number): string {
    return this.bytes.toString('utf8', start, end);
  }
}
