import type { ChangeRow, Report } from './report-format.ts';

/** The head of a list that may be too long to show. */
export interface Excerpt<Item> {
  items: Item[];
  total: number;
}

export interface Place {
  page: string;
  line: number;
  text: string;
}

/** A URL that needs a look, with where it is linked. */
export interface Finding {
  url: string;
  internal: boolean;
  status: number | null;
  reason: string | null;
  fix: string | null;
  /** For a dead URL: the start of the first run that found it dead. */
  since: string | null;
  /** Dead now, and not dead in the baseline. */
  isNew: boolean;
  /** How many pages hold it. */
  pages: number;
  places: Excerpt<Place>;
}

export interface RedirectChain {
  /** The linked URL first, the end last. */
  hops: string[];
  status: number | null;
  pages: number;
}

export interface ListedUrl {
  url: string;
  outcome: string;
  status: number | null;
  reason: string | null;
  kind: string | null;
  bytes: number | null;
  depth: number | null;
  title: string | null;
}

/** What `report.html` and `junit.xml` show. It is bounded in size whatever the size of the site. */
export interface ReportView {
  report: Report;
  /** Those that most pages hold come first. */
  dead: Excerpt<Finding>;
  fragments: Excerpt<Finding>;
  malformed: Excerpt<Finding>;
  unsure: Excerpt<Finding>;
  suspected: Excerpt<Finding>;
  /** By reason. */
  skipped: Record<string, Excerpt<string>>;
  changes: Record<ChangeRow['change'], Excerpt<string>>;
  /** For each word, the pages that hold it most often. */
  wordPages: { word: string; pages: Excerpt<{ url: string; title: string; count: number }> }[];
  /** The longest come first. */
  redirects: Excerpt<RedirectChain>;
  orphans: Excerpt<ListedUrl>;
  /** Groups of pages with the same bytes, the largest first. */
  duplicates: Excerpt<Excerpt<string>>;
  largest: Excerpt<ListedUrl>;
  /** The site's URLs in the order of `urls.jsonl`. */
  urls: Excerpt<ListedUrl>;
}
