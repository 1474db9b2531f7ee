import type { Backend } from '../../model/ports.ts';
import { INDEX_LINES, type IndexKind, indexName } from '../../storage/cdxj.ts';
import type { Writer } from './writer.ts';
import { REPORT_FILES, WRITERS } from './writers.ts';

/** More than the 5 MiB that S3 wants of each piece but the last. */
const PIECE_BYTES = 6_000_000;

/** Plain data, so that a checkpoint can hold it in a map. */
interface OpenFile {
  pieces: number;
  /** As strings it would live long enough to become old garbage, of which V8 allows several times the live heap. */
  tail: Buffer[];
}

/** The CDXJ files of one kind. Each is sorted by itself. */
class IndexFiles {
  private texts: Buffer[] = [];
  private lines = 0;
  private written = 0;

  constructor(private readonly kind: IndexKind) {}

  add(lines: string[]): void {
    this.texts.push(Buffer.from(lines.join('')));
    this.lines += lines.length;
  }

  /** Writes the next file, if it has so many lines. */
  async write({ store, reportPrefix }: Backend, fewest: number): Promise<void> {
    if (this.lines < fewest) return;
    await store.write(reportPrefix + indexName(this.written++, this.kind), sortedLines(take(this.texts)));
    this.lines = 0;
  }
}

/**
 * The report's files, written in pieces. Where a piece ends depends only on what was added, so an attempt that
 * repeats work writes the same bytes under the same keys.
 */
export class Outputs {
  private files = new Map<string, OpenFile>();
  private readonly pageIndex = new IndexFiles('index');
  readonly fileIndex = new IndexFiles('files');

  /** Adds to each writer's file the text that `write` gets from it. */
  add(write: (writer: Writer) => string | undefined): void {
    for (const writer of WRITERS) {
      const text = write(writer);
      if (text) this.file(writer.file).tail.push(Buffer.from(text));
    }
  }

  addToIndex(lines: string[]): void {
    this.pageIndex.add(lines);
  }

  /** Writes out the pieces that are full. */
  async spill(backend: Backend): Promise<void> {
    for (const [name, { tail }] of this.files)
      if (tail.reduce((bytes, { length }) => bytes + length, 0) >= PIECE_BYTES) await this.writePiece(backend, name);
    await this.finishIndex(backend, INDEX_LINES);
  }

  async finish(backend: Backend, name: string): Promise<void> {
    const file = this.file(name);
    if (file.pieces === 0 && file.tail.length === 0 && !REPORT_FILES.includes(name)) return;
    if (file.pieces === 0) return backend.store.write(backend.reportPrefix + name, take(file.tail));
    if (file.tail.length > 0) await this.writePiece(backend, name);
    const pieces = Array.from({ length: file.pieces }, (_, piece) => pieceKey(backend, name, piece));
    await backend.store.join(backend.reportPrefix + name, pieces);
  }

  /** Whether finishing it is one small write. */
  isShort(name: string): boolean {
    return this.file(name).pieces === 0;
  }

  async finishIndex(backend: Backend, fewestLines = 1): Promise<void> {
    for (const index of [this.pageIndex, this.fileIndex]) await index.write(backend, fewestLines);
  }

  private file(name: string): OpenFile {
    const file = this.files.get(name) ?? { pieces: 0, tail: [] };
    this.files.set(name, file);
    return file;
  }

  private async writePiece(backend: Backend, name: string): Promise<void> {
    const file = this.file(name);
    await backend.store.write(pieceKey(backend, name, file.pieces++), take(file.tail));
  }
}

const take = (texts: Buffer[]): Buffer => Buffer.concat(texts.splice(0));

/** In byte order. */
function sortedLines(text: Buffer): Buffer {
  const lines = text.toString('latin1', 0, text.length - 1).split('\n');
  return Buffer.from(`${lines.sort().join('\n')}\n`, 'latin1');
}

function pieceKey(backend: Backend, name: string, piece: number): string {
  return `${backend.workPrefix}pieces/${name}-${piece}`;
}
