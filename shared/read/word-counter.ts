import { withoutInvisibles } from './excerpt.ts';
import { inPieces } from './in-pieces.ts';

const UNSPACED_SCRIPTS =
  'Han Hiragana Katakana Bopomofo Yi Thai Lao Khmer Myanmar Tibetan Tai_Le New_Tai_Lue Tai_Tham Tai_Viet Javanese Balinese';
/** Length and repeat marks that Unicode assigns to no one script, because the kana share them. */
const KANA_SIGNS = '\\u3006\\u3031-\\u3035\\u3099\\u309a\\u30fc\\uff70\\uff9e\\uff9f';
export const UNSPACED = `[${UNSPACED_SCRIPTS.replace(/(\w+) ?/g, '\\p{Script=$1}')}${KANA_SIGNS}]`;
const MARK = `(?!${UNSPACED}|\\p{Variation_Selector})\\p{M}`;
const LETTER = `(?:(?!${UNSPACED})\\p{L}|${MARK})`;

/** Text of these and of Latin letters is already in normal form: Cyrillic, punctuation, arrows, boxes, most of CJK. */
const STABLE = '\\u0400-\\u0482\\u2002-\\u20cf\\u2190-\\u22ff\\u2500-\\u27ff\\u3000-\\u3029\\u4e00-\\u9fff';
const MAY_DECOMPOSE = new RegExp(`[^\\0-\\u02ff${STABLE}]`);
/** Letters that a case-insensitive pattern does not match, because their other case is two characters. */
const LONG_FOLDS = /[ßẞİ\ufb00-\ufb06]/g;
/** Either of the two above, so that most pages are scanned once. */
const MAY_CHANGE = new RegExp(`[^\\0-\\u00de\\u00e0-\\u012f\\u0131-\\u02ff${STABLE}]`);

const HUGE_TEXT = 1_000_000;
/** How much a snippet shows on each side of its word. */
const SNIPPET_SIDE = 60;

interface Word {
  pattern: RegExp;
  needsStart: boolean;
  needsEnd: boolean;
}

/** Counts words and phrases, in any letter case, where no letter touches them. */
export class WordCounter {
  private readonly words: (Word | null)[];
  private readonly typed: string[];

  constructor(words: string[]) {
    this.typed = [...words];
    this.words = words.map(compile);
  }

  /** Whether it was made for just these words. */
  counts(words: string[]): boolean {
    return words.length === this.typed.length && words.every((word, index) => word === this.typed[index]);
  }

  /** One total for each word, in the order given. The matches of one word never overlap. */
  count(text: string): number[] {
    if (this.words.length === 0) return [];
    // A pattern's stack may grow with a run of white space.
    const folded = fold(text.length > HUGE_TEXT ? text.replace(/\s{1000}/g, ' ') : text);
    return this.words.map((word) => (word === null ? 0 : occurrences(word, folded)));
  }

  /** The text around the first occurrence of the word at `index`, on one line. Empty if there is none. */
  snippet(text: string, index: number): string {
    const word = this.words[index];
    const line = asLine(text);
    const start = word ? nextOccurrence(word, foldLetters(line), 0) : -1;
    return word && start >= 0 ? around(line, ...unfolder(line)(start, word.pattern.lastIndex)) : '';
  }
}

/** In normal form, with one space for each run of white space. */
export function asLine(text: string): string {
  const line = inPieces(text, (piece) => piece.replace(/\s{2,}|[^\S ]/g, ' ')).trim();
  return MAY_DECOMPOSE.test(line) ? compose(line) : line;
}

/** Says where stretches of the folded text are in the text itself. They must be asked for in order. */
export function unfolder(text: string): (start: number, end: number) => [start: number, end: number] {
  const folds = text.matchAll(LONG_FOLDS);
  let [next, growth] = [folds.next().value, 0];
  const unfold = (index: number): number => {
    for (; next && next.index + growth + foldLetter(next[0]).length <= index; next = folds.next().value)
      growth += foldLetter(next[0]).length - 1;
    return Math.min(index - growth, next?.index ?? text.length);
  };
  return (start, end) => [unfold(start), unfold(end - 1) + 1];
}

/** It is cut at a space where one is near, and never within a surrogate pair. */
export function around(line: string, start: number, end: number): string {
  const before = line.slice(Math.max(0, start - SNIPPET_SIDE), start);
  const after = line.slice(end, end + SNIPPET_SIDE);
  const head = before.length < start ? before.replace(/^(?:\S{0,20} |[\udc00-\udfff]?)/, '…') : before;
  const tail = end + after.length < line.length ? after.replace(/(?: \S{0,20}|[\ud800-\udbff]?)$/, '…') : after;
  return (head + line.slice(start, end) + tail).replace(/ {2,}/g, ' ');
}

