import { createMultibyteEncoder } from '@exodus/bytes/multi-byte.js';
import { createSinglebyteEncoder } from '@exodus/bytes/single-byte.js';

export function encode(text, encoding) {
  const isMultibyte = /^(gb|big5|euc|shift|iso-2022)/.test(encoding);
  return Buffer.from((isMultibyte ? createMultibyteEncoder : createSinglebyteEncoder)(encoding)(text));
}

/** The ways in which editors save one text. */
export const SAVED_AS = [
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-8 with a byte order mark', (text) => Buffer.from(`\ufeff${text}`)],
  ['Windows line ends', (text) => Buffer.from(text.replaceAll('\n', '\r\n'))],
  ['old Mac line ends', (text) => Buffer.from(text.replaceAll('\n', '\r'))],
  ['trailing spaces and blank rows', (text) => Buffer.from(`${text.replaceAll('\n', ' \t\n')}\n\n \n`)],
  ['UTF-16LE', (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ['windows-1252', (text) => encode(text, 'windows-1252')],
];
