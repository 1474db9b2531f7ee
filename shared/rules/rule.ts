import type { Document } from '../model/document.ts';
import type { DocumentProperties } from '../model/document-properties.ts';
import type { Fault, Place } from '../model/finding.ts';
import type { CrawledUrls } from '../model/finished-crawl.ts';
import type { RowEnd } from '../model/url-list.ts';
import type { Outcome } from '../model/verdict.ts';
import type { Visit } from '../model/visit.ts';

/** A finished crawl, with all its visits joined. URLs are given by number. */
export interface JoinedCrawl extends CrawledUrls {
  startUrl: string;
  startedAt: string;
  /** Private addresses may be requested. */
  mayReachIntranet: boolean;
  isMarkdown(number: number): boolean;
  /** A page, file or sitemap names it. */
  isLinked(number: number): boolean;
  isInSitemap(number: number): boolean;
  /** If other URLs have its `likeness`: how many have it in all, and one of the others. */
  twins(number: number): { count: number; other: number } | null;
  /** The fragment that its redirect puts in the place of a link's, if any. */
  fragmentSetBy(number: number): string | undefined;
  likelyFix(number: number): string | null;
  deadSince(number: number): string | undefined;
  /** It answers like the site's page for missing URLs. */
  isSoft404(number: number): boolean;
  /** Some link asks for an anchor that the page where it lands does not have. */
  lacksAnchors(number: number): boolean;
  /** `null` if the fragment is fine; otherwise the URL that was probably meant, if any. */
  missingAnchor(number: number, fragment: string): { name: string; fix: string | null } | null;
}

/** What the rules may know of one answer. */
type VisitFacts = Pick<Visit, 'bytes' | 'milliseconds' | 'page' | 'document' | 'fileDigest'>;

/** One kind of finding. It has one of the checks. */
export interface Rule<CountKey extends string = string> {
  id: string;
  /** Errors and warnings are problems, which `problems.jsonl` lists. `unknown` is the lack of a verdict. */
  severity: 'error' | 'warning' | 'advice' | 'unknown';
  /** `advice.jsonl` lists its findings, which have a `detail`. */
  isAdvice?: true;
  /** Its figure among the `counts` of `report.json`, unless it is an outcome, which has its own. */
  count?: { key: CountKey; of: 'urls' | 'places'; description: string };
  wording: {
    /** Of its section in the report. */
    title: string;
    lead: string;
    /** In the singular; the plural adds an s. */
    noun: string;
    /** In a sentence, for one and for many, where `noun` will not do. */
    phrases?: [string, string];
    /** Its findings have different reasons, so each shows its own. */
    showsReasons?: true;
    /** A finding's `text` says what is wrong, and is no link's text. */
    textExplains?: true;
    /** The file that lists them, if they are no problems. */
    file?: string;
  };
  /** What to say if the report's settings turned the check off. */
  whyOff?(settings: Record<string, unknown>): string | null;
  /** Runs in the worker, on each of the site's documents. */
  checkDocument?(document: Document, url: string): (Fault & Omit<Place, 'page'>)[];
  /** Runs on each row of a list. */
  checkListRow?(end: RowEnd): (Fault & Omit<Place, 'page'>) | null;
  /** A fault of the URL itself. Each link to it is a finding. */
  checkUrl?(crawl: JoinedCrawl, number: number): Fault | null;
  /** Advice on one of the site's `ok` URLs, whatever links to it. Gives the `detail`. */
  checkVisit?(crawl: JoinedCrawl, number: number, visit: VisitFacts): string | null;
  /** For a `checkVisit` that asks for `twins`: what must be the same. No two rules give one for the same URL. */
  likeness?(visit: VisitFacts): string | null;
  /** For a `checkVisit` of PDF and office files: which it can name, and what follows "8 of 9" if it names most of those. */
  ofDocuments?: { judges(properties: DocumentProperties): boolean; share: string };
  /** Advice on one of the site's hosts. Gives the `detail`. */
  checkCertificate?(crawl: JoinedCrawl, expires: number): string | null;
  /** Whether a baseline's row of `urls.jsonl` has this fault, for a rule whose findings are no problems. */
  checkRow?(row: { outcome: Outcome; suspected?: true }): boolean;
  /** A fault of some links to a URL. There are too many links to check each, so `to` picks the URLs. */
  checkLinks?: {
    to(crawl: JoinedCrawl, target: number): boolean;
    check(crawl: JoinedCrawl, target: number, fragment: string): Fault | null;
  };
}

export const isProblem = ({ severity }: Rule): boolean => severity === 'error' || severity === 'warning';

/** A URL's fault as far as its answer tells. */
export function faultOfUrl(crawl: JoinedCrawl, number: number): Fault {
  return { url: crawl.url(number), status: crawl.status(number), reason: crawl.reason(number), fix: null };
}
