import { TextDecoder } from '@exodus/bytes/encoding.js';
import { statedCount, statedTime, statedTitle } from '../stated-properties.ts';
import type { CompoundFile } from './compound-file.ts';
import type { Stated } from './shown-text.ts';

/** Where a stream gives the offsets of its property sets ([MS-OLEPS]). The second has the named properties. */
const [FIRST_SET, SECOND_SET] = [44, 64];
const ID = { codePage: 1, title: 2, created: 12, saved: 13, pages: 14 };
const LINK_BASE = '_PID_LINKBASE';
/** Those that are not called `windows-` and their number. */
const CODE_PAGES: Record<number, string> = {
  932: 'shift_jis',
  936: 'gbk',
  949: 'euc-kr',
  950: 'big5',
  1200: 'utf-16le',
  10000: 'macintosh',
  65001: 'utf-8',
};
/** A FILETIME counts tenths of microseconds from then. */
const FILETIME_EPOCH = Date.UTC(1601, 0);

/** A property's value, without the type that stands before it. */
function property(stream: Buffer, setAt: number, id: number): Buffer | undefined {
  const set = stream.subarray(stream.readUInt32LE(setAt));
  for (let entry = 8; entry < 8 + 8 * set.readUInt32LE(4); entry += 8)
    if (set.readUInt32LE(entry) === id) return set.subarray(set.readUInt32LE(entry + 4) + 4);
}

const textIn = (value: Buffer, encoding: string): string =>
  new TextDecoder(encoding).decode(value.subarray(4, 4 + value.readUInt32LE(0))).replaceAll('\0', '');

/** Where a `.doc` says that its relative links start; empty if it does not. A damaged one throws a `RangeError`. */
export function hyperlinkBase(file: CompoundFile): string {
  if (!file.has('\x05DocumentSummaryInformation')) return '';
  const stream = file.stream('\x05DocumentSummaryInformation');
  const name = Math.max(stream.indexOf(LINK_BASE, 0, 'latin1'), stream.indexOf(Buffer.from(LINK_BASE, 'utf16le')));
  // In the dictionary, a name follows its property's id and its length.
  const value = name === -1 ? undefined : property(stream, SECOND_SET, stream.readUInt32LE(name - 8));
  return value ? textIn(value, 'utf-16le') : '';
}

/** What a `.doc` says of itself. Word opens one whose summary is missing or damaged all the same. */
export function summaryOf(file: CompoundFile): Omit<Stated, 'format'> {
  try {
    const stream = file.stream('\x05SummaryInformation');
    const [codePage, title, created, saved, pages] = Object.values(ID).map((id) => property(stream, FIRST_SET, id));
    const number = codePage?.readUInt16LE(0) ?? 1252;
    const timeIn = (value?: Buffer): string | null =>
      value ? statedTime(FILETIME_EPOCH + Number(value.readBigUInt64LE(0) / 10_000n)) : null;
    return {
      pages: statedCount(String(pages?.readUInt32LE(0))),
      title: statedTitle(title && textIn(title, CODE_PAGES[number] ?? `windows-${number}`)),
      modified: timeIn(saved) ?? timeIn(created),
    };
  } catch {
    return { pages: null, title: null, modified: null };
  }
}
