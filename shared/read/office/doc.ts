import { windows1252toString } from '@exodus/bytes/single-byte.js';
import { type Document, MOST_UNPACKED, UnreadDocument } from '../../model/document.ts';
import type { CompoundFile } from './compound-file.ts';
import { hyperlinkBase, summaryOf } from './property-sets.ts';
import { ShownText } from './shown-text.ts';

/** Offsets in the File Information Block ([MS-DOC], 2.5.1), and its flags. */
const FIB = { version: 0x02, flags: 0x0a, storyLengths: 0x4c, characterFormats: 0xfa, pieces: 0x1a2 };
const FLAG = { encrypted: 0x100, secondTable: 0x200 };
/** Word 6 and 95 have lower numbers, and another layout. */
const WORD_97 = 0xc0;
/** In the order in which they follow each other. Comments are no part of the text. */
const STORIES = ['main', 'footnotes', 'headers', 'unused', 'comments', 'endnotes', 'boxes', 'header boxes'];
const PAGE_BYTES = 512;
const COMPRESSED = 0x40000000;
/** sprmCFRMarkDel and sprmCFVanish. */
const HIDING = [0x0800, 0x083c];
/** The size of a property's value, by the top bits of its code; 0 where the value starts with its size. */
const OPERAND_BYTES = [1, 1, 2, 4, 2, 2, 0, 3];
const [FIELD_BEGIN, FIELD_RESULT, FIELD_END] = ['\x13', '\x14', '\x15'];
const [PICTURE, DRAWING, HARD_HYPHEN, SOFT_HYPHEN] = ['\x01', '\x08', '\x1e', '\x1f'];

function tablePart(word: Buffer, table: Buffer, at: number): Buffer {
  return table.subarray(word.readUInt32LE(at), word.readUInt32LE(at) + word.readUInt32LE(at + 4));
}

function hides(properties: Buffer): boolean {
  for (let at = 0; at + 2 < properties.length; ) {
    const [code, value] = [properties.readUInt16LE(at), properties.readUInt8(at + 2)];
    if (HIDING.includes(code) && value % 2 === 1) return true;
    at += 2 + (OPERAND_BYTES[code >> 13] || 1 + value);
  }
  return false;
}

/** Marks the bytes of hidden text and of tracked deletions (PlcBteChpx and ChpxFkp). */
function hiddenBytes(word: Buffer, table: Buffer): Uint8Array {
  const hidden = new Uint8Array(word.length);
  const index = tablePart(word, table, FIB.characterFormats);
  // Runs ascend. A damaged file's may overlap, and must not have the same bytes marked again and again.
  let marked = 0;
  for (let at = (index.length + 4) / 2; at + 4 <= index.length; at += 4) {
    const page = word.subarray((index.readUInt32LE(at) & 0x3fffff) * PAGE_BYTES);
    const runs = page.readUInt8(PAGE_BYTES - 1);
    for (let run = 0; run < runs; run++) {
      const start = 2 * page.readUInt8(4 * (runs + 1) + run);
      if (start === 0 || !hides(page.subarray(start + 1, start + 1 + page.readUInt8(start)))) continue;
      const end = page.readUInt32LE(4 * run + 4);
      hidden.fill(1, Math.max(marked, page.readUInt32LE(4 * run)), end);
      marked = Math.max(marked, end);
    }
  }
  return hidden;
}

/** All stories' characters, by the piece table ([MS-DOC], 2.4.1). Hidden ones become NULs, so that positions hold. */
function characters(word: Buffer, table: Buffer): string {
  let clx = tablePart(word, table, FIB.pieces);
  while (clx.readUInt8(0) === 1) clx = clx.subarray(3 + clx.readUInt16LE(1));
  const pieces = clx.subarray(5, 5 + clx.readUInt32LE(1));
  const count = (pieces.length - 4) / 12;
  const hidden = hiddenBytes(word, table);
  let text = '';
  for (let piece = 0; piece < count; piece++) {
    const length = pieces.readUInt32LE(4 * piece + 4) - pieces.readUInt32LE(4 * piece);
    const place = pieces.readUInt32LE(4 * (count + 1) + 8 * piece + 2);
    const [start, width] = place & COMPRESSED ? [(place - COMPRESSED) >>> 1, 1] : [place, 2];
    const bytes = Buffer.from(word.subarray(start, start + width * length));
    if (bytes.length !== width * length) throw new RangeError('a piece leaves the stream');
    if (text.length + length > MOST_UNPACKED) throw new UnreadDocument('document-too-large');
    for (let at = 0; at < bytes.length; at += width) {
      // A field's marks stay, so that they still pair up.
      if (hidden[start + at] && bytes.readUIntLE(at, width) >= 0x20) bytes.writeUIntLE(0, at, width);
    }
    text += width === 1 ? windows1252toString(bytes) : bytes.toString('utf16le');
  }
  return text;
}

function readStory(story: string, shown: ShownText): void {
  for (const [token] of story.matchAll(/[ -\uffff]+|\0+|./gs)) {
    if (token === FIELD_BEGIN) shown.beginField();
    else if (token === FIELD_RESULT) shown.beginResult();
    else if (token === FIELD_END) shown.endField();
    else if (token === PICTURE || token === DRAWING) shown.addPicture();
    else if (token === HARD_HYPHEN) shown.add('-');
    else if (token !== SOFT_HYPHEN && !token.startsWith('\0')) shown.add(token < ' ' ? '\n' : token);
  }
  shown.endStory();
}

/** Reads the binary format of Word 97 to 2003. */
export function readDoc(file: CompoundFile, url: string): Document {
  const word = file.stream('WordDocument');
  const flags = word.readUInt16LE(FIB.flags);
  if (flags & FLAG.encrypted) throw new UnreadDocument('document-encrypted');
  if (word.readUInt16LE(FIB.version) < WORD_97) throw new UnreadDocument('document-unsupported');

  const text = characters(word, file.stream(flags & FLAG.secondTable ? '1Table' : '0Table'));
  const shown = new ShownText(url, hyperlinkBase(file));
  let start = 0;
  for (const [index, story] of STORIES.entries()) {
    const end = start + word.readUInt32LE(FIB.storyLengths + 4 * index);
    if (end > text.length) throw new RangeError('a story leaves the text');
    if (story !== 'comments') readStory(text.slice(start, end), shown);
    start = end;
  }
  return shown.toDocument({ format: 'doc', ...summaryOf(file) });
}
