import type { UpgradedReport } from '../format/read-rows.ts';
import type { StoppedBy } from '../format/report-format.ts';
import { RowsAsOfToday } from '../format/rows-as-of-today.ts';
import type { CrawledUrls, FinishedCrawl } from '../model/finished-crawl.ts';
import type { Backend, Folder } from '../model/ports.ts';
import type { OwnerOf } from '../settings/owners.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import type { Subject } from '../settings/subject.ts';
import { Column } from '../tables/column.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { ArchiveTally } from './archive/archive-tally.ts';
import { Comparison } from './comparing/comparison.ts';
import { Edits } from './comparing/edits.ts';
import { Highlights } from './counting/highlights.ts';
import { Inventory } from './counting/inventory.ts';
import { OtherHosts } from './counting/other-hosts.ts';
import { Sections } from './counting/sections.ts';
import { Totals } from './counting/totals.ts';
import type { FailPolicy } from './fail-on.ts';
import type { AcceptList } from './findings/accept-list.ts';
import { FindingGroups } from './findings/finding-groups.ts';
import { Gate } from './findings/gate.ts';
import { OwnerShares } from './findings/owner-shares.ts';
import { WrittenPlaces } from './findings/written-places.ts';
import { AdviceFacts } from './joining/advice-facts.ts';
import { Coverage } from './joining/coverage.ts';
import { DistinctPages } from './joining/distinct-pages.ts';
import { FragmentCheck } from './joining/fragment-check.ts';
import { LikelyFixes } from './joining/likely-fix.ts';
import { LinkGraph } from './joining/link-graph.ts';
import { Outputs } from './writers/outputs.ts';

/** What Report has worked out so far. A `Checkpoint` can hold it. */
export class ReportState {
  pass = 0;
  /** How far the pass has come, in its own units. */
  cursor = 0;
  readonly graph = new LinkGraph();
  readonly fragments = new FragmentCheck();
  readonly groups = new FindingGroups();
  readonly owners = new OwnerShares();
  readonly advice = new AdviceFacts();
  readonly placesInFiles = new FingerprintSet();
  readonly places = new WrittenPlaces();
  readonly fixes = new LikelyFixes();
  /** Why the baseline was given up, once its rows had proved damaged. */
  baselineFault: string | null = null;
  comparison = new Comparison();
  readonly edits = new Edits();
  readonly totals = new Totals();
  readonly distinct = new DistinctPages();
  readonly sections = new Sections();
  readonly highlights = new Highlights();
  readonly inventory = new Inventory();
  readonly hosts = new OtherHosts();
  readonly outputs = new Outputs();
  /** 1 for a URL that answers like the site's page for missing URLs. */
  readonly suspected = new Column(Uint8Array);
  /** 1 for a URL to which a link may be at fault. Most links are passed over on this alone. */
  readonly flagged = new Column(Uint8Array);
  /** The site's dead URLs, sorted once they are all known. */
  deadNumbers: number[] = [];
  /** Where each WARC file's last wanted record ends. */
  archiveLengths = new Map<string, number>();
  readonly archive = new ArchiveTally();
  readonly coverage = new Coverage();
  readonly gate = new Gate();
  /** For a faulty URL: whether the links that lead to it are accepted. */
  readonly acceptedLinks = new Column(Uint8Array);
  acceptedNewlyDead = 0;
  /** The changes that are no link's own, or are accepted. */
  unlistedChanges: Record<string, number> = {};
  readonly baselineRows = new RowsAsOfToday();
  /** The entries of `accept`, and the patterns of `include` and `exclude`, that matched something. */
  usedAccepts = new Set<number>();
  matchedPatterns = new Set<string>();
}

export type Baseline = { folder: Folder; report: UpgradedReport };

export interface ReportJob {
  backend: Backend;
  spec: CrawlSpec;
  subject: Subject;
  crawl: FinishedCrawl;
  /** Short for `crawl.urls`. */
  urls: CrawledUrls;
  policy: FailPolicy;
  accept: AcceptList;
  ownerOf: OwnerOf;
  baseline: Baseline | null;
  /** Takes this run's secrets out of a baseline's URL. On a stack Report may not know them. */
  hideUrl?: (url: string) => string;
  state: ReportState;
}

/** Does a little of one pass, from `state.cursor` on. Gives `true` when the pass is over. */
export type Pass = (job: ReportJob) => Promise<boolean>;

export function stoppedBy({ crawl, state }: ReportJob): StoppedBy | null {
  return state.coverage.stoppedBy(crawl);
}
