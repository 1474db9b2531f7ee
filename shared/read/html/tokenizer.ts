import { TagAttributes } from './attributes.ts';
import type { Markup } from './markup.ts';
import { NAME_ENDERS, type PageTags, type Tag, Trait } from './tags.ts';

/** Texts are given as offsets into the page. */
export interface TokenListener {
  /** Inside SVG or MathML, CDATA sections hold text. */
  readonly structure: { readonly isForeign: boolean; hasDoctype: boolean };
  readonly tags: PageTags;
  /** Gives the tag if its element is still open. */
  startTag(tag: Tag, attributes: TagAttributes, isSelfClosing: boolean): Tag | null;
  endTag(tag: Tag): void;
  text(start: number, end: number, hasEntities: boolean): void;
}

enum Byte {
  bang = 0x21,
  quote = 0x22,
  apostrophe = 0x27,
  slash = 0x2f,
  less = 0x3c,
  equals = 0x3d,
  greater = 0x3e,
  question = 0x3f,
}

/** A table by byte, which has 1 for these characters. */
function setOf(characters: string): Uint8Array {
  const set = new Uint8Array(256);
  for (const byte of Buffer.from(characters)) set[byte] = 1;
  return set;
}
const NON_SPACES = setOf('\t\n\f ').map((isSpace) => 1 - isSpace);
const PARTS_ATTRIBUTES = setOf(NAME_ENDERS);
const ENDS_BARE_VALUE = setOf('\t\n\f >');

const CDATA_START = '<![CDATA[';
const COMMENT_END = /--!?>/g;
const SCRIPT_MARKS = /<!(?=--)|-->|<\/?script[\t\n\f />]/gi;
const END_TAG = /<\/([a-z]+)[\t\n\f />]/gi;

const isLetter = (byte: number): boolean => (byte | 0x20) >= 0x61 && (byte | 0x20) <= 0x7a;

/**
 * Splits a page into tags and text (HTML, "Tokenization"). Libraries need the page decoded and take a step of their
 * state machine for each character, which would double the time of a crawl. Each `read` gives the offset to go on at.
 */
export class Tokenizer {
  private readonly bytes: Uint8Array;
  private readonly length: number;
  private readonly attributes: TagAttributes;
  private isSelfClosing = false;

  constructor(
    private readonly markup: Markup,
    private readonly isXhtml: boolean,
    private readonly listener: TokenListener,
  ) {
    this.bytes = markup.bytes;
    this.length = markup.bytes.length;
    this.attributes = new TagAttributes(markup);
  }

  run(): void {
    const { bytes, length } = this;
    for (let at = 0; at < length; ) {
      const next = bytes[at] === Byte.less && at + 1 < length ? (bytes[at + 1] as number) : 0;
      if (isLetter(next)) at = this.readStartTag(at + 1);
      else if (next === Byte.slash && at + 2 < length) at = this.readEndTag(at + 2);
      else if (next === Byte.bang || next === Byte.question) at = this.readDeclaration(at);
      else at = this.readText(at);
    }
  }

  private readText(start: number): number {
    const end = this.findByte(Byte.less, start + 1);
    this.listener.text(start, end, true);
    return end;
  }

  private readStartTag(name: number): number {
    const { listener } = this;
    const named = listener.tags.read(name);
    const end = this.readAttributes(listener.tags.end);
    if (end > this.length) return end;
    const tag = listener.startTag(named, this.attributes, this.isSelfClosing);
    return tag !== null && tag.traits & Trait.holdsOnlyText ? this.readOnlyText(tag, end) : end;
  }

  private readEndTag(name: number): number {
    if (!isLetter(this.bytes[name] as number)) return this.findByte(Byte.greater, name) + 1;
    const { listener } = this;
    const tag = listener.tags.read(name);
    const nameEnd = listener.tags.end;
    const isBare = nameEnd < this.length && this.bytes[nameEnd] === Byte.greater;
    const end = isBare ? nameEnd + 1 : this.readAttributes(nameEnd);
    if (end <= this.length) listener.endTag(tag);
    return end;
  }

