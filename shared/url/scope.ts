import { unescape as percentDecode } from 'node:querystring';
import { LONGEST_URL } from '../model/link.ts';
import type { Reason } from '../model/reason.ts';
import { compileGlob } from './glob.ts';
import { looksLikeAction } from './unsafe-action.ts';
import { hostOf, queryOf, targetOf, withoutWww } from './url-parts.ts';

/** The part of a crawl's spec that decides its scope. */
interface ScopeSpec {
  loggedIn: boolean;
  settings: Record<'urls' | 'include' | 'exclude' | 'dropParams', string[]> & { external: boolean };
}

/** What a link says beside its URL. */
export interface LinkMarks {
  text: string;
  nofollow: boolean;
}

function urlMatcher(patterns: string[]): (url: string) => boolean {
  const globs = patterns.map((pattern) => ({ matches: compileGlob(pattern), isPath: pattern.startsWith('/') }));
  return (url) =>
    globs.some(({ matches, isPath }) => {
      const text = isPath ? targetOf(url) : url;
      return matches(text) || (text.includes('%') && matches(percentDecode(text)));
    });
}

/** Which URLs are the site's, and which the settings leave out. */
export class Scope {
  private readonly hosts: Set<string>;
  private readonly loggedInHosts: Set<string>;
  private readonly isIncluded: (url: string) => boolean;
  private readonly isExcluded: (url: string) => boolean;
  private readonly dropped: ((name: string) => boolean)[];

  constructor(
    private readonly spec: ScopeSpec,
    hosts: string[],
  ) {
    const { urls, include, exclude, dropParams } = spec.settings;
    this.hosts = new Set(hosts.flatMap((host) => [host, withoutWww(host), `www.${withoutWww(host)}`]));
    this.loggedInHosts = new Set(spec.loggedIn ? [...urls.map(hostOf), ...hosts].map(withoutWww) : []);
    this.isIncluded = include.length > 0 ? urlMatcher(include) : () => true;
    this.isExcluded = urlMatcher(exclude);
    this.dropped = dropParams.map(compileGlob);
  }

  /** A host's `www.` twin is part of the site. */
  isSite(url: string): boolean {
    return this.hosts.has(hostOf(url));
  }

  /** Why a start URL, or a redirect from one, is not to be requested. */
  startRefusal(url: string): Reason | null {
    if (url.length > LONGEST_URL) return 'url-too-long';
    return this.isExcluded(url) ? 'excluded' : null;
  }

  /** Why any other URL is not to be requested. */
  refusal(url: string, link?: LinkMarks): Reason | null {
    const isSite = this.isSite(url);
    if (!isSite && !this.spec.settings.external) return 'external';
    if (isSite && !this.isIncluded(url)) return 'excluded';
    return this.startRefusal(url) ?? (this.isUnsafe(url, link) ? 'unsafe-action' : null);
  }

  isUnsafe(url: string, link?: LinkMarks): boolean {
    if (!this.spec.loggedIn || !this.loggedInHosts.has(withoutWww(hostOf(url)))) return false;
    return link?.nofollow === true || looksLikeAction(url, link?.text ?? '');
  }

  /** Takes the unwanted parameters out of one of the site's URLs, and leaves the rest of it byte for byte. */
  dropParams(url: string): string {
    const query = this.dropped.length > 0 ? queryOf(url) : '';
    if (query === '' || !this.isSite(url)) return url;
    const kept = query
      .slice(1)
      .split('&')
      .filter((pair) => !this.dropped.some((matches) => matches(percentDecode(pair.split('=', 1)[0] ?? ''))));
    return url.slice(0, -query.length) + (kept.length > 0 ? `?${kept.join('&')}` : '');
  }
}
