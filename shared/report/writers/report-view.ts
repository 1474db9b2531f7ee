import type { JudgedFinding, Report } from '../../format/report-format.ts';
import type { ChangeRow, UrlRow } from '../../format/row-format.ts';
import type { Fault, Finding, Place } from '../../model/finding.ts';
import type { Checkout } from '../../settings/spec.ts';
import type { ListedDocument } from '../counting/inventory.ts';
import { type Excerpt, emptyExcerpt } from '../ranking.ts';

export type ShownPlace = Place & Pick<Finding, 'accepted' | 'template' | 'owner' | 'new'>;

/** One rule's findings about one URL. */
export interface FindingGroup extends Fault {
  internal: boolean;
  /** The baseline doesn't have it, or not on one of these pages. */
  isNew: boolean;
  /** How many of its places fail the run. */
  failures: number;
  /** At every place. */
  isAccepted: boolean;
  acceptedBecause?: string;
  isInTemplate?: boolean;
  /** How many pages hold it. */
  pages: number;
  places: Excerpt<ShownPlace>;
  /** Where it redirects to, hop by hop. */
  hops?: Fault[];
  /** The redirect that leads to it, if no page holds it. */
  via?: string;
  /** That redirect has the same fault, so the two are one problem. */
  isInChain?: boolean;
}

export interface RuleFindings extends Excerpt<FindingGroup> {
  /** `total` in its parts, less the URLs that are in another's chain. */
  links: { internal: number; external: number; accepted: number };
  /** Of the findings that are not accepted. */
  openPlaces: number;
  /** Those of them that are in the template. */
  templatePlaces?: number;
  /** In an owner's share: the links that are new and not accepted, whether they are shown or not. */
  newLinks?: number;
}

export type WordCount = Pick<ListedUrl, 'url' | 'title'> & { count: number };

/** `isSeen`: a run saw that edit. Any other date is the site's own word. */
export type DatedPage = Pick<ListedUrl, 'url' | 'title'> & { editedAt: string; isSeen: boolean };

export interface RedirectChain {
  /** The linked URL first, the end last. */
  hops: string[];
  status: number | null;
  pages: number;
}

export type ListedUrl = Pick<
  UrlRow,
  'url' | 'outcome' | 'status' | 'reason' | 'kind' | 'bytes' | 'depth' | 'inlinks'
> & { title: string | null };

/** What `report.html` and `junit.xml` show. It is bounded in size whatever the size of the site. */
export interface ReportView {
  report: Report;
  checkout?: Checkout;
  /** By rule. Those that fail the run come first, then new ones, then those that most pages hold. */
  findings: Record<string, RuleFindings>;
  /** What fails the run, then the other problems, then what is accepted. */
  judged: Excerpt<JudgedFinding>;
  /** With a baseline: how many URLs were compared, and how many that it judged have no verdict now. */
  comparison?: { compared: number; unjudged: number };
  /** By reason. */
  skipped: Record<string, Excerpt<string>>;
  changes: Record<ChangeRow['change'], Excerpt<string>>;
  /** For each word, the pages and the documents that hold it most often. Distinct pages come before the others. */
  wordPages: { word: string; pages: Excerpt<WordCount>; documents: Excerpt<WordCount> }[];
  /** The longest come first. */
  redirects: Excerpt<RedirectChain>;
  orphans: Excerpt<ListedUrl>;
  /** The distinct pages that have a date, those that have gone longest without an edit first. */
  unedited: Excerpt<DatedPage>;
  /** Groups of pages with the same bytes, the largest first. */
  duplicates: Excerpt<Excerpt<string>>;
  largest: Excerpt<ListedUrl>;
  /** The site's PDF and office files. Those that could not be read come first, then the most linked. */
  documents: Excerpt<ListedDocument>;
  /** The site's URLs in the order of `urls.jsonl`. */
  urls: Excerpt<ListedUrl>;
}

export const findingsOf = (view: ReportView, rule: { id: string }): RuleFindings =>
  view.findings[rule.id] ?? { ...emptyExcerpt(), links: { internal: 0, external: 0, accepted: 0 }, openPlaces: 0 };
