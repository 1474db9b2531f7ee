import type { Batch, Site } from '../model/batch.ts';
import { Gaps } from '../model/gaps.ts';
import type { Progress } from '../model/progress.ts';
import type { PageVersion } from '../model/visit.ts';
import type { StopReason } from '../storage/scratch.ts';
import { BloomFilter } from '../tables/bloom-filter.ts';
import { Column } from '../tables/column.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { MinHeap } from '../tables/min-heap.ts';
import { HoldingWatch } from './holding-watch.ts';
import { LogInWatch } from './log-in-watch.ts';
import type { RouteLink } from './routes.ts';
import { TrapWatch } from './traps/trap-watch.ts';
import { NO_URL, UrlTable } from './url-table.ts';

const MOST_NOTES = 20;

/** Tasks in the order in which they were picked, which is the order in which their results are merged. */
export class TaskSequence {
  readonly taskIds = new Column(Int32Array);
  /** Batches count from 1. */
  readonly batchIds = new Column(Int32Array);
  /** How many tasks are in batches, and how many are merged. */
  batched = 0;
  merged = 0;

  get open(): number {
    return this.taskIds.length - this.merged;
  }
}

export type SequenceName = 'siteTasks' | 'deferredTasks';

/** A batch with results still to be merged. Its tasks lie between `first` and `last` in its sequence. */
export interface OpenBatch extends Pick<Batch, 'id' | 'lane' | 'share'> {
  sequence: SequenceName;
  first: number;
  last: number;
  size: number;
}

export interface Discovery {
  url: string;
  role: 'sitemap' | 'probe';
  /** A sitemap that robots.txt or an index names ought to be there. */
  isNamed: boolean;
  /** How many sitemap indexes led to it. */
  nesting: number;
  /** This probe asks for a page that answered before, to see whether it still does. */
  isWitness?: true;
}

/** All that Plan knows. It is a pure function of the spec and the committed steps, and a `Checkpoint` can hold it. */
export class CrawlState {
  readonly urls = new UrlTable();
  traps = new TrapWatch();
  /** The site's URLs. */
  siteTasks = new TaskSequence();
  /** Other sites' URLs and discovery requests. They are fetched early but merged only when the site's sequence is empty. */
  deferredTasks = new TaskSequence();
  siteQueue = new MinHeap();
  otherQueue = new MinHeap();
  /** In `best` order: how well a URL's best link fits the topic, and how many links it has. */
  readonly relevance = new Column(Uint8Array);
  readonly inLinks = new Column(Int32Array);
  readonly discoveryUrls = new FingerprintSet();
  /** The files of folders that were read, under any URL. */
  readonly filesRead = new FingerprintSet();
  hasOfferedFiles = false;
  /** Markdown links that only GitHub could answer for, each as `file:line`. */
  uncheckedLinks: string[] = [];
  /** For a URL that lacks a folder's base path: that folder's address. */
  forgottenBases = new Map<number, string>();
  discoveries: Discovery[] = [];
  openBatches = new Map<number, OpenBatch>();
  /** Links to routes, by the URL that has yet to answer and then by route. */
  waitingRoutes = new Map<number, Map<string, RouteLink>>();
  routeQueries = new Map<number, string>();
  /** See `Corrections`. */
  corrections = new Map<string, string[]>();
  batches = 0;
  steps = 0;
  /** Known once every start URL has answered. */
  site: Site | null = null;
  /** By URL: the start pages as they are now, to be compared with the baseline's copies. */
  startVersions = new Map<string, PageVersion>();
  hasCrawlDelay = false;
  hasUnreadSitemap = false;
  /** With a depth limit: the depth that is being requested. */
  level = 0;
  /** The site's URLs that count against the limit. */
  requested = 0;
  /** Links whose URLs found no room in the table. */
  unlisted = 0;
  /** The text hashes of pages that the site gives for URLs that cannot exist. */
  missingPageHashes: number[] = [];
  /** Where it, or its router, sends such URLs. */
  missingPageTargets: string[] = [];
  readonly logIn = new LogInWatch();
  readonly holding = new HoldingWatch();
  /** See `Site`, which gets a copy at each round. */
  readonly unsafeLinks = new BloomFilter();
  stop: StopReason | null = null;
  /** Why no audit is possible. */
  refusal: string | null = null;
  /** Why the audit is inconclusive, if a start URL makes it so. */
  unseenStart: string | null = null;
  blankStartPages = 0;
  endedLoggedOut = false;
  /** Set where no URL's outcome need show it. */
  endedInOutage = false;
  /** What was left unseen without any URL's outcome showing it. */
  readonly gaps = new Gaps();
  notes: string[] = [];
  /** They are among no URLs, but show that a pattern matched. */
  excludedSitemaps: string[] = [];
  progress: Progress = { done: 0, queued: 0, dead: 0 };
  linksSinceSnapshot = 0;

  get isFinished(): boolean {
    return this.refusal !== null || (this.steps > 0 && this.siteTasks.open + this.deferredTasks.open === 0);
  }

  /** For a finished crawl: frees what only Plan needs, which is about a quarter of the state. */
  forgetFrontier(): void {
    this.traps = new TrapWatch();
    this.siteTasks = new TaskSequence();
    this.deferredTasks = new TaskSequence();
    this.siteQueue = new MinHeap();
    this.otherQueue = new MinHeap();
  }

  discovery(taskId: number): Discovery {
    return this.discoveries[NO_URL - 1 - taskId] as Discovery;
  }

  addDiscovery(discovery: Discovery): void {
    if (this.discoveryUrls.repeats(discovery.url)) return;
    this.deferredTasks.taskIds.push(NO_URL - this.discoveries.push(discovery));
  }

  /** The URL of a task of either kind. */
  urlOf(taskId: number): string {
    return taskId < 0 ? this.discovery(taskId).url : this.urls.url(taskId);
  }

  note(text: string): void {
    if (this.notes.length < MOST_NOTES && !this.notes.includes(text)) this.notes.push(text);
  }
}
