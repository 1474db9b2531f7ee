const HEADER_FAT_SECTORS = 109;
const LAST_SECTOR = 0xfffffffa;
const ENTRY_BYTES = 128;
const MINI_SECTOR_BYTES = 64;
const MINI_STREAM_CUTOFF = 4096;

/**
 * The streams at the top of a compound file ([MS-CFB]). A damaged file makes it throw a `RangeError`. It reads only the
 * streams asked for, none longer than the file: the `cfb` package copies every chain, which tangled ones make endless.
 */
export class CompoundFile {
  private readonly sectorBytes: number;
  private readonly fat: Buffer;
  private readonly root: Buffer;
  private readonly entries = new Map<string, Buffer>();

  constructor(private readonly file: Buffer) {
    this.sectorBytes = file.readUInt16LE(0x1e) === 12 ? 4096 : 512;
    this.fat = this.readFat();
    const directory = this.chain(file.readUInt32LE(0x30));
    const entryAt = (id: number): Buffer => directory.subarray(id * ENTRY_BYTES, (id + 1) * ENTRY_BYTES);
    this.root = entryAt(0);
    // Siblings only: an embedded file has streams of the same names, one level down.
    const ids = new Set([this.root.readUInt32LE(0x4c)]);
    for (const id of ids) {
      if (id > LAST_SECTOR) continue;
      const entry = entryAt(id);
      this.entries.set(entry.toString('utf16le', 0, entry.readUInt16LE(0x40) - 2).toLowerCase(), entry);
      ids.add(entry.readUInt32LE(0x44)).add(entry.readUInt32LE(0x48));
    }
  }

  has(name: string): boolean {
    return this.entries.has(name.toLowerCase());
  }

  stream(name: string): Buffer {
    const entry = this.entries.get(name.toLowerCase());
    if (!entry) throw new RangeError(`there is no ${name} stream`);
    const [start, size] = [entry.readUInt32LE(0x74), entry.readUInt32LE(0x78)];
    const bytes = size < MINI_STREAM_CUTOFF ? this.miniChain(start) : this.chain(start);
    if (bytes.length < size) throw new RangeError(`the ${name} stream ends early`);
    return bytes.subarray(0, size);
  }

  private sector(id: number): Buffer {
    return this.file.subarray((id + 1) * this.sectorBytes, (id + 2) * this.sectorBytes);
  }

  private readFat(): Buffer {
    const { file, sectorBytes } = this;
    const count = Math.min(file.readUInt32LE(0x2c), file.length / sectorBytes);
    const sectors: Buffer[] = [];
    let ids = file.subarray(0x4c, 0x4c + 4 * HEADER_FAT_SECTORS);
    for (let next = file.readUInt32LE(0x44); sectors.length < count; ids = ids.subarray(4)) {
      if (ids.length === 0)
        [ids, next] = [this.sector(next).subarray(0, -4), this.sector(next).readUInt32LE(sectorBytes - 4)];
      sectors.push(this.sector(ids.readUInt32LE(0)));
    }
    return Buffer.concat(sectors);
  }

  private chain(start: number): Buffer {
    return follow(start, this.fat, (id) => this.sector(id));
  }

  private miniChain(start: number): Buffer {
    const sectors = this.chain(this.root.readUInt32LE(0x74));
    const table = this.chain(this.file.readUInt32LE(0x3c));
    return follow(start, table, (id) => sectors.subarray(id * MINI_SECTOR_BYTES, (id + 1) * MINI_SECTOR_BYTES));
  }
}

function follow(start: number, table: Buffer, sectorAt: (id: number) => Buffer): Buffer {
  const sectors = new Map<number, Buffer>();
  for (let id = start; id <= LAST_SECTOR; id = table.readUInt32LE(4 * id)) {
    const sector = sectorAt(id);
    if (sectors.has(id) || sector.length === 0) throw new RangeError('a chain loops, or leaves the file');
    sectors.set(id, sector);
  }
  return Buffer.concat([...sectors.values()]);
}
