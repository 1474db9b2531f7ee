import type { Backend } from '../model/ports.ts';
import { INDEX_LINES, indexName } from '../storage/cdxj.ts';
import type { Writer } from './writers/writer.ts';
import { REPORT_FILES, WRITERS } from './writers/writers.ts';

/** More than the 5 MiB that S3 wants of each piece but the last. */
const PIECE_CHARACTERS = 6_000_000;

/**
 * The report's files, written in pieces. Where a piece ends depends only on what was added, so an attempt that
 * repeats work writes the same bytes under the same keys.
 */
export class Outputs {
  private files = new Map<string, { pieces: number; tail: string }>();
  private indexLines: string[] = [];
  private indexFiles = 0;

  /** Adds to each writer's file the text that `write` gets from it. */
  add(write: (writer: Writer) => string | undefined): void {
    for (const writer of WRITERS) this.file(writer.file).tail += write(writer) ?? '';
  }

  addToIndex(line: string): void {
    this.indexLines.push(line);
  }

  /** Writes out the pieces that are full. */
  async spill(backend: Backend): Promise<void> {
    for (const [name, { tail }] of this.files)
      if (tail.length >= PIECE_CHARACTERS) await this.writePiece(backend, name);
    if (this.indexLines.length >= INDEX_LINES) await this.finishIndex(backend);
  }

  async finish(backend: Backend, name: string): Promise<void> {
    const file = this.file(name);
    if (file.pieces === 0 && file.tail === '' && !REPORT_FILES.includes(name)) return;
    if (file.pieces === 0) return backend.store.write(backend.reportPrefix + name, Buffer.from(file.tail));
    if (file.tail !== '') await this.writePiece(backend, name);
    const pieces = Array.from({ length: file.pieces }, (_, piece) => pieceKey(backend, name, piece));
    await backend.store.join(backend.reportPrefix + name, pieces);
  }

  /** Whether finishing it is one small write. */
  isShort(name: string): boolean {
    return this.file(name).pieces === 0;
  }

  async finishIndex(backend: Backend): Promise<void> {
    if (this.indexLines.length === 0) return;
    await backend.store.write(
      backend.reportPrefix + indexName(this.indexFiles++),
      Buffer.from(this.indexLines.sort().join('')),
    );
    this.indexLines = [];
  }

  private file(name: string): { pieces: number; tail: string } {
    const file = this.files.get(name) ?? { pieces: 0, tail: '' };
    this.files.set(name, file);
    return file;
  }

  private async writePiece(backend: Backend, name: string): Promise<void> {
    const file = this.file(name);
    await backend.store.write(pieceKey(backend, name, file.pieces++), Buffer.from(file.tail));
    file.tail = '';
  }
}

function pieceKey(backend: Backend, name: string, piece: number): string {
  return `${backend.workPrefix}pieces/${name}-${piece}`;
}
