import type { Fullness } from '../../model/document.ts';
import type { LinkResolver } from '../link-resolver.ts';
import type { PageNotes } from './page-notes.ts';
import { Region, Sign } from './regions.ts';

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

/** How much a page has to show outside its menus, header and footer. Structure decides, so that it holds in any language. */
export function fullnessOf({ ownText: text, signs, links }: PageNotes, resolver: LinkResolver, url: string): Fullness {
  const words = countWords(text);
  if (words === SHORT_TEXT) return 'full';
  const has = (sign: number): boolean => (signs & sign) !== 0;
  const wanted = has(Sign.main) ? Region.main : 0;
  const ownLinks = links.filter(({ region }) => region !== null && (region & (Region.frame | Region.main)) === wanted);
  const linkText = ownLinks.map((link) => link.visibleText).join(' ');
  if (has(Sign.fallback | Sign.root) || (JAVASCRIPT.test(text) && !JAVASCRIPT.test(linkText))) return 'placeholder';
  // Links may be a menu that is not marked as one.
  if (words - countWords(linkText) >= FEW_WORDS) return 'short';
  if (has(Sign.frame)) return 'links';
  if (has(Sign.vacancy)) return 'placeholder';
  for (const { value } of ownLinks) {
    const link = resolver.resolve(value, 1, '');
    if (link && !link.malformed && link.url !== url) return 'links';
  }
  return TRAILS_OFF.test(text) || (words < 3 && !has(Sign.substance)) ? 'placeholder' : 'slight';
}
