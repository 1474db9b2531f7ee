/** Joined this often, so that millions of tiny pieces take no more memory than their text. */
const PIECES_PER_JOIN = 4096;

/** Visible text in reading order. Each table has its own, because stray text inside a table shows before it. */
export class TextFlow {
  endsInBreak = false;
  private joined = '';
  private pieces: string[] = [];

  add(text: string): void {
    this.endsInBreak = false;
    if (this.pieces.push(text) === PIECES_PER_JOIN) this.join();
  }

  partWords(): void {
    if (!this.endsInBreak) this.add(' ');
    this.endsInBreak = true;
  }

  /** Copies no text, however deep tables nest. */
  addTable(table: TextFlow): void {
    this.joined = `${this.join()} ${table.join()} `;
  }

  /** All the text so far. */
  join(): string {
    if (this.pieces.length > 0) {
      this.joined += this.pieces.join('');
      this.pieces = [];
    }
    return this.joined;
  }
}
