import type { Refresh } from '../../model/document.ts';
import type { Link } from '../../model/link.ts';
import { keptFragment, keptUrl } from '../../model/link-list.ts';
import { LinkResolver } from '../link-resolver.ts';

/** The delay, a separator and an optional `url=` (HTML, "shared declarative refresh steps"). */
const BEFORE_URL = /^\s*[\d.]+(?=[\s;,]|$)\s*(?:[;,]\s*)?(?:url\s*=\s*)?/i;
/** A browser drops the delay's fraction. */
const NO_DELAY = /^\s*0*(?:\.|[\s;,])/;

/** A browser obeys only a page's first valid instruction. */
export const isValidRefresh = (content: string): boolean => BEFORE_URL.test(content);

/** The link in an HTTP `Refresh` header. */
export function refreshLink(headerValue: string, pageUrl: string): Link | null {
  const written = refreshUrl(headerValue);
  return written === null ? null : new LinkResolver(pageUrl).resolve(written, 1, '');
}

/** The URL as written in a refresh instruction; null if that is invalid or only reloads the page. */
export function refreshUrl(content: string): string | null {
  const before = BEFORE_URL.exec(content);
  if (before === null) return null;
  const rest = content.slice(before[0].length);
  const quote = rest[0];
  return (quote === '"' || quote === "'" ? rest.slice(1).split(quote, 1)[0] : rest) || null;
}

/** Where an instruction sends a browser at once, if it does. */
export function instantRefresh(content: string, resolver: LinkResolver, isInNoscript: boolean): Refresh | undefined {
  const written = NO_DELAY.test(content) ? refreshUrl(content) : null;
  const link = written === null ? null : resolver.resolve(written, 1, '');
  if (!link || link.malformed) return undefined;
  const fragment = written?.includes('#') ? keptFragment(link.fragment) : undefined;
  return { url: keptUrl(link.url), fragment, isInNoscript };
}
