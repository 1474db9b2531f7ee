import type { CompoundFile } from './compound-file.ts';

const STREAM = '\x05DocumentSummaryInformation';
const NAME = '_PID_LINKBASE';
/** Where the stream gives the offset of its second property set, that of the named properties ([MS-OLEPS]). */
const SECOND_SET = 64;

/** Where a `.doc` says that its relative links start; empty if it does not. A damaged one throws a `RangeError`. */
export function hyperlinkBase(file: CompoundFile): string {
  if (!file.has(STREAM)) return '';
  const stream = file.stream(STREAM);
  const name = Math.max(stream.indexOf(NAME, 0, 'latin1'), stream.indexOf(Buffer.from(NAME, 'utf16le')));
  if (name === -1) return '';
  // In the dictionary, a name follows its property's id and its length.
  const id = stream.readUInt32LE(name - 8);
  const set = stream.subarray(stream.readUInt32LE(SECOND_SET));
  for (let entry = 8; entry < 8 + 8 * set.readUInt32LE(4); entry += 8) {
    if (set.readUInt32LE(entry) !== id) continue;
    // A type, a size, and UTF-16.
    const value = set.subarray(set.readUInt32LE(entry + 4));
    return value.toString('utf16le', 8, 8 + value.readUInt32LE(4)).replaceAll('\0', '');
  }
  return '';
}
