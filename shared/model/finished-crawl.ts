import type { FinishedArchive } from './archive.ts';
import type { Entry } from './entry.ts';
import type { Gap } from './gaps.ts';
import type { Kind } from './kind.ts';
import type { Reason } from './reason.ts';
import type { Outcome } from './verdict.ts';

/** A finished crawl's URLs, by number. Where there is no URL to give, it is `NO_URL`. */
export interface CrawledUrls {
  size: number;
  find(url: string): number;
  /** Also takes the id of a sitemap or list, as an entry or `parent` gives it. */
  url(number: number): string;
  isSite(number: number): boolean;
  isStart(number: number): boolean;
  isRendered(number: number): boolean;
  hasEntry(number: number): boolean;
  kind(number: number): Kind | null;
  status(number: number): number | null;
  /** The fewest clicks that Plan saw. */
  depth(number: number): number;
  /** The URL or sitemap that led to it first. */
  parent(number: number): number;
  redirectsTo(number: number): number;
  /** Where its redirects end, which may be itself. */
  end(number: number): number;
  /** The URL, then each that it redirects to. */
  hops(number: number): number[];
  /** Its verdict, given where its redirects end and what the controls have shown. */
  outcome(number: number): Outcome;
  reason(number: number): Reason | null;
  /** By its own answer alone; `null` if a limit left it waiting. */
  ownOutcome(number: number): Outcome | null;
  showsAnotherPage(number: number): boolean;
  /** Of the fragments that links ask of another site's URL: those that its page is known to lack. */
  lostAnchors(number: number): string[];
}

/** All that Plan hands over to Report. */
export interface FinishedCrawl {
  urls: CrawledUrls;
  hosts: string[];
  /** The visits lie in so many steps, which are read one at a time. */
  steps: number;
  entries(step: number, readsOn: boolean): Promise<Entry[]>;
  /** What an entry, or a `parent`, stands for. */
  sourceOf(taskId: number): 'url' | 'sitemap' | 'list' | null;
  /** It answers as the site does for a URL that cannot exist. */
  isSoft404(entry: Entry): boolean;
  /** It answers with a page that others show too, and that does not say why. */
  mayHideItsPage(number: number, isSoft404: boolean): boolean;
  /** The URL of the file in a folder that a dead URL meant. No link need lead to that. */
  fixInFolder(number: number): string | undefined;
  /** What was left unseen without any URL's verdict showing it. */
  gaps: Gap[];
  notes: string[];
  stop: 'cancelled' | 'error' | 'max-time' | null;
  /** What the start URLs and the controls say against an audit. */
  whyInconclusive: string | null;
  hasGoneDown: boolean;
  blankStartPages: number;
  /** Some links found no room in the table, so a URL that is not in it may be linked all the same. */
  hasUnlisted: boolean;
  hasUnreadSitemap: boolean;
  excludedSitemaps: string[];
  corrections: ReadonlyMap<string, string[]>;
  archive?: FinishedArchive;
}
