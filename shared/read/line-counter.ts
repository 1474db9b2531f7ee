/** Turns offsets into line numbers in one pass, for text whose lines end in a line feed. */
export class LineCounter {
  private line = 1;
  private lineEnd: number;

  constructor(private readonly text: string) {
    this.lineEnd = text.indexOf('\n');
  }

  /** Offsets must be asked for in rising order. */
  lineAt(offset: number): number {
    while (this.lineEnd !== -1 && this.lineEnd < offset) {
      this.line++;
      this.lineEnd = this.text.indexOf('\n', this.lineEnd + 1);
    }
    return this.line;
  }
}
