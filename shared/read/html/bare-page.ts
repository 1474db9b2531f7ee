import type { LinkResolver } from '../link-resolver.ts';
import type { PageParser } from './page-parser.ts';

const FEWEST_WORDS = 10;
/** Chinese, Japanese and Thai have no spaces, so their words are told by length. */
const WORD =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]{1,2}|\p{sc=Thai}{1,5}|[\p{L}\p{N}][^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]*/gu;

function countWords(text: string, most: number): number {
  let count = 0;
  for (WORD.lastIndex = 0; count < most && WORD.test(text); ) count++;
  return count;
}

/** Whether a page has hardly a word outside `noscript`, and no link to another page. */
export function isBare(page: PageParser, text: string, resolver: LinkResolver, url: string): boolean {
  const enough = FEWEST_WORDS + countWords(page.noscriptText, Number.POSITIVE_INFINITY);
  if (countWords(text, enough) >= enough) return false;
  return !page.pageLinks.some((written) => {
    const link = resolver.resolve(written, 1, '');
    return link !== null && !link.malformed && link.url !== url;
  });
}
