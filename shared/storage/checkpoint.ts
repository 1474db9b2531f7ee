import { randomUUID } from 'node:crypto';
import { DefaultDeserializer, DefaultSerializer } from 'node:v8';
import { crc32 } from 'node:zlib';
import pMap from 'p-map';
import type { Store } from '../model/ports.ts';
import { DamagedScratchError, fromScratchJson, ScratchVersionError, toScratchJson } from './scratch-version.ts';

const ARRAY_TYPES = [Buffer, Uint8Array, Int32Array, Float64Array];
/** Arrays of this size are stored as objects of their own, so that no copy of the whole state is ever made. */
const SEPARATE_BYTES = 1 << 18;
const FOUR_AT_ONCE = { concurrency: 4 };

interface Manifest {
  folder: string;
  /** The state's, and then each separate array's. */
  checksums: number[];
}

/** A column ends in room to grow. That takes no memory until it is written, which restoring its zeros would do. */
function withoutLastZeros(bytes: Uint8Array): Uint8Array {
  let end = bytes.length;
  while (end > 0 && bytes[end - 1] === 0) end--;
  return bytes.subarray(0, end);
}

class StateSerializer extends DefaultSerializer {
  readonly separate: Uint8Array[] = [];

  _writeHostObject(array: ArrayBufferView): void {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    this.writeUint32(ARRAY_TYPES.findIndex((type) => array instanceof type));
    this.writeUint32(bytes.length);
    if (bytes.length >= SEPARATE_BYTES) this.separate.push(withoutLastZeros(bytes));
    else this.writeRawBytes(bytes);
  }
}

class StateDeserializer extends DefaultDeserializer {
  /** The arrays that are still to be filled, in the order of their objects. */
  readonly separate: Uint8Array[] = [];

  _readHostObject(): ArrayBufferView {
    const type = ARRAY_TYPES[this.readUint32()];
    const bytes = new Uint8Array(this.readUint32());
    if (bytes.length >= SEPARATE_BYTES) this.separate.push(bytes);
    else bytes.set(this.readRawBytes(bytes.length));
    return type === Buffer ? Buffer.from(bytes.buffer) : new (type as Uint8ArrayConstructor)(bytes.buffer);
  }
}

/** Copies saved data into a fresh state, whose own objects keep their classes. */
function copyInto(saved: Record<string, unknown>, fresh: Record<string, unknown>): void {
  // Catches a change of fields that came without a new version.
  if (String(Object.keys(saved).sort()) !== String(Object.keys(fresh).sort())) throw new ScratchVersionError();
  for (const [name, value] of Object.entries(saved)) {
    const target = fresh[name];
    const isOurClass = Object.prototype.toString.call(target) === '[object Object]' && target?.constructor !== Object;
    if (isOurClass) copyInto(value as Record<string, unknown>, target as Record<string, unknown>);
    else fresh[name] = value;
  }
}

/**
 * Saves and restores a large state: a tree of class instances, each made by its parent's constructor, whose other
 * fields are plain data, maps and typed arrays.
 */
export class Checkpoint {
  private previous: Manifest | null = null;

  constructor(
    private readonly store: Store,
    private readonly prefix: string,
  ) {}

  async save(state: object): Promise<void> {
    const serializer = new StateSerializer();
    serializer.writeHeader();
    serializer.writeValue(state);
    const objects = [serializer.releaseBuffer(), ...serializer.separate];
    const manifest = { folder: `${this.prefix}${randomUUID()}/`, checksums: objects.map((bytes) => crc32(bytes)) };
    await pMap(objects, (bytes, index) => this.store.write(manifest.folder + index, bytes), FOUR_AT_ONCE);
    await this.store.write(`${this.prefix}latest`, toScratchJson(manifest));

    const { previous } = this;
    this.previous = manifest;
    if (!previous) return;
    await this.store.remove(previous.checksums.map((_, index) => previous.folder + index));
  }

  /** Leaves `fresh` as it is if nothing was saved. */
  async restore(fresh: object): Promise<void> {
    let latest = await this.store.read(`${this.prefix}latest`);
    while (latest) {
      const manifest = fromScratchJson<Manifest>(latest);
      const saved = await this.read(manifest);
      if (saved) {
        copyInto(saved, fresh as Record<string, unknown>);
        this.previous = manifest;
        return;
      }
      // Another attempt replaced it while it was being read.
      const newer = await this.store.read(`${this.prefix}latest`);
      if (newer?.equals(latest)) throw new DamagedScratchError();
      latest = newer;
    }
  }

  private async readObject({ folder, checksums }: Manifest, index: number): Promise<Buffer | null> {
    const bytes = await this.store.read(folder + index);
    if (bytes && crc32(bytes) !== checksums[index]) throw new DamagedScratchError();
    return bytes;
  }

  private async read(manifest: Manifest): Promise<Record<string, unknown> | null> {
    const state = await this.readObject(manifest, 0);
    if (!state) return null;
    const deserializer = new StateDeserializer(state);
    deserializer.readHeader();
    const saved = deserializer.readValue();
    const fill = async (bytes: Uint8Array, index: number): Promise<boolean> => {
      const stored = await this.readObject(manifest, index + 1);
      if (stored) bytes.set(stored);
      return stored !== null;
    };
    return (await pMap(deserializer.separate, fill, FOUR_AT_ONCE)).every(Boolean) ? saved : null;
  }
}
