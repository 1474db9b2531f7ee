import type { Fullness } from '../../model/document.ts';
import { Sign } from './regions.ts';

/** A page's content outside its menus, header and footer. */
export interface OwnContent {
  text: string;
  /** A set of `Sign`s. */
  signs: number;
  /** The part of `text` that stands in links. */
  linkText(): string;
  /** One of its links leads to another page. */
  leadsOn(): boolean;
}

const FEW_WORDS = 10;
const SHORT_TEXT = 50;
/** Chinese, Japanese and Thai have no spaces, so their words are told by length. */
const WORD =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]{1,2}|\p{sc=Thai}{1,5}|[\p{L}\p{N}][^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]*/gu;
/** Each match is in a `WORD` of its own. It settles most pages, and `WORD` takes milliseconds to compile. */
const ASCII_WORD = /\s[a-z\d]/gi;
/** The name is the same in every language. */
const JAVASCRIPT = /java\s?script/i;
const TRAILS_OFF = /(?:\.\.\.|…)\s*$/;

function countUpToShort(pattern: RegExp, text: string): number {
  let count = 0;
  for (pattern.lastIndex = 0; count < SHORT_TEXT && pattern.test(text); ) count++;
  return count;
}

const countWords = (text: string): number =>
  countUpToShort(ASCII_WORD, text) === SHORT_TEXT ? SHORT_TEXT : countUpToShort(WORD, text);

/** How much a page has to show. Structure decides, so that it holds in any language. */
export function fullnessOf({ text, signs, linkText, leadsOn }: OwnContent): Fullness {
  const words = countWords(text);
  if (words === SHORT_TEXT) return 'full';
  const has = (sign: number): boolean => (signs & sign) !== 0;
  if (has(Sign.fallback | Sign.root) || (JAVASCRIPT.test(text) && !JAVASCRIPT.test(linkText()))) return 'placeholder';
  // Links may be a menu that is not marked as one.
  if (words - countWords(linkText()) >= FEW_WORDS) return 'short';
  if (has(Sign.frame)) return 'links';
  if (has(Sign.vacancy)) return 'placeholder';
  if (leadsOn()) return 'links';
  return TRAILS_OFF.test(text) || (words < 3 && !has(Sign.substance)) ? 'placeholder' : 'slight';
}