  /** Goes past the page's end if that comes before the tag's. */
  private readAttributes(start: number): number {
    const { bytes, length } = this;
    this.attributes.clear();
    this.isSelfClosing = false;
    let at = start;
    while (at < length && bytes[at] !== Byte.greater) {
      const byte = bytes[at] as number;
      this.isSelfClosing = byte === Byte.slash;
      at = PARTS_ATTRIBUTES[byte] === 1 ? at + 1 : this.readAttribute(at);
    }
    this.attributes.start = start;
    this.attributes.end = at;
    return at + 1;
  }

  private readAttribute(name: number): number {
    const { bytes, length, attributes } = this;
    const nameEnd = attributes.readName(name);
    const equals = this.findAny(NON_SPACES, nameEnd);
    if (equals === length || bytes[equals] !== Byte.equals) {
      attributes.add(name, nameEnd, 0, 0);
      return equals;
    }
    const value = this.findAny(NON_SPACES, equals + 1);
    const quote = value < length ? (bytes[value] as number) : 0;
    const isQuoted = quote === Byte.quote || quote === Byte.apostrophe;
    const end = isQuoted ? this.findByte(quote, value + 1) : this.findAny(ENDS_BARE_VALUE, value);
    attributes.add(name, nameEnd, isQuoted ? value + 1 : value, end);
    return isQuoted ? end + 1 : end;
  }

  private readOnlyText({ name, traits }: Tag, start: number): number {
    const end = name === 'script' && !this.isXhtml ? this.endOfScript(start) : this.endOfText(name, start);
    if (end > start) this.listener.text(start, end, !(traits & Trait.rawText));
    return end;
  }

  private endOfText(name: string, start: number): number {
    const { latin1 } = this.markup;
    END_TAG.lastIndex = name === 'plaintext' ? this.length : start;
    for (let tag = END_TAG.exec(latin1); tag !== null; tag = END_TAG.exec(latin1))
      if (tag[1]?.toLowerCase() === name) return tag.index;
    return this.length;
  }

  /** In `<script><!-- write("<script></script>") --></script>`, the inner end tag does not end the script. */
  private endOfScript(start: number): number {
    const { latin1 } = this.markup;
    let state: 'plain' | 'commented' | 'nested' = 'plain';
    SCRIPT_MARKS.lastIndex = start;
    for (let mark = SCRIPT_MARKS.exec(latin1); mark !== null; mark = SCRIPT_MARKS.exec(latin1)) {
      const [text] = mark;
      if (text === '-->') state = 'plain';
      else if (text === '<!') state = state === 'plain' ? 'commented' : state;
      else if (text[1] !== '/') state = state === 'plain' ? state : 'nested';
      else if (state === 'nested') state = 'commented';
      else return mark.index;
    }
    return this.length;
  }

  /** A comment, a doctype, a CDATA section, or what browsers take for a comment. */
  private readDeclaration(start: number): number {
    const { markup, listener } = this;
    const opening = markup.latin1.slice(start, start + CDATA_START.length);
    if (opening.startsWith('<!--') && !/^<!---?>/.test(opening)) {
      COMMENT_END.lastIndex = start + '<!--'.length;
      return COMMENT_END.test(markup.latin1) ? COMMENT_END.lastIndex : this.length;
    }
    if (opening === CDATA_START && (this.isXhtml || listener.structure.isForeign)) {
      const found = markup.latin1.indexOf(']]>', start);
      const end = found === -1 ? this.length : found;
      listener.text(start + CDATA_START.length, end, false);
      return end + ']]>'.length;
    }
    if (opening.toLowerCase() === '<!doctype') listener.structure.hasDoctype = true;
    return this.findByte(Byte.greater, start) + 1;
  }

  // Each of these stops at the page's end. Their stretches are too short for a call of `indexOf` to pay.

  private findByte(byte: number, from: number): number {
    const { bytes, length } = this;
    let at = from;
    while (at < length && bytes[at] !== byte) at++;
    return at;
  }

  private findAny(set: Uint8Array, from: number): number {
    const { bytes, length } = this;
    let at = from;
    while (at < length && set[bytes[at] as number] === 0) at++;
    return at;
  }
}
