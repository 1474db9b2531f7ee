const ASCII = 128;

/** Looks up ASCII names in any letter case where they stand in a page: a trie, so that nothing is allocated. */
export class NameTable<Value> {
  private readonly next: Uint16Array;
  /** By node. Node 0 is the dead end and node 1 the root. */
  private readonly values: (Value | undefined)[] = [undefined, undefined];

  /** The names are in lower case. */
  constructor(entries: Map<string, Value>) {
    this.next = new Uint16Array(([...entries.keys()].join('').length + 2) * ASCII);
    for (const [name, value] of entries) {
      const upperName = name.toUpperCase();
      let node = 1;
      for (let index = 0; index < name.length; index++) {
        const row = node * ASCII;
        node = this.next[row + name.charCodeAt(index)] || this.values.push(undefined) - 1;
        this.next[row + name.charCodeAt(index)] = node;
        this.next[row + upperName.charCodeAt(index)] = node;
      }
      this.values[node] = value;
    }
  }

  find(bytes: Uint8Array, start: number, end: number): Value | undefined {
    const { next } = this;
    let node = 1;
    for (let index = start; index < end && node !== 0; index++) {
      const code = bytes[index] as number;
      node = code < ASCII ? (next[node * ASCII + code] as number) : 0;
    }
    return this.values[node];
  }
}
