import type { Home } from '../model/ports.ts';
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
  async spill(home: Home): Promise<void> {
    for (const name of LONG_FILES) {
      if (this.files[name].tail.length >= PIECE_CHARACTERS) await this.writePiece(home, name);
    }
    if (this.indexLines.length >= INDEX_LINES) await this.finishIndex(home);
  }

  async finish(home: Home, name: LongFile): Promise<void> {
    const file = this.files[name];
    if (file.pieces === 0) return home.store.write(home.reportPrefix + name, Buffer.from(file.tail));
    if (file.tail !== '') await this.writePiece(home, name);
    const pieces = Array.from({ length: file.pieces }, (_, piece) => pieceKey(home, name, piece));
    await home.store.join(home.reportPrefix + name, pieces);
  }

  /** Whether finishing it is one small write. */
  isShort(name: LongFile): boolean {
    return this.files[name].pieces === 0;
  }

  async finishIndex(home: Home): Promise<void> {
    if (this.indexLines.length === 0) return;
    await home.store.write(
      home.reportPrefix + indexName(this.indexFiles++),
      Buffer.from(this.indexLines.sort().join('')),
    );
    this.indexLines = [];
  }

  private async writePiece(home: Home, name: LongFile): Promise<void> {
    const file = this.files[name];
    await home.store.write(pieceKey(home, name, file.pieces++), Buffer.from(file.tail));
    file.tail = '';
  }
}

function pieceKey(home: Home, name: LongFile, piece: number): string {
  return `${home.workPrefix}pieces/${name}-${piece}`;
}
