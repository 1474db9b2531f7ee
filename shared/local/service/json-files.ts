import type { Store } from '../../model/ports.ts';

/** Small values that one process owns. They are read once, and each change is on disk before the next begins. */
export class JsonFiles<Value> {
  private writing: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly store: Store,
    private readonly prefix: string,
    readonly values: Map<string, Value>,
  ) {}

  static async open<Value>(store: Store, prefix: string): Promise<JsonFiles<Value>> {
    const values = new Map<string, Value>();
    for (const key of (await store.list(prefix)).filter((one) => one.endsWith('.json')))
      values.set(key.slice(prefix.length, -'.json'.length), JSON.parse(String(await store.read(key)), withBuffers));
    return new JsonFiles(store, prefix, values);
  }

  /** `values` has the change at once. `null` removes. */
  set(name: string, value: Value | null): Promise<void> {
    const key = `${this.prefix}${name}.json`;
    if (value === null) this.values.delete(name);
    else this.values.set(name, value);
    const write = (): Promise<void> =>
      value === null ? this.store.remove([key]) : this.store.write(key, Buffer.from(JSON.stringify(value)));
    const written = this.writing.then(write, write);
    this.writing = written;
    return written;
  }
}

function withBuffers(_: string, value: { type?: string; data?: number[] } | null): unknown {
  return value?.type === 'Buffer' && value.data ? Buffer.from(value.data) : value;
}
