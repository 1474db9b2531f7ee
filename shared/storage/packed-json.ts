import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type { Store } from './ports.ts';

const gzipOffThread = promisify(gzip);
const gunzipOffThread = promisify(gunzip);

/** With room for the whole result, zlib needs one trip to its thread and not one for each 16 KiB. */
export function packJson(value: unknown): Promise<Buffer> {
  const json = Buffer.from(JSON.stringify(value));
  return gzipOffThread(json, { level: 1, chunkSize: Math.min(1 << 20, 256 + (json.length >> 1)) });
}

export async function readPackedJson<Value>(store: Store, key: string): Promise<Value | null> {
  const packed = await store.read(key);
  if (!packed) return null;
  const json = await gunzipOffThread(packed, { chunkSize: Math.min(1 << 22, 256 + packed.length * 8) });
  return JSON.parse(json.toString());
}
