import { Column } from './column.ts';

const PAGE_BYTES = 1 << 22;
const FIRST_PAGE_BYTES = 1 << 14;

/** A list of ASCII texts of up to 16 KiB, kept outside the JavaScript heap. */
export class TextColumn {
  bytes = 0;
  private readonly pages: Buffer[] = [Buffer.alloc(FIRST_PAGE_BYTES)];
  private used = 0;
  private readonly starts = new Column(Int32Array);
  private readonly lengths = new Column(Int32Array);

  /** Gives its index. */
  push(text: string): number {
    let page = this.pages.at(-1) as Buffer;
    if (this.used + text.length > page.length) {
      page = Buffer.alloc(Math.min(PAGE_BYTES, page.length * 4));
      this.pages.push(page);
      this.used = 0;
    }
    page.write(text, this.used, 'latin1');
    this.starts.push((this.pages.length - 1) * PAGE_BYTES + this.used);
    this.lengths.push(text.length);
    this.used += text.length;
    this.bytes += text.length;
    return this.starts.length - 1;
  }

  get(index: number): string {
    const start = this.starts.get(index);
    const offset = start % PAGE_BYTES;
    const page = this.pages[(start - offset) / PAGE_BYTES] as Buffer;
    return page.toString('latin1', offset, offset + this.lengths.get(index));
  }
}
