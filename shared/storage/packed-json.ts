import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type { Store } from '../model/ports.ts';
import { fromScratchJson, toScratchJson } from './scratch-version.ts';

const gzipOffThread = promisify(gzip);
const gunzipOffThread = promisify(gunzip);

/** Plan reads most results a moment after this process wrote them, and Report a small site's steps. */
const REMEMBERED_BYTES = 8_000_000;

const remembered = new WeakMap<Store, { bytes: number; values: Map<string, { value: unknown; bytes: number }> }>();

function remember(store: Store, key: string, value: unknown, bytes: number): void {
  const memory = remembered.get(store) ?? { bytes: 0, values: new Map() };
  remembered.set(store, memory);
  memory.values.set(key, { value, bytes });
  memory.bytes += bytes;
  for (const [oldest] of memory.values) {
    if (memory.bytes <= REMEMBERED_BYTES) break;
    recall(store, oldest);
  }
}

function recall(store: Store, key: string): unknown {
  const memory = remembered.get(store);
  const known = memory?.values.get(key);
  if (!memory || !known) return undefined;
  memory.values.delete(key);
  memory.bytes -= known.bytes;
  return known.value;
}

/** The conditional commit of a value, which must not change afterwards. `false` if another value has the key. */
export async function createPackedJson(store: Store, key: string, value: unknown): Promise<boolean> {
  const json = toScratchJson(value);
  // With room for the whole result, zlib needs one trip to its thread and not one for each 16 KiB.
  const packed = await gzipOffThread(json, { level: 1, chunkSize: Math.min(1 << 20, 256 + (json.length >> 1)) });
  // A client that repeats a write whose reply was lost finds its own object in the way.
  const isOurs = (await store.create(key, packed)) || ((await store.read(key))?.equals(packed) ?? false);
  if (isOurs) remember(store, key, value, json.length);
  return isOurs;
}

export async function readPackedJson<Value>(store: Store, key: string): Promise<Value | null> {
  const known = recall(store, key);
  if (known !== undefined) return known as Value;
  const packed = await store.read(key);
  if (!packed) return null;
  const json = await gunzipOffThread(packed, { chunkSize: Math.min(1 << 22, 256 + packed.length * 8) });
  return fromScratchJson<Value>(json);
}
