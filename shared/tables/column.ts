/** With more kinds than these, V8 stops specialising `get`, which runs several times for each link. */
type Cells = Uint8Array | Int32Array | Float64Array;

/** A list of numbers that grows as it is written. A cell that was never set is 0. */
export class Column {
  length = 0;
  private cells: Cells;

  constructor(cellType: new (length: number) => Cells) {
    this.cells = new cellType(64);
  }

  get(index: number): number {
    return index >= 0 && index < this.cells.length ? (this.cells[index] as number) : 0;
  }

  set(index: number, value: number): void {
    if (index >= this.cells.length) {
      const grown = new (this.cells.constructor as new (length: number) => Cells)(Math.ceil((index + 1) * 1.5));
      grown.set(this.cells);
      this.cells = grown;
    }
    this.cells[index] = value;
    if (index >= this.length) this.length = index + 1;
  }

  push(value: number): void {
    this.set(this.length, value);
  }

  /** Whether a cell has any of these bits. */
  has(index: number, bits: number): boolean {
    return (this.get(index) & bits) !== 0;
  }

  mark(index: number, bits: number): void {
    this.set(index, this.get(index) | bits);
  }

  /** Gives the new value. */
  add(index: number, change: number): number {
    this.set(index, this.get(index) + change);
    return this.get(index);
  }
}
