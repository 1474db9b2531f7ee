import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { readReport } from '../../format/read-rows.ts';
import type { Folder } from '../../model/ports.ts';
import { requireArchive } from '../archive-list.ts';
import { askIndexFile, type IndexFile, type IndexOptions } from '../index-file.ts';
import { FILTER_BYTES, filterOf, mayHoldTest } from './gram-filter.ts';
import type { Unsearched } from './unsearched.ts';

/** What a page or document shows. */
export interface StoredText {
  url: string;
  isDocument: boolean;
  /** It has a letter that no case-insensitive pattern takes for its ASCII twin, as ß for ss. */
  hasOddCase: boolean;
  title: string;
  /** Of a document: where its links lead. */
  links?: string;
  /** UTF-8, as `asSearched` leaves it. */
  text: Buffer;
}

/** Its bytes last until the next block is read. */
export interface TextBlock {
  texts: StoredText[];
  unsearched: Unsearched[];
}

type Listing = { texts: (Omit<StoredText, 'text'> & { text: number })[]; unsearched: Unsearched[] };

/** A head starts with its own checksum, the lengths of the listing and of the texts, and a checksum of both. Its filter follows. */
const NUMBERS_BYTES = 16;
const HEAD_BYTES = NUMBERS_BYTES + FILTER_BYTES;

class DamagedTexts extends Error {}

/** The text index is a series of such blocks. It is no table of SQLite's, which takes longer to start than a search. */
export function packBlock({ texts, unsearched }: TextBlock): Buffer {
  const listing: Listing = { texts: texts.map((one) => ({ ...one, text: one.text.length })), unsearched };
  const json = Buffer.from(JSON.stringify(listing));
  const block = Buffer.concat([Buffer.alloc(NUMBERS_BYTES), filterOf(texts), json, ...texts.map(({ text }) => text)]);
  block.writeUInt32LE(json.length, 4);
  block.writeUInt32LE(block.length - HEAD_BYTES - json.length, 8);
  block.writeUInt32LE(crc32(block.subarray(HEAD_BYTES)), 12);
  block.writeUInt32LE(crc32(block.subarray(4, HEAD_BYTES)), 0);
  return block;
}

function* readBlocks(file: number, phrase: string): Generator<TextBlock> {
  const mayHold = mayHoldTest(phrase);
  const { size } = fstatSync(file);
  const head = Buffer.alloc(HEAD_BYTES);
  let room = head;
  for (let position = 0; position < size; ) {
    position += readSync(file, head, 0, HEAD_BYTES, position);
    let end = head.readUInt32LE(4);
    const [start, length] = [position, end + head.readUInt32LE(8)];
    position += length;
    if (crc32(head.subarray(4)) !== head.readUInt32LE(0) || position > size) throw new DamagedTexts();
    // The last one says what was not searched.
    if (position < size && !mayHold(head.subarray(NUMBERS_BYTES))) continue;
    if (room === head || room.length < length) room = Buffer.allocUnsafe(2 * length);
    readSync(file, room, 0, length, start);
    if (crc32(room.subarray(0, length)) !== head.readUInt32LE(12)) throw new DamagedTexts();
    const { texts, unsearched }: Listing = JSON.parse(room.toString('utf8', 0, end));
    const withText = (listed: Listing['texts'][number]): StoredText => {
      end += listed.text;
      return { ...listed, text: room.subarray(end - listed.text, end) };
    };
    yield { texts: texts.map(withText), unsearched };
  }
}

/** Gives what `ask` finds in the texts of a report's stored pages and documents. It may miss blocks that lack `phrase`. */
export async function* askTexts<Answer>(
  folder: Folder,
  options: IndexOptions,
  ask: (blocks: Iterable<TextBlock>) => Iterable<Answer>,
  phrase = '',
): AsyncGenerator<Answer, undefined> {
  await requireArchive(folder);
  const index: IndexFile<number> = {
    ending: '.texts',
    layout: 'filtered blocks of texts',
    async build(path) {
      const { writeTexts } = await import('./write-texts.ts');
      return writeTexts(path, folder, await readReport(folder, 'The folder'), options);
    },
    open: (path) => openSync(path, 'r'),
    close: closeSync,
    isDamage: (error) => error instanceof DamagedTexts,
  };
  yield* askIndexFile(folder, index, (file) => ask(readBlocks(file, phrase)));
}
