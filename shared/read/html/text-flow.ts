import { Region } from './regions.ts';

/** Joined this often, so that millions of tiny pieces take no more memory than their text. */
const PIECES_PER_JOIN = 4096;

/** Visible text in reading order. Each table has its own, because stray text inside a table shows before it. */
export class TextFlow {
  endsInBreak = false;
  // These share their pieces, which are copied only for one that is read.
  private all = '';
  private unframed = '';
  private main = '';
  private pieces: string[] = [];
  private region = 0;

  add(text: string, region: number): void {
    if (region !== this.region) {
      this.join();
      this.region = region;
    }
    this.endsInBreak = false;
    if (this.pieces.push(text) === PIECES_PER_JOIN) this.join();
  }

  partWords(): void {
    if (!this.endsInBreak) this.add(' ', this.region);
    this.endsInBreak = true;
  }

  /** Copies no text, however deep tables nest. */
  addTable(table: TextFlow): void {
    this.all = `${this.join()} ${table.join()} `;
    this.unframed = `${this.unframed} ${table.unframed} `;
    this.main = `${this.main} ${table.main} `;
  }

  /** All the text so far. */
  join(): string {
    if (this.pieces.length === 0) return this.all;
    const text = this.pieces.join('');
    this.pieces = [];
    const isOwn = !(this.region & Region.frame);
    this.all += text;
    this.unframed += isOwn ? text : ' ';
    this.main += isOwn && this.region & Region.main ? text : ' ';
    return this.all;
  }

  ownText(hasMain: boolean): string {
    this.join();
    return hasMain ? this.main : this.unframed;
  }
}
