import { unescape as percentDecode } from 'node:querystring';
import { LONGEST_URL } from '../model/link.ts';
import type { Reason } from '../model/reason.ts';
import { compileGlob } from './glob.ts';
import { isPlaceholder, isSameSite, type Mount, mountOf, placeholderOrigin, targetWithin } from './mount.ts';
import { isAdminScreen, looksLikeAction, namesPlainFile } from './unsafe-action.ts';
import { hostOf, queryOf, targetOf, withoutWww } from './url-parts.ts';

/** The part of a crawl's spec that decides its scope. */
interface ScopeSpec {
  loggedIn: boolean;
  mounts?: Mount[];
  settings: Record<'urls' | 'include' | 'exclude' | 'dropParams', string[]> & { external: boolean };
}

/** What a link says beside its URL. */
export interface LinkMarks {
  text: string;
  nofollow: boolean;
}

/**
 * By a URL's written name: the patterns, and `ACTION`, that say otherwise of the URL with its secrets in it. A worker
 * works these out, so Plan and Report need no secret, and a step can be repeated after one was renewed.
 */
export type Corrections = Pick<ReadonlyMap<string, string[]>, 'get'>;
export const ACTION = '';

function urlMatcher(patterns: string[]): (url: string) => boolean {
  const globs = patterns.map((pattern) => ({ matches: compileGlob(pattern), isPath: pattern.startsWith('/') }));
  return (url) =>
    globs.some(({ matches, isPath }) => {
      const text = isPath ? targetOf(url) : url;
      return matches(text) || (text.includes('%') && matches(percentDecode(text)));
    });
}

/** A pattern that takes in a folder's whole address is about the live site there. */
function coversAddress(pattern: string, { url }: Mount): boolean {
  const matches = compileGlob(pattern);
  return (
    !pattern.startsWith('/') &&
    (pattern.includes('*') ? matches(url) && matches(`${url}x`) : [url, url.slice(0, -1)].includes(pattern))
  );
}

/** Matches a folder's URL also by its path within the folder, as it would be without an address. */
export function folderMatcher(
  patterns: string[],
  mounts: Mount[] = [],
  sparesFolder = false,
  corrections?: Corrections,
): (url: string) => boolean {
  const elsewhere = urlMatcher(patterns);
  const folders = mounts.map((mount, position) => ({
    url: mount.url,
    origin: placeholderOrigin(position),
    matches: urlMatcher(patterns.filter((pattern) => !(sparesFolder && coversAddress(pattern, mount)))),
  }));
  return (url) => {
    const wrong = patterns.length > 0 && corrections?.get(url);
    if (wrong) return patterns.some((one) => folderMatcher([one], mounts, sparesFolder)(url) !== wrong.includes(one));
    const folder = patterns.length > 0 ? mountOf(folders, url) : undefined;
    if (!folder) return elsewhere(url);
    return folder.matches(url) || folder.matches(folder.origin + targetWithin(folder.url, url));
  };
}

/** Which URLs are the site's, and which the settings leave out. */
export class Scope {
  private readonly hosts: Set<string>;
  private readonly loggedInHosts: Set<string>;
  /** Of these hosts, only what the folders answer for is the site's. */
  private readonly folderHosts: Set<string>;
  private readonly isIncluded: (url: string) => boolean;
  private readonly isExcluded: (url: string) => boolean;
  private readonly dropped: ((name: string) => boolean)[];

  constructor(
    private readonly spec: ScopeSpec,
    hosts: string[],
    private readonly corrections?: Corrections,
  ) {
    const { urls, include, exclude, dropParams } = spec.settings;
    this.hosts = new Set(hosts.flatMap((host) => [host, withoutWww(host), `www.${withoutWww(host)}`]));
    this.loggedInHosts = new Set(spec.loggedIn ? [...urls.map(hostOf), ...hosts].map(withoutWww) : []);
    const isLive = (mount: Mount): boolean =>
      urls.some((url) => isSameSite(url, mount.url) && !mountOf(spec.mounts, url));
    this.folderHosts = new Set(spec.mounts?.flatMap((mount) => (isLive(mount) ? [] : withoutWww(hostOf(mount.url)))));
    for (const host of this.folderHosts) this.loggedInHosts.delete(host);
    this.isIncluded = include.length > 0 ? folderMatcher(include, spec.mounts, false, corrections) : () => true;
    this.isExcluded = folderMatcher(exclude, spec.mounts, true, corrections);
    this.dropped = dropParams.map(compileGlob);
  }

  /** A host's `www.` twin is part of the site. */
  isSite(url: string): boolean {
    const host = hostOf(url);
    return this.folderHosts.has(withoutWww(host)) ? mountOf(this.spec.mounts, url) !== undefined : this.hosts.has(host);
  }

  /** Why a start URL, or a redirect from one, is not to be requested. */
  startRefusal(url: string): Reason | null {
    if (url.length > LONGEST_URL) return 'url-too-long';
    return this.isExcluded(url) ? 'excluded' : null;
  }

  /** Why any other URL is not to be requested. */
  refusal(url: string, link?: LinkMarks): Reason | null {
    const isSite = this.isSite(url);
    if (!isSite && (!this.spec.settings.external || isPlaceholder(url))) return 'external';
    if (isSite && !this.isIncluded(url)) return 'excluded';
    return this.startRefusal(url) ?? (this.isUnsafe(url, link) ? 'unsafe-action' : null);
  }

  isUnsafe(url: string, link?: LinkMarks): boolean {
    if (!this.spec.loggedIn || !this.loggedInHosts.has(withoutWww(hostOf(url)))) return false;
    if (link?.nofollow && !namesPlainFile(url)) return true;
    if (isAdminScreen(url) && !this.spec.settings.urls.some(isAdminScreen)) return true;
    return this.corrections?.get(url)?.includes(ACTION)
      ? !looksLikeAction(url, '')
      : looksLikeAction(url, link?.text ?? '');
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
