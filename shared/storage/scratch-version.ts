import { DefaultSerializer, deserialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { CensusError } from '../model/census-error.ts';

/** Raise it with any change to what a spec, a part, a step or a checkpoint holds. */
const SCRATCH_VERSION = 4;
const CHECKSUM_BYTES = 4;

/** A crawl's scratch files were written by another version, so it can be neither finished nor reported. */
export class ScratchVersionError extends CensusError {
  constructor() {
    super('This crawl was begun by another version of sitecensus, and cannot go on. Start it again.');
  }
}

export class DamagedScratchError extends CensusError {
  constructor() {
    super('A scratch file of this crawl is damaged, so it cannot go on. Start it again.');
  }
}

function checked<Value>({ version, value }: { version: number; value: Value }): Value {
  if (version !== SCRATCH_VERSION) throw new ScratchVersionError();
  return value;
}

/** JSON for a scratch file. */
export function toScratchJson(value: unknown): Buffer {
  return Buffer.from(JSON.stringify({ version: SCRATCH_VERSION, value }));
}

export function fromScratchJson<Value>(json: Buffer): Value {
  try {
    return checked(JSON.parse(json.toString()));
  } catch (error) {
    throw error instanceof SyntaxError ? new DamagedScratchError() : error;
  }
}

/**
 * For results and steps, which are most of the scratch bytes. V8's own format copies their long strings as they are,
 * and costs a quarter of what gzipped JSON does. It would read most damage as other data, so a checksum follows.
 */
export function toScratchBytes(value: unknown): Buffer {
  const serializer = new DefaultSerializer();
  serializer.writeHeader();
  serializer.writeValue({ version: SCRATCH_VERSION, value });
  serializer.writeRawBytes(Buffer.alloc(CHECKSUM_BYTES));
  const bytes = serializer.releaseBuffer();
  const end = bytes.length - CHECKSUM_BYTES;
  bytes.writeUInt32LE(crc32(bytes.subarray(0, end)), end);
  return bytes;
}

export function fromScratchBytes<Value>(bytes: Buffer): Value {
  const end = bytes.length - CHECKSUM_BYTES;
  if (end <= 0 || bytes.readUInt32LE(end) !== crc32(bytes.subarray(0, end))) throw new DamagedScratchError();
  try {
    return checked(deserialize(bytes));
  } catch {
    // It is another version's, or in a later Node.js's format.
    throw new ScratchVersionError();
  }
}
