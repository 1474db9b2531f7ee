import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, isomorphicDecode, legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { analyse } from 'chardet';
import { pickColumns } from './columns.ts';
import { ListError, MOST_LIST_BYTES, type TypedRows } from './list-input.ts';
import { readTable } from './table.ts';

/** The first bytes of a zip file (.xlsx, .ods) and of an OLE file (.xls). */
const WORKBOOK = /^(504b0304|d0cf11e0)/;
/** In Windows-1252, a word of a Western language has few accented letters in a row, and no symbols among them. */
const NOT_WESTERN = /[\xc0-\xff]{3}|[\x81-\x89\x8b\x8d\x8f\x90\x98\x9b\x9d\xa1-\xa9\xac-\xaf\xb1-\xb9\xbc-\xbf]/;
const SAVE_AS_UTF8 = 'save it as "CSV UTF-8"';
const SURE_ENOUGH = 50;

export function readListText(list: { file?: string }, text: string): TypedRows {
  if (/^\s*(<\?xml|<!doctype|<html|<urlset|[[{]\s*["{])/i.test(text))
    throw new ListError(list, 'this is XML, HTML or JSON; give a CSV file, or one URL a line');
  return pickColumns(list, readTable(list, text));
}

function unicodeOf(bytes: Buffer): string | null {
  const [first, second] = bytes;
  if (getBOMEncoding(bytes)) return getBOMEncoding(bytes);
  if ((first === 0) !== (second === 0)) return first === 0 ? 'utf-16be' : 'utf-16le';
  return isUtf8(bytes) ? 'utf-8' : null;
}

/** Excel saves in the system's code page. chardet goes by letter statistics, which the ASCII of URLs would drown. */
function legacyEncodingOf(bytes: Buffer): string | null {
  const words =
    isomorphicDecode(bytes.subarray(0, 1 << 22))
      .match(/[\x80-\xff][@-~\x80-\xff]*/g)
      ?.join(' ') ?? '';
  if (!NOT_WESTERN.test(words)) return 'windows-1252';
  const [best] = analyse(Buffer.from(words.slice(0, 32_768), 'latin1'));
  return best && best.confidence >= SURE_ENOUGH ? normalizeEncoding(best.name) : null;
}

/** Reads a plain list or a CSV file, as people export them. Throws a `ListError`. */
export function readList(list: { file?: string }, bytes: Buffer): TypedRows & { notes: string[] } {
  if (bytes.length > MOST_LIST_BYTES) throw new ListError(list, 'a list may hold at most 100 MB; split it');
  if (WORKBOOK.test(bytes.toString('hex', 0, 4)))
    throw new ListError(list, `this is a workbook (.xlsx, .xls) or a zip file; ${SAVE_AS_UTF8}`);
  const unicode = unicodeOf(bytes);
  const encoding = unicode ?? legacyEncodingOf(bytes);
  const text = legacyHookDecode(bytes, encoding ?? 'windows-1252');
  if (text.includes('\0')) throw new ListError(list, `this is not a text file; ${SAVE_AS_UTF8}`);

  const { rows, site } = readListText(list, text);
  // Only a URL's own letters depend on the guess.
  const guessed = unicode ? undefined : rows.find(({ url, target = '' }) => /[/.].*\P{ASCII}/u.test(url + target));
  if (!guessed) return { rows, site, notes: [] };
  if (!encoding)
    throw new ListError(list, `the file is in a code page that can't be told; ${SAVE_AS_UTF8}`, guessed.line);
  const note = `The list is not UTF-8, and was read as ${encoding}. If line ${guessed.line} looks wrong, ${SAVE_AS_UTF8}.`;
  return { rows, site, notes: [note] };
}
