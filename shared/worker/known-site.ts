import { type Site, UNKNOWN_SITE } from '../model/batch.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { Subject } from '../settings/subject.ts';
import { BloomFilter } from '../tables/bloom-filter.ts';
import { type Corrections, Scope } from '../url/scope.ts';
import type { Hop } from './url-visitor.ts';

/** What a worker has learnt of the site from Plan's batches, and where that lets it go. It takes URLs by their written names. */
export class KnownSite {
  readonly unsafeLinks = new BloomFilter();
  readonly subject: Subject;
  site: Site = UNKNOWN_SITE;
  scope: Scope;

  constructor(
    private readonly spec: CrawlSpec,
    private readonly corrections: Corrections,
  ) {
    this.subject = new Subject(spec);
    this.scope = new Scope(spec, [], corrections);
  }

  learn(site: Site): void {
    if (site.unsafeLinks) this.unsafeLinks.addAll(site.unsafeLinks);
    if (site.hosts.length <= this.site.hosts.length) return;
    this.site = site;
    this.scope = new Scope(this.spec, site.hosts, this.corrections);
  }

  /** Those that a server has answered for, and not a folder. */
  liveOrigins(): string[] {
    return this.site.origins.filter((origin) => !this.subject.hasFolderOn(origin));
  }

  /** Whether a task follows a redirect to this URL itself. */
  follows(url: string, role: Hop['role'], hasCookies: boolean): boolean {
    if (role === 'start') return this.scope.startRefusal(url) === null;
    if (role === 'link') return hasCookies && this.scope.refusal(url) === null;
    if (role === 'file') return hasCookies && this.scope.startRefusal(url) === null && !this.scope.isUnsafe(url);
    const isAllowedHost = this.scope.isSite(url) || (role === 'sitemap' && this.spec.settings.external);
    return isAllowedHost && this.scope.startRefusal(url) === null && !this.scope.isUnsafe(url);
  }
}
