import { LRUCache } from 'lru-cache';
import type { Finding } from '../../model/finding.ts';
import type { AcceptEntry } from '../../settings/option-values.ts';
import { type OwnerOf, ownerFinder } from '../../settings/owners.ts';
import type { CrawlSpec } from '../../settings/spec.ts';
import { Subject } from '../../settings/subject.ts';
import type { Corrections } from '../../url/scope.ts';

/** A faulty URL, then each URL that it redirects to. `type` is that of its problem, or else its outcome. */
export type Chain = Pick<Finding, 'url' | 'status' | 'type'>[];

type Matcher = (text: string) => boolean;
type OpenEntry = AcceptEntry & { position: number; matchesUrl: Matcher; matchesPage: Matcher | null };

/** As much of an address as an entry can hold. An exact entry knows a longer one by that. */
export const entryText = (text: string): string => text.slice(0, 1000);

const nameOf = ({ url, page, owner, status }: AcceptEntry): string =>
  `${url}${page ? ` on ${page}` : ''}${owner ? ` for ${owner}` : ''}${status ? ` with status ${status}` : ''}`;

/** The `accept` setting, as it stands on the day when the crawl started. */
export class AcceptList {
  private readonly expired: AcceptEntry[];
  private readonly entries: OpenEntry[];
  private readonly ownerOf: OwnerOf;
  /** One dead link may stand on every page. */
  private readonly byUrl = new LRUCache<string, OpenEntry[]>({
    max: 10_000,
    memoMethod: (url) => this.entries.filter(({ matchesUrl }) => matchesUrl(url)),
  });

  constructor(spec: CrawlSpec, corrections: Corrections) {
    const subject = new Subject(spec);
    this.ownerOf = ownerFinder(spec, corrections);
    const today = spec.startedAt.slice(0, 10);
    const isExpired = ({ until = today }: AcceptEntry): boolean => until < today;
    const matcherOf = (given: string, { exact }: AcceptEntry): Matcher =>
      exact ? (text) => entryText(text) === given : subject.textMatcher(given, corrections);
    this.expired = spec.settings.accept.filter(isExpired);
    this.entries = spec.settings.accept
      .filter((entry) => !isExpired(entry))
      .map((entry, position) => ({
        ...entry,
        position,
        matchesUrl: matcherOf(entry.url, entry),
        matchesPage: entry.page === undefined ? null : matcherOf(entry.page, entry),
      }));
  }

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  /** Whether any entry is about this URL. */
  names(url: string): boolean {
    return !this.isEmpty && this.byUrl.memo(url).length > 0;
  }

  /** The entries that accept a fault at a place. Without a place: those that accept it anywhere. */
  matching(chain: Chain, place?: Parameters<OwnerOf>[0] & Partial<Pick<Finding, 'type'>>): OpenEntry[] {
    if (this.isEmpty) return [];
    const places = [place?.page, place?.file].filter((name) => name !== undefined);
    const isDead = (place?.type ?? chain[0]?.type) === 'dead';
    return chain
      .flatMap(({ url }, hop) => this.byUrl.memo(url).filter(({ exact }) => !exact || hop === 0))
      .filter(({ unlessDead }) => !(unlessDead && isDead))
      .filter(({ status }) => !status || chain.some((hop) => hop.status === status))
      .filter(({ owner }) => owner === undefined || (place !== undefined && this.ownerOf(place) === owner))
      .filter(({ matchesPage }) => !matchesPage || places.some(matchesPage));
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
}
