import type { TagAttributes } from './attributes.ts';
import { NameTable } from './name-table.ts';

const QUOTE = 0x22;
const APOSTROPHE = 0x27;
const SLASH = 0x2f;
const LESS = 0x3c;
const EQUALS = 0x3d;
const GREATER = 0x3e;

const LETTER = 1;
const NAME = 2;
const WHITE = 4;

const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z]/i.test(character)) return LETTER | NAME;
  if (/[\d:_-]/.test(character)) return NAME;
  return /[\t\n\f ]/.test(character) ? WHITE : 0;
});

/** What follows these is not markup. */
const SPECIAL_NAMES = 'script style title textarea xmp iframe noembed noframes plaintext'.split(' ');
const SPECIAL = new NameTable(new Map(SPECIAL_NAMES.map((name) => [name, true])));

export interface PlainListener {
  plainText(start: number, end: number): void;
  plainStartTag(nameStart: number, nameEnd: number, isSelfClosing: boolean): void;
  plainEndTag(nameStart: number, nameEnd: number): void;
}

export function isSpecialTag(html: string, nameStart: number, nameEnd: number): boolean {
  return nameEnd - nameStart >= 'xmp'.length && SPECIAL.find(html, nameStart, nameEnd) === true;
}

function skip(html: string, start: number, characterClass: number): number {
  let index = start;
  for (; index < html.length; index++) {
    const code = html.charCodeAt(index);
    if (code >= 128 || ((CLASSES[code] as number) & characterClass) === 0) break;
  }
  return index;
}

/** Gives the offset of the `>` or `/>` after the attributes, or -1 if they are not plain. */
function readAttributes(html: string, start: number, attributes: TagAttributes): number {
  attributes.clear();
  for (let index = start; index < html.length; ) {
    const code = html.charCodeAt(index);
    if (code === GREATER || code === SLASH) return index;
    const nameStart = skip(html, index, WHITE);
    if (nameStart === index) return -1;
    index = skip(html, nameStart, NAME);
    if (index === nameStart) continue;
    attributes.addName(nameStart, index);
    if (index + 1 >= html.length || html.charCodeAt(index) !== EQUALS) continue;

    const quote = html.charCodeAt(index + 1);
    if (quote !== QUOTE && quote !== APOSTROPHE) return -1;
    const valueEnd = html.indexOf(quote === QUOTE ? '"' : "'", index + 2);
    if (valueEnd < 0) return -1;
    attributes.addValue(index + 2, valueEnd);
    index = valueEnd + 1;
  }
  return -1;
}

/** Gives the offset after the tag at `open`, or -1, having told the listener nothing, if it is not plain. */
function readTag(html: string, open: number, attributes: TagAttributes, listener: PlainListener): number {
  const isEnd = html.charCodeAt(open + 1) === SLASH;
  const nameStart = open + (isEnd ? 2 : 1);
  const nameEnd = skip(html, nameStart, NAME);
  if (nameEnd === nameStart || CLASSES[html.charCodeAt(nameStart)] === NAME) return -1;
  if (isEnd) {
    if (html.charCodeAt(nameEnd) !== GREATER) return -1;
    listener.plainEndTag(nameStart, nameEnd);
    return nameEnd + 1;
  }

  const close = isSpecialTag(html, nameStart, nameEnd) ? -1 : readAttributes(html, nameEnd, attributes);
  if (close < 0) return -1;
  const isSelfClosing = html.charCodeAt(close) === SLASH;
  if (isSelfClosing && html.charCodeAt(close + 1) !== GREATER) return -1;
  listener.plainStartTag(nameStart, nameEnd, isSelfClosing);
  return close + (isSelfClosing ? 2 : 1);
}

/**
 * Reads text and ordinary, well-formed tags, which are most of any page, without a state machine's cost for each
 * character. Gives the offset of the first thing that is anything else, for the real tokenizer to read.
 */
export function readPlainMarkup(
  html: string,
  start: number,
  attributes: TagAttributes,
  listener: PlainListener,
): number {
  let index = start;
  while (index < html.length) {
    const found = html.charCodeAt(index) === LESS ? index : html.indexOf('<', index);
    const open = found < 0 ? html.length : found;
    if (open > index) listener.plainText(index, open);
    index = found < 0 ? -1 : readTag(html, open, attributes, listener);
    if (index < 0) return open;
  }
  return index;
}
