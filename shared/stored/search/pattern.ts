import { CensusError } from '../../model/census-error.ts';
import { withoutInvisibles } from '../../read/excerpt.ts';
import { fold, foldLetters, unfolder } from '../../read/word-counter.ts';

/** Where a match starts and ends. */
export type Stretch = [start: number, end: number];

export interface Pattern {
  mayRunAway: boolean;
  /** Of a plain text: what it finds, but for letter case and signs that are alike. */
  phrase?: string;
  find(text: string): Stretch[];
  /** The same in the text index's bytes, if they have no odd case. It is far quicker than decoding them. */
  findInBytes?(bytes: Buffer): Stretch[];
}

/** From here on lie the scripts without spaces, where a line's end or a zero-width space may stand within a word. */
const FIRST_UNSPACED = '\u0e00';
const [APOSTROPHES, HYPHENS] = ["'’", '-\u2010\u2011'];

export const hasOddCase = (text: string): boolean => /[ßẞİſ\ufb00-\ufb06]/.test(text);

const escaped = (text: string): string => text.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&');

/** A match of nothing is no place. */
function stretches(pattern: RegExp, text: string): Stretch[] {
  const found: Stretch[] = [];
  // Most texts have no match, and `matchAll` would first copy the pattern.
  if (text.search(pattern) < 0) return found;
  for (const { index, 0: match } of text.matchAll(pattern)) if (match !== '') found.push([index, index + match.length]);
  return found;
}

function sourceOf(sign: string, at: number, signs: string[]): string {
  // The lazy quantifier keeps no stack, so no run of white space is too long for it.
  if (sign === ' ') return at > 0 && at < signs.length - 1 ? '\\s+?' : '\\s';
  const alike = [APOSTROPHES, HYPHENS].find((set) => set.includes(sign));
  const mayWrap = sign >= FIRST_UNSPACED && (signs[at + 1] ?? '') >= FIRST_UNSPACED;
  return (alike ? `[${alike}]` : escaped(sign)) + (mayWrap ? '[\\n\\u200b]?' : '');
}

/** For UTF-8 that is read as Latin-1, in which ASCII is itself. */
function bytePattern(ascii: string): RegExp {
  const spellings = (signs: string): string =>
    `(?:${[...signs].map((sign) => Buffer.from(sign).toString('latin1')).join('|')})`;
  const source = escaped(ascii).replaceAll("'", spellings(APOSTROPHES)).replaceAll('-', spellings(HYPHENS));
  return new RegExp(source, 'gi');
}

/** Finds a text in any letter case, also within a word. */
export function plainPattern(typed: string): Pattern {
  const phrase = fold(withoutInvisibles(typed)).replace(/\s+/g, ' ');
  if (phrase.trim() === '') throw new CensusError('The text to search for is empty.');
  const pattern = new RegExp([...phrase].map(sourceOf).join(''), 'giu');
  const inBytes = /^[ -~]+$/.test(phrase) ? bytePattern(phrase) : undefined;
  return {
    mayRunAway: false,
    phrase,
    find(text) {
      if (!hasOddCase(text)) return stretches(pattern, text);
      const unfold = unfolder(text);
      return stretches(pattern, foldLetters(text)).map((stretch) => unfold(...stretch));
    },
    findInBytes: inBytes && ((bytes) => stretches(inBytes, bytes.toString('latin1'))),
  };
}

function compile(typed: string): RegExp {
  try {
    return new RegExp(typed, 'giu');
  } catch (error) {
    // The flag `u` refuses a needless escape such as `\-`, which other tools take.
    const plainer = typed.replace(/\\(.)/gs, (whole, sign: string) =>
      /[^!-~]|[!"#%&',\-:;<=>@_`~]/.test(sign) ? `\\u{${sign.charCodeAt(0).toString(16)}}` : whole,
    );
    if (plainer !== typed) return compile(plainer);
    throw new CensusError(`The pattern is no regular expression: ${(error as Error).message.split(': ').at(-1)}.`);
  }
}

/** Finds a regular expression in JavaScript's dialect, in any letter case. */
export function regexPattern(typed: string): Pattern {
  if (typed === '') throw new CensusError('The pattern to search for is empty.');
  const pattern = compile(typed.normalize());
  return { mayRunAway: true, find: (text) => stretches(pattern, text) };
}
