import type { Document } from '../model/document.ts';
import type { PageFacts, PageSign } from '../model/visit.ts';
import { hash32 } from '../tables/fingerprint-set.ts';
import { pathOf } from '../url/url-parts.ts';
import { DEFAULT_TITLE, ERROR, LOCKED, MISSING, NOTICE, PARKED, TEASER } from './page-phrases.ts';
import { withoutOwnUrl } from './text-hashes.ts';

/** Matches a text that has this many characters besides white space, and reads no further. */
const atLeast = (characters: number): RegExp => new RegExp(`^(?:\\s*?\\S){${characters}}`);
const MORE_THAN = { notice: atLeast(1500), error: atLeast(600), stub: atLeast(12) };
/** Request ids, clocks and stop watches. A date, a price or a measure is a page's own. */
export const TOKEN =
  /\d\d:\d\d:\d\d|\d\.\d{3,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\b(?=[a-z]{0,32}\d)[a-z\d]{6,}/gi;

/** What tells a page that stands in for others. `facts` has the hashes of its whole content. */
export function signsOf(
  url: string,
  document: Document,
  body: Buffer,
  { contentHash, linkHash, canonical }: Pick<PageFacts, 'contentHash' | 'linkHash' | 'canonical'>,
): Pick<PageFacts, 'look' | 'sign'> {
  const { title = '', text = '', ownText = text, writtenLinks = '' } = document;
  const isDeadEnd = document.links.every(({ isLoaded }) => isLoaded);
  const plain = document.refresh ? 'refresh' : canonical ? 'repeatable' : isDeadEnd ? 'dead-end' : undefined;
  if (DEFAULT_TITLE.test(title)) return { look: lookOf(contentHash), sign: 'vacant' };
  if (MORE_THAN.notice.test(ownText)) return { look: lookOf(contentHash), sign: plain };

  const [named, said] = [withoutOwnUrl(url, title), withoutOwnUrl(url, ownText).replace(/\s+/g, ' ')];
  const links = writtenLinks.includes('=') ? withoutWayBack(url, writtenLinks) : linkHash;
  const look = lookOf(`${named}\n${said.replace(TOKEN, '')} ${links}`);
  const isShort = !MORE_THAN.error.test(said);
  const whole = `${named}\n${said}\n`.trimStart();
  // A tool may have a password field too, and no form.
  const hasForm = (): boolean => /<form|(log|sign).?in/i.test(body.toString('latin1'));
  if (NOTICE.test(whole)) return { look, sign: 'notice' };
  if (document.hasPasswordField && !MORE_THAN.notice.test(text) && hasForm()) return { look, sign: 'log-in' };
  return { look, sign: (isShort && plain !== 'refresh' && signOfShortPage(whole, pathOf(url) === '/')) || plain };
}

function signOfShortPage(said: string, isHome: boolean): PageSign | undefined {
  if (LOCKED.test(said)) return 'locked';
  if (MISSING.test(said) || /\b(404|410)\b/.test(said)) return 'missing';
  if (ERROR.test(said)) return 'error';
  const isStub = said !== '' && !MORE_THAN.stub.test(said);
  if ((isHome || !isStub) && (TEASER.test(said) || PARKED.test(said))) return 'vacant';
  return isStub ? 'repeatable' : undefined;
}

/** Never 0, which is no look. */
const lookOf = (text: string): number => hash32(text) | 1;

/** A form's links often say where the visitor came from. */
function withoutWayBack(url: string, links: string): string {
  const path = pathOf(url);
  return [path, encodeURIComponent(path)].reduce((text, own) => `${text}\n`.replaceAll(`=${own}\n`, '=\n'), links);
}
