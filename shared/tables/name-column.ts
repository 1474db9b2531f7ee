import { Column } from './column.ts';

/** A list of up to 255 different names, in a byte each. It holds its own dictionary, so a checkpoint keeps the names. */
export class NameColumn<Name extends string> {
  private readonly names: (Name | null)[] = [null];
  private readonly codes = new Column(Uint8Array);

  get(index: number): Name | null {
    return this.names[this.codes.get(index)] ?? null;
  }

  set(index: number, name: Name | null): void {
    const known = this.names.indexOf(name);
    this.codes.set(index, known >= 0 ? known : this.names.push(name) - 1);
  }
}
