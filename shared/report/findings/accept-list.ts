import { LRUCache } from 'lru-cache';
import type { Fault, Place } from '../../model/finding.ts';
import type { AcceptEntry } from '../../settings/options.ts';
import type { CrawlSpec } from '../../settings/spec.ts';
import { Subject } from '../../settings/subject.ts';
import { compileGlob } from '../../url/glob.ts';
import type { Corrections } from '../../url/scope.ts';

/** A faulty URL, then each URL that it redirects to. */
export type Chain = Pick<Fault, 'url' | 'status'>[];

type Matcher = (text: string) => boolean;

/** A malformed link is no URL, and has no path, so a pattern is also tried on the text as it is. */
function matcherOf(pattern: string, spec: CrawlSpec, corrections: Corrections): Matcher {
  const [asUrl, asText] = [new Subject(spec).matcher(pattern), compileGlob(pattern)];
  return (text) =>
    (asText(text) || (/^https?:\/\//.test(text) && asUrl(text))) !==
    (corrections.get(text)?.includes(pattern) ?? false);
}

const nameOf = ({ url, page, status }: AcceptEntry): string =>
  `${url}${page ? ` on ${page}` : ''}${status ? ` with status ${status}` : ''}`;

/** The `accept` setting, as it stands on the day when the crawl started. */
export class AcceptList {
  private readonly expired: AcceptEntry[];
  private readonly entries: (AcceptEntry & { matchesUrl: Matcher; matchesPage: Matcher | null })[];
  /** One dead link may stand on every page. */
  private readonly byUrl = new LRUCache<string, number[]>({ max: 10_000 });

  constructor(spec: CrawlSpec, corrections: Corrections) {
    const today = spec.startedAt.slice(0, 10);
    const isExpired = ({ until = today }: AcceptEntry): boolean => until < today;
    this.expired = spec.settings.accept.filter(isExpired);
    this.entries = spec.settings.accept
      .filter((entry) => !isExpired(entry))
      .map((entry) => ({
        ...entry,
        matchesUrl: matcherOf(entry.url, spec, corrections),
        matchesPage: entry.page === undefined ? null : matcherOf(entry.page, spec, corrections),
      }));
  }

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  /** The positions of the entries that accept a fault at a place. Without a place: those that accept it anywhere. */
  matching(chain: Chain, place?: Pick<Place, 'page' | 'file'>): number[] {
    if (this.isEmpty) return [];
    const places = [place?.page, place?.file].filter((name) => name !== undefined);
    return chain
      .flatMap(({ url }) => this.matchingUrl(url))
      .filter((position) => {
        const { status, matchesPage } = this.entries[position] ?? {};
        return (!status || chain.some((hop) => hop.status === status)) && (!matchesPage || places.some(matchesPage));
      });
  }

  /** The user's own note. */
  reasonOf(position: number): string | undefined {
    return this.entries[position]?.reason;
  }

  /** `used` has the positions of the entries that accepted something. */
  notes(used: Set<number>): string[] {
    const why = ({ reason }: AcceptEntry): string => (reason ? ` (${reason})` : '');
    return [
      ...this.expired.map((entry) => `The accept entry ${nameOf(entry)} expired after ${entry.until}${why(entry)}.`),
      ...this.entries
        .filter((_, position) => !used.has(position))
        .map((entry) => `The accept entry ${nameOf(entry)} matched nothing${why(entry)}.`),
    ];
  }

  private matchingUrl(url: string): number[] {
    const positions =
      this.byUrl.get(url) ?? this.entries.flatMap(({ matchesUrl }, position) => (matchesUrl(url) ? position : []));
    this.byUrl.set(url, positions);
    return positions;
  }
}
