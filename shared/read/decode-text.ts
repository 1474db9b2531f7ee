import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, isomorphicDecode, legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { analyse } from 'chardet';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import { inPieces } from './in-pieces.ts';

export interface DecodedText {
  /** Every line ends in a line feed alone. */
  text: string;
  /** The Encoding Standard's name, in lower case. */
  encoding: string;
}

/** Browsers honour a `<meta charset>` well past the standard's first 1,024 bytes. */
const DECLARATION_BYTES = 65_536;
const XML_DECLARATION_BYTES = 512;
/** It may be in UTF-16. */
const XML_DECLARATION = /^\0?<\0?\?/;
const TAG_END = 0x3e;
const SAMPLE_BYTES = 32_768;
const ASCII_MARKUP = /<(script|style)\b[^\x80-\xff]*?(?:<\/\1>|(?=[\x80-\xff])|$)|<[^<>\x80-\xff]*>/gi;

/** HTML or XML. `charset` is the parameter of the Content-Type header. */
export function decodeMarkup(body: Uint8Array, charset: string | null): DecodedText {
  return decodePlainText(body, known(charset) ?? declaredInMarkup(body));
}

/** A page as valid UTF-8 without a byte order mark, and the encoding that it came in. Most pages are not even copied. */
export function recodeMarkup(body: Uint8Array, charset: string | null): { bytes: Buffer; encoding: string } {
  const bom = getBOMEncoding(body);
  const encoding = bom ?? known(charset) ?? declaredInMarkup(body) ?? undeclaredEncoding(body);
  if (encoding !== 'utf-8' || !isUtf8(body)) return { bytes: Buffer.from(legacyHookDecode(body, encoding)), encoding };
  return { bytes: Buffer.from(body.buffer, body.byteOffset, body.length).subarray(bom ? 3 : 0), encoding };
}

export function decodeStylesheet(body: Uint8Array, charset: string | null): DecodedText {
  const declared = known(/^@charset "([^"]*)";/.exec(isomorphicDecode(body.subarray(0, 1024)))?.[1]);
  // A rule that was readable as ASCII is not in UTF-16, whatever it says (CSS Syntax, 3.2).
  return decodePlainText(body, known(charset) ?? (declared?.startsWith('utf-16') ? 'utf-8' : declared));
}

export function decodePlainText(body: Uint8Array, declared: string | null = null): DecodedText {
  const encoding = getBOMEncoding(body) ?? declared ?? undeclaredEncoding(body);
  return { text: withLineFeeds(legacyHookDecode(body, encoding)), encoding };
}

export function withLineFeeds(text: string): string {
  return text.includes('\r') ? inPieces(text, (piece) => piece.replace(/\r\n?/g, '\n')) : text;
}

function known(label: string | null | undefined): string | null {
  return label ? normalizeEncoding(label) : null;
}

/** A site's pages mostly start alike, up to their `<meta charset>`. */
let lastDeclaration: { start: Uint8Array; encoding: string | null } | undefined;

/** The sniffer reads all that it is given, at the cost of a second parse, so it gets a tag at a time. */
function declaredInMarkup(body: Uint8Array): string | null {
  if (lastDeclaration && Buffer.compare(lastDeclaration.start, body.subarray(0, lastDeclaration.start.length)) === 0)
    return lastDeclaration.encoding;
  const written = isomorphicDecode(body.subarray(0, DECLARATION_BYTES));
  const mayHaveMeta = /charset/i.test(written);
  if (!mayHaveMeta && !XML_DECLARATION.test(written)) return null;
  const head = body.subarray(0, mayHaveMeta ? DECLARATION_BYTES : XML_DECLARATION_BYTES);
  const sniffer = new Sniffer({ maxBytes: DECLARATION_BYTES });
  let end = 0;
  while (end < head.length && sniffer.resultType > ResultType.META_TAG) {
    const start = end;
    end = head.indexOf(TAG_END, start) + 1 || head.length;
    sniffer.write(head.subarray(start, end));
  }
  const encoding = sniffer.resultType === ResultType.DEFAULT ? null : known(sniffer.encoding);
  if (sniffer.resultType === ResultType.META_TAG)
    lastDeclaration = { start: Buffer.from(head.subarray(0, end)), encoding };
  return encoding;
}

function undeclaredEncoding(body: Uint8Array): string {
  if (isUtf8(body)) return 'utf-8';
  const guesses = analyse(proseSample(body)).map((guess) => known(guess.name));
  return guesses.find((encoding) => encoding !== null && encoding !== 'replacement') ?? 'windows-1252';
}

/** chardet goes by letter statistics, which markup and scripts would drown. */
function proseSample(body: Uint8Array): Uint8Array {
  const end = body.findIndex((byte) => byte > 0x7f) + SAMPLE_BYTES / 2;
  const prose = isomorphicDecode(body.subarray(0, end)).replace(ASCII_MARKUP, ' ');
  return Buffer.from(prose.slice(-SAMPLE_BYTES), 'latin1');
}
