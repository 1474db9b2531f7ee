import { promisify } from 'node:util';
import { gunzip, gunzipSync, gzip, gzipSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import type { Store } from '../model/ports.ts';
import { fromScratchJson, toScratchJson } from './scratch-version.ts';

const gzipOffThread = promisify(gzip);
const gunzipOffThread = promisify(gunzip);

/** Less than this is packed sooner than zlib's thread would wake. */
const SMALL_BYTES = 65_536;
/** Plan reads most results a moment after this process wrote them, and Report a small site's steps several times. */
const CACHED_BYTES = 8_000_000;

const caches = new WeakMap<Store, LRUCache<string, { value: unknown }>>();

function remember(store: Store, key: string, value: unknown, size: number): void {
  const cache = caches.get(store) ?? new LRUCache({ maxSize: CACHED_BYTES });
  caches.set(store, cache.set(key, { value }, { size }));
}

/** Frees the memory of a value that will not be read again. */
export function forgetPackedJson(store: Store, key: string): void {
  caches.get(store)?.delete(key);
}

/** The conditional commit of a value, which must not change afterwards. `false` if another value has the key. */
export async function createPackedJson(store: Store, key: string, value: unknown): Promise<boolean> {
  const json = toScratchJson(value);
  // With room for the whole result, zlib needs one trip to its thread and not one for each 16 KiB.
  const options = { level: 1, chunkSize: Math.min(1 << 20, 256 + (json.length >> 1)) };
  const packed = json.length < SMALL_BYTES ? gzipSync(json, options) : await gzipOffThread(json, options);
  // A client that repeats a write whose reply was lost finds its own object in the way.
  const isOurs = (await store.create(key, packed)) || ((await store.read(key))?.equals(packed) ?? false);
  if (isOurs) remember(store, key, value, json.length);
  return isOurs;
}

export async function readPackedJson<Value>(store: Store, key: string): Promise<Value | null> {
  const known = caches.get(store)?.peek(key);
  if (known) return known.value as Value;
  const packed = await store.read(key);
  if (!packed) return null;
  const options = { chunkSize: Math.min(1 << 22, 256 + packed.length * 8) };
  const json = packed.length < SMALL_BYTES / 4 ? gunzipSync(packed, options) : await gunzipOffThread(packed, options);
  const value = fromScratchJson<Value>(json);
  remember(store, key, value, json.length);
  return value;
}
