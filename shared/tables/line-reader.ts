/** Cuts single lines out of a joined column, for a caller that wants few of them. */
export class LineReader {
  private line = 0;
  private start = 0;

  constructor(private readonly text = '') {}

  /** Empty past the end. Lines must be asked for in rising order. */
  at(line: number): string {
    for (; this.line < line; this.line++) this.start = this.endOfLine() + 1;
    return this.text.slice(this.start, this.endOfLine());
  }

  private endOfLine(): number {
    const end = this.text.indexOf('\n', this.start);
    return end < 0 ? this.text.length : end;
  }
}
