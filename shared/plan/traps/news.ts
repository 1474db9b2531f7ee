import type { Visit, Wording } from '../../model/visit.ts';
import { RecentSet } from '../../tables/recent-set.ts';
import { hostOf, pathOf, queryOf } from '../../url/url-parts.ts';
import {
  fileKindOf,
  isDateLike,
  looksLikeExport,
  maskDigits,
  maskTokens,
  termsOf,
  withoutSessionId,
} from '../../url/url-shapes.ts';
import type { FamilyKind } from './families.ts';

/** A filter's echo and its list of products can each make a new sentence of old words. */
const NEW_SENTENCES = 3;
/** A counter makes one new figure on every page, so one is news only where few combinations are possible. */
const SHORT_URL = { parameters: 3, terms: 10 };
const MOST_REPEATED_SEGMENTS = 4;

/** Deeper than this, a path that repeats its names is more likely a loop than a tree. */
export function isShallow(url: string): boolean {
  const segments = pathOf(url).split('/').filter(Boolean);
  return segments.length - new Set(segments).size <= MOST_REPEATED_SEGMENTS;
}

function figuresNeeded(url: string, kind: FamilyKind | null): number {
  if (kind === 'future' || kind === 'loop') return Number.POSITIVE_INFINITY;
  const parameters = queryOf(url).split('&').length;
  const isShort = parameters <= SHORT_URL.parameters && termsOf(url).length <= SHORT_URL.terms;
  return isShort && kind !== 'dated' && kind !== 'tree' ? 1 : 2;
}

/** Remembers what watched pages have brought, and tells what is new. */
export class News {
  private readonly wording = new RecentSet();
  private readonly files = new RecentSet();

  inPage(url: string, wording: Wording, kind: FamilyKind | null): boolean {
    const countNew = (hashes: number[]): number => hashes.filter((hash) => this.wording.isNew('', hash)).length;
    const [words, sentences, figures] = [
      countNew(wording.words),
      countNew(wording.sentences),
      countNew(wording.figures),
    ];
    const saysMore = words > 0 || sentences >= NEW_SENTENCES;
    if (kind !== 'token' && kind !== 'cursor') return saysMore || figures >= figuresNeeded(url, kind);
    // Under a token that may be an id, any other text is another page.
    const { masked, isNamedSession } = maskTokens(url);
    return this.wording.isNew(masked, isNamedSession ? 0 : wording.whole) || saysMore;
  }

  /** For a file that a watched page links to, whether it answered or is dead. */
  inFile({ url, kind, bytes, outcome }: Visit): boolean {
    const named = fileKindOf(url);
    if ((kind ?? named) !== 'image' && (looksLikeExport(url) || (kind === 'text' && named !== 'text'))) return false;
    const { masked } = maskTokens(withoutSessionId(url));
    // XML may be a feed, and empty feeds are all of one size.
    if (kind === 'data' && !masked.includes('.json')) return this.files.isNew(maskDigits(masked), bytes ?? 0);
    // A relative link names the same file at every level of a loop.
    const isByName = outcome !== 'ok' || kind === 'css' || kind === 'script' || !isShallow(url);
    return this.files.isNew(isByName ? masked.slice(masked.lastIndexOf('/')) : masked, bytes ?? 0);
  }

  /** For another site's URL, which may never be requested. "Share this" and "add to my calendar" are nothing new. */
  inOtherSite(url: string, pageUrl: string): boolean {
    const isAboutPage = queryOf(url).includes(hostOf(pageUrl).split(':')[0] as string);
    if (isAboutPage || (fileKindOf(url) === null && url.includes('?') && isDateLike(url))) return false;
    return (fileKindOf(url) === 'image' || !looksLikeExport(url)) && this.files.isNew(maskTokens(url).masked);
  }
}
