import type { Batch, Site } from '../model/batch.ts';
import { Gaps } from '../model/gaps.ts';
import type { Progress } from '../model/progress.ts';
import { discoveryId, discoveryIndex, fileIndex, isFile, isUrl } from '../model/url-number.ts';
import type { StopReason } from '../storage/scratch.ts';
import { BloomFilter } from '../tables/bloom-filter.ts';
import { Column } from '../tables/column.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { MinHeap } from '../tables/min-heap.ts';
import { WantedFiles } from './archive/wanted-files.ts';
import { Collapse } from './collapse.ts';
import { CookieWays } from './cookie-ways.ts';
import { ReadAhead } from './read-ahead.ts';
import { Controlled } from './review.ts';
import type { RouteLink } from './routes.ts';
import { TrapWatch } from './traps/trap-watch.ts';
import { UrlTable } from './url-table.ts';
import { Views } from './views.ts';

const MOST_NOTES = 20;
const URL_TASK = { purpose: 'url' } as const;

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
  /**
   * A check's list is never requested. The last four are controls: a name that can't exist, a URL of this crawl, one of
   * the baseline's, and a page that was read from its copy.
   */
  purpose: 'sitemap' | 'list' | 'made-up' | 'again' | 'unlinked' | 'retest';
  /** A sitemap that robots.txt or an index names ought to be there. */
  isNamed?: boolean;
  /** How many sitemap indexes led to it. */
  nesting?: number;
}

/** All that Plan knows. It is a pure function of the spec and the committed steps, and a `Checkpoint` can hold it. */
export class CrawlState {
  readonly urls = new UrlTable();
  traps = new TrapWatch();
  views = new Views();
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
  readonly ahead = new ReadAhead();
  /** Markdown links that only GitHub could answer for, each as `file:line`. */
  uncheckedLinks: string[] = [];
  /** By dead URL: that of the file in a folder that it meant. */
  folderFixes = new Map<number, string>();
  discoveries: Discovery[] = [];
  openBatches = new Map<number, OpenBatch>();
  /** Links to routes, by the URL that has yet to answer and then by route. */
  waitingRoutes = new Map<number, Map<string, RouteLink>>();
  routeQueries = new Map<number, string>();
  cookieWays = new CookieWays();
  /** See `Corrections`. */
  corrections = new Map<string, string[]>();
  batches = 0;
  steps = 0;
  /** The steps before this one are void: the crawl has begun again. */
  firstStep = 0;
  /** Known once every start URL has answered. */
  site: Site | null = null;
  /** How many URLs were read from their stored copies, and whether a download has shown that a 304 may hide a change. */
  unchanged = 0;
  distrustsCopies = false;
  hasCrawlDelay = false;
  /** With a depth limit: the depth that is being requested. */
  level = 0;
  /** The site's URLs that count against the limit. */
  requested = 0;
  /** Nothing but controls is left to request. */
  isClosing = false;
  readonly controlled = new Controlled();
  readonly collapse = new Collapse();
  readonly archive = new WantedFiles();
  /** See `Site`, which gets a copy at each round. */
  readonly unsafeLinks = new BloomFilter();
  stop: StopReason | null = null;
  /** Why no audit is possible. */
  refusal: string | null = null;
  /** Why the audit is inconclusive, if a start URL makes it so. */
  unseenStart: string | null = null;
  blankStartPages = 0;
  /** What was left unseen without any URL's outcome showing it. */
  readonly gaps = new Gaps();
  notes: string[] = [];
  /** They are among no URLs, but show that a pattern matched. */
  excludedSitemaps: string[] = [];
  progress: Progress = { done: 0, queued: 0, dead: 0 };
  linksSinceSnapshot = 0;

  get isFinished(): boolean {
    return (
      this.refusal !== null || (this.steps > this.firstStep && this.siteTasks.open + this.deferredTasks.open === 0)
    );
  }

  /** Forgets all that was merged, the step under way included, so that the crawl is done anew without stored copies. */
  beginAgain(): void {
    const { steps, batches } = this;
    Object.assign(this, new CrawlState(), { steps, batches, firstStep: steps + 1, distrustsCopies: true });
  }

  /** For a finished crawl: frees what only Plan needs, which is about a quarter of the state. */
  forgetFrontier(): void {
    this.traps = new TrapWatch();
    this.views = new Views();
    this.cookieWays = new CookieWays();
    this.urls.print = new Column(Int32Array);
    this.siteTasks = new TaskSequence();
    this.deferredTasks = new TaskSequence();
    this.siteQueue = new MinHeap();
    this.otherQueue = new MinHeap();
  }

  task(taskId: number): { purpose: 'url' } | Discovery {
    return (!isUrl(taskId) && this.discoveries[discoveryIndex(taskId)]) || URL_TASK;
  }

  /** Says whether it is new. */
  addDiscovery(discovery: Discovery): boolean {
    if (this.discoveryUrls.repeats(discovery.url, Number(discovery.purpose === 'retest'))) return false;
    this.deferredTasks.taskIds.push(discoveryId(this.discoveries.push(discovery) - 1));
    return true;
  }

  /** The URL of a task of any kind. */
  urlOf(taskId: number): string {
    if (isFile(taskId)) return this.archive.url(fileIndex(taskId));
    const task = this.task(taskId);
    return task.purpose === 'url' ? this.urls.url(taskId) : task.url;
  }

  note(text: string): void {
    if (this.notes.length < MOST_NOTES && !this.notes.includes(text)) this.notes.push(text);
  }
}
