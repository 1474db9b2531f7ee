import type { Backend } from '../model/ports.ts';
import { INDEX_LINES, indexName } from '../storage/cdxj.ts';
import { LONG_FILES } from './report-format.ts';

/** More than the 5 MiB that S3 wants of each piece but the last. */
const PIECE_CHARACTERS = 6_000_000;

type LongFile = (typeof LONG_FILES)[number];

export function jsonLines(rows: object[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}

/**
 * The report's long files, written in pieces. Where a piece ends depends only on what was added, so an attempt that
 * repeats work writes the same bytes under the same keys.
 */
export class Outputs {
  private files = Object.fromEntries(LONG_FILES.map((name) => [name, { pieces: 0, tail: '' }])) as Record<
    LongFile,
    { pieces: number; tail: string }
  >;
  private indexLines: string[] = [];
  private indexFiles = 0;

  add(name: LongFile, text: string): void {
    this.files[name].tail += text;
  }

  addToIndex(line: string): void {
    this.indexLines.push(line);
  }

  /** Writes out the pieces that are full. */
  async spill(backend: Backend): Promise<void> {
    for (const name of LONG_FILES) {
      if (this.files[name].tail.length >= PIECE_CHARACTERS) await this.writePiece(backend, name);
    }
    if (this.indexLines.length >= INDEX_LINES) await this.finishIndex(backend);
  }

  async finish(backend: Backend, name: LongFile): Promise<void> {
    const file = this.files[name];
    if (file.pieces === 0) return backend.store.write(backend.reportPrefix + name, Buffer.from(file.tail));
    if (file.tail !== '') await this.writePiece(backend, name);
    const pieces = Array.from({ length: file.pieces }, (_, piece) => pieceKey(backend, name, piece));
    await backend.store.join(backend.reportPrefix + name, pieces);
  }

  /** Whether finishing it is one small write. */
  isShort(name: LongFile): boolean {
    return this.files[name].pieces === 0;
  }

  async finishIndex(backend: Backend): Promise<void> {
    if (this.indexLines.length === 0) return;
    await backend.store.write(
      backend.reportPrefix + indexName(this.indexFiles++),
      Buffer.from(this.indexLines.sort().join('')),
    );
    this.indexLines = [];
  }

  private async writePiece(backend: Backend, name: LongFile): Promise<void> {
    const file = this.files[name];
    await backend.store.write(pieceKey(backend, name, file.pieces++), Buffer.from(file.tail));
    file.tail = '';
  }
}

function pieceKey(backend: Backend, name: LongFile, piece: number): string {
  return `${backend.workPrefix}pieces/${name}-${piece}`;
}
