import { createHash, randomUUID } from 'node:crypto';
import { constants, crc32, deflateRawSync } from 'node:zlib';
import type { Backend } from '../model/ports.ts';
import { END_OF_RECORD } from './warc-record.ts';

/** More than the 5 MiB that S3 wants of each piece but the last. */
const PIECE_BYTES = 6_000_000;
/** RFC 1952, 2.3: deflate, with no flags and no time. */
const GZIP_HEADER = Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff]);
const CRC_POLYNOMIAL = 0xedb88320;

type Scratch = Pick<Backend, 'store' | 'workPrefix'>;

export const spoolPrefix = ({ workPrefix }: Scratch): string => `${workPrefix}spool/`;

/** Deflate's stored blocks, which can be put end to end. Files of this size are nearly always compressed already. */
function asBlocks(bytes: Buffer, isLast = false): Buffer {
  const finishFlush = isLast ? constants.Z_FINISH : constants.Z_SYNC_FLUSH;
  return deflateRawSync(bytes, { level: 0, finishFlush, chunkSize: 1024 + Math.ceil(1.001 * bytes.length) });
}

/** The product of two polynomials modulo CRC-32's. The top bit stands for 1. */
function times(a: number, b: number): number {
  let product = 0;
  for (let bit = 31, term = b; bit >= 0; bit--, term = (term >>> 1) ^ (term & 1 ? CRC_POLYNOMIAL : 0))
    if ((a >>> bit) & 1) product ^= term;
  return product;
}

/** The checksum of two runs of bytes in a row, from that of each. Node.js lacks zlib's `crc32_combine`. */
function combineCrcs(first: number, second: number, secondBytes: number): number {
  let shifted = first;
  for (let left = secondBytes, power = 1 << 23; left > 0; left = Math.floor(left / 2), power = times(power, power))
    if (left % 2 === 1) shifted = times(power, shifted);
  return (shifted ^ second) >>> 0;
}

/**
 * Takes a body of any size. A record's head names its body's length and digest, so a large body waits in scratch pieces
 * until it has ended. Then the store joins them into a WARC file of their own.
 */
export class Spool {
  bytes = 0;
  private readonly hash = createHash('sha256');
  private readonly pieces: string[] = [];
  private held: Buffer[] = [];
  private heldBytes = 0;
  private packedBytes = 0;
  private crc = 0;
  private head: Buffer = Buffer.alloc(0);
  private writing: Promise<void> = Promise.resolve();

  constructor(
    private readonly scratch: Scratch,
    /** A body of up to this size stays in memory. */
    private readonly smallBytes = PIECE_BYTES,
  ) {}

  /** Gives a write that is to be waited for before more is added. */
  add(chunk: Buffer): Promise<void> | undefined {
    this.bytes += chunk.length;
    this.heldBytes += chunk.length;
    this.hash.update(chunk);
    this.held.push(chunk);
    return this.heldBytes > (this.pieces.length > 0 ? PIECE_BYTES : this.smallBytes) ? this.spill() : undefined;
  }

  /** Gives the body too, if it is small. */
  async end(): Promise<{ sha256: string; body: Buffer | null }> {
    await this.writing;
    return { sha256: this.hash.digest('hex'), body: this.pieces.length > 0 ? null : Buffer.concat(this.held) };
  }

  /** Takes all of its record that stands before the body, and gives the gzipped record's start. */
  begin(head: Buffer): Buffer {
    this.head = head;
    return Buffer.concat([GZIP_HEADER, asBlocks(head)]);
  }

  /** Writes the record between two others, and gives its length. */
  async writeFile(key: string, before: Buffer, after: Buffer): Promise<number> {
    const { store } = this.scratch;
    const [first = ''] = this.pieces;
    const start = this.begin(this.head);
    const rest = Buffer.concat([...this.held, END_OF_RECORD]);
    const trailer = Buffer.alloc(8);
    const bytes = this.bytes + END_OF_RECORD.length;
    trailer.writeUInt32LE(combineCrcs(crc32(this.head), crc32(rest, this.crc), bytes));
    trailer.writeUInt32LE((this.head.length + bytes) % 2 ** 32, 4);
    const end = Buffer.concat([asBlocks(rest, true), trailer]);
    const firstBlocks = await store.read(first);
    if (!firstBlocks) throw new Error(`${first} is missing`);
    await store.write(first, Buffer.concat([before, start, firstBlocks]));
    await store.write(this.newPiece(), Buffer.concat([end, after]));
    await store.join(key, this.pieces);
    return start.length + this.packedBytes + end.length;
  }

  /** What a failure leaves behind goes with the crawl's other scratch files. */
  async discard(): Promise<void> {
    this.held = [];
    await this.writing.catch(() => {});
    await this.scratch.store.remove(this.pieces.splice(0)).catch(() => {});
  }

  private newPiece(): string {
    const key = spoolPrefix(this.scratch) + randomUUID();
    this.pieces.push(key);
    return key;
  }

  private spill(): Promise<void> {
    const bytes = Buffer.concat(this.held.splice(0));
    const [key, blocks] = [this.newPiece(), asBlocks(bytes)];
    this.heldBytes = 0;
    this.crc = crc32(bytes, this.crc);
    this.packedBytes += blocks.length;
    this.writing = this.writing.then(() => this.scratch.store.write(key, blocks));
    return this.writing;
  }
}
