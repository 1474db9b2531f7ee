enum Column {
  /** A byte that ends a name. */
  end,
  /** One that no name has. */
  other,
  bits = 6,
}

/** Reads names where they stand in a page, and looks them up in any letter case on the way: a trie, so that nothing is allocated. */
export class NameTable<Value> {
  /** By byte. */
  private readonly columns = new Uint8Array(256).fill(Column.other);
  /** A row of columns for each node. Node 0 is the dead end and node 1 the root. */
  private readonly next: Uint16Array;
  private readonly values: (Value | undefined)[] = [undefined, undefined];
  private node = 0;

  /** The names are in lower case. */
  constructor(entries: Map<string, Value>, enders: string) {
    const { columns } = this;
    const letters = [...entries.keys()].join('');
    for (const byte of Buffer.from(enders)) columns[byte] = Column.end;
    for (const [index, letter] of [...new Set(letters)].entries())
      for (const byte of Buffer.from(letter + letter.toUpperCase())) columns[byte] = Column.other + 1 + index;
    this.next = new Uint16Array((letters.length + 2) << Column.bits);
    for (const [name, value] of entries) {
      let node = 1;
      for (let index = 0; index < name.length; index++) {
        const cell = (node << Column.bits) + (columns[name.charCodeAt(index)] as number);
        this.next[cell] ||= this.values.push(undefined) - 1;
        node = this.next[cell];
      }
      this.values[node] = value;
    }
  }

  /** Gives where the name ends. Its first byte is part of it, whatever that is. */
  read(bytes: Uint8Array, start: number): number {
    const { columns, next } = this;
    let node = next[(1 << Column.bits) + (columns[bytes[start] as number] as number)] as number;
    let at = start + 1;
    for (; at < bytes.length; at++) {
      const column = columns[bytes[at] as number] as number;
      if (column === Column.end) break;
      node = next[(node << Column.bits) + column] as number;
    }
    this.node = node;
    return at;
  }

  /** That of the name which was read last. */
  get value(): Value | undefined {
    return this.values[this.node];
  }
}
