import type { Batch, Site } from '../model/batch.ts';
import type { Progress } from '../model/progress.ts';
import type { StopReason } from '../storage/scratch.ts';
import { Column } from '../tables/column.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { MinHeap } from '../tables/min-heap.ts';
import { TrapWatch } from './traps.ts';
import { NOBODY, UrlTable } from './url-table.ts';

const MOST_NOTES = 20;

/** Tasks in the order in which they were picked, which is the order in which their results are merged. */
export class TicketLine {
  readonly tickets = new Column(Int32Array);
  /** Batches count from 1. */
  readonly batchIds = new Column(Int32Array);
  /** How many tickets are in batches, and how many are merged. */
  batched = 0;
  merged = 0;

  get open(): number {
    return this.tickets.length - this.merged;
  }
}

export type LineName = 'siteLine' | 'laterLine';

/** A batch with results still to be merged. Its tickets lie between `first` and `last` in its line. */
export interface OpenBatch extends Pick<Batch, 'id' | 'lane' | 'share'> {
  line: LineName;
  first: number;
  last: number;
  size: number;
}

export interface Errand {
  url: string;
  role: 'sitemap' | 'probe';
  /** A sitemap that robots.txt or an index names ought to be there. */
  isNamed: boolean;
  /** How many sitemap indexes led to it. */
  nesting: number;
}

/** All that Plan knows. It is a pure function of the spec and the committed steps, and a `Checkpoint` can hold it. */
export class CrawlState {
  readonly urls = new UrlTable();
  traps = new TrapWatch();
  /** The site's URLs. */
  siteLine = new TicketLine();
  /** Other sites' URLs and errands. They are fetched early but merged only when the site's line is empty. */
  laterLine = new TicketLine();
  siteQueue = new MinHeap();
  otherQueue = new MinHeap();
  /** In `best` order: how well a URL's best link fits the topic, and how many links it has. */
  readonly relevance = new Column(Uint8Array);
  readonly inLinks = new Column(Int32Array);
  readonly errandUrls = new FingerprintSet();
  errands: Errand[] = [];
  openBatches = new Map<number, OpenBatch>();
  batches = 0;
  steps = 0;
  /** Known once every start URL has answered. */
  site: Site | null = null;
  hasCrawlDelay = false;
  hasUnreadSitemap = false;
  /** With a depth limit: the depth that is being requested. */
  level = 0;
  /** The site's URLs that count against the limit. */
  requested = 0;
  /** Links whose URLs found no room in the table. */
  unlisted = 0;
  /** The prints of pages that the site gives for URLs that cannot exist. */
  missingPagePrints: number[] = [];
  /** Where it redirects such URLs to. */
  missingPageTargets: string[] = [];
  stop: StopReason | null = null;
  /** Why no audit is possible. */
  refusal: string | null = null;
  notes: string[] = [];
  progress: Progress = { done: 0, queued: 0, dead: 0 };
  linksSinceSnapshot = 0;

  get isFinished(): boolean {
    return this.refusal !== null || (this.steps > 0 && this.siteLine.open + this.laterLine.open === 0);
  }

  /** For a finished crawl: frees what only Plan needs, which is about a quarter of the state. */
  forgetFrontier(): void {
    this.traps = new TrapWatch();
    this.siteLine = new TicketLine();
    this.laterLine = new TicketLine();
    this.siteQueue = new MinHeap();
    this.otherQueue = new MinHeap();
  }

  errand(ticket: number): Errand {
    return this.errands[NOBODY - 1 - ticket] as Errand;
  }

  addErrand(errand: Errand): void {
    if (this.errandUrls.repeats(errand.url)) return;
    this.laterLine.tickets.push(NOBODY - this.errands.push(errand));
  }

  /** The URL of a ticket of either kind. */
  urlOf(ticket: number): string {
    return ticket < 0 ? this.errand(ticket).url : this.urls.url(ticket);
  }

  note(text: string): void {
    if (this.notes.length < MOST_NOTES && !this.notes.includes(text)) this.notes.push(text);
  }
}