function compile(typed: string): Word | null {
  const phrase = fold(withoutInvisibles(typed)).trim();
  if (phrase === '') return null;
  const source = phrase
    .replace(/[$()*+./?[\\\]^{|}]/g, '\\$&')
    .replace(/\s+/g, '\\s+?')
    .replace(/['’]/g, "['’]");
  const isAscii = /^[ -~]*$/.test(phrase);
  return {
    pattern: new RegExp(source, 'giu'),
    needsStart: isAscii || !matchesAt(scriptPatterns().unspacedAfter, phrase, 0),
    needsEnd: isAscii || !matchesAt(scriptPatterns().unspacedBefore, phrase, phrase.length),
  };
}

/** Makes the letters alike that a case-insensitive pattern would not. */
export function fold(text: string): string {
  if (!MAY_CHANGE.test(text)) return text;
  return foldLetters(MAY_DECOMPOSE.test(text) ? compose(text) : text);
}

export function foldLetters(composed: string): string {
  return inPieces(composed, (piece) => piece.replace(LONG_FOLDS, foldLetter));
}

function foldLetter(letter: string): string {
  return letter === 'İ' ? 'i' : letter.toLowerCase().toUpperCase();
}

function compose(text: string): string {
  // Normalising sorts each run of marks in quadratic time, so long runs are broken up (UAX 15, section 13).
  const safe = /[^\0-\u02ff]{30}/.test(text) ? text.replace(/\p{M}{30}/gu, '$&\u034f') : text;
  // The last is what lower-casing İ leaves behind.
  return safe.normalize('NFC').replace(/\u0307(?<=i\u0307)/g, '');
}

function occurrences(word: Word, text: string): number {
  let total = 0;
  for (let from = 0; nextOccurrence(word, text, from) >= 0; from = word.pattern.lastIndex) total++;
  return total;
}

/** Where it starts, or -1. It ends at the pattern's `lastIndex`. */
function nextOccurrence({ pattern, needsStart, needsEnd }: Word, text: string, from: number): number {
  pattern.lastIndex = from;
  for (let match = pattern.exec(text); match !== null; match = pattern.exec(text)) {
    const start = match.index;
    if (!(needsStart && isLetterBefore(text, start)) && !continuesAt(text, pattern.lastIndex, needsEnd)) return start;
    pattern.lastIndex = start + ((text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1);
  }
  return -1;
}

function isLetterBefore(text: string, index: number): boolean {
  if (index === 0) return false;
  const code = text.charCodeAt(index - 1);
  return isAsciiOrSign(code) ? isAsciiLetter(code) : matchesAt(scriptPatterns().letterBefore, text, index);
}

/** A combining mark changes the word's last letter, even in a script that needs no boundary. */
function continuesAt(text: string, index: number, needsEnd: boolean): boolean {
  if (index === text.length) return false;
  const code = text.charCodeAt(index);
  if (isAsciiOrSign(code)) return needsEnd && isAsciiLetter(code);
  return matchesAt(needsEnd ? scriptPatterns().letterAfter : scriptPatterns().markAfter, text, index);
}

/** Typographic spaces, quotes and dashes touch words on most sites, and need no Unicode class. */
function isAsciiOrSign(code: number): boolean {
  return code < 0xaa || (code >= 0x2000 && code <= 0x206f);
}

function isAsciiLetter(code: number): boolean {
  return (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
}

function matchesAt(pattern: RegExp, text: string, index: number): boolean {
  pattern.lastIndex = index;
  return pattern.test(text);
}

type ScriptPatterns = Record<'letterBefore' | 'letterAfter' | 'markAfter' | 'unspacedBefore' | 'unspacedAfter', RegExp>;
let compiledPatterns: ScriptPatterns | undefined;

/** Built on first use: Unicode classes take milliseconds to compile, and most crawls never need them. */
function scriptPatterns(): ScriptPatterns {
  compiledPatterns ??= {
    letterBefore: new RegExp(`(?<=${LETTER})`, 'uy'),
    letterAfter: new RegExp(LETTER, 'uy'),
    markAfter: new RegExp(MARK, 'uy'),
    unspacedBefore: new RegExp(`(?<=${UNSPACED})`, 'uy'),
    unspacedAfter: new RegExp(UNSPACED, 'uy'),
  };
  return compiledPatterns;
}
