import type { Backend, Folder } from '../model/ports.ts';
import type { CrawlState } from '../plan/crawl-state.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { Column } from '../tables/column.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { Comparison } from './comparison.ts';
import { Coverage } from './coverage.ts';
import { FindingGroups } from './finding-groups.ts';
import { FragmentCheck } from './fragment-check.ts';
import { Highlights } from './highlights.ts';
import { LikelyFixes } from './likely-fix.ts';
import { LinkGraph } from './link-graph.ts';
import { Outputs } from './outputs.ts';
import type { StoppedBy, StoredReport } from './report-format.ts';
import type { StepLog } from './step-log.ts';
import { Totals } from './totals.ts';
import type { Verdicts } from './verdicts.ts';

/** What Report has worked out so far. A `Checkpoint` can hold it. */
export class ReportState {
  pass = 0;
  /** How far the pass has come, in its own units. */
  cursor = 0;
  readonly graph = new LinkGraph();
  readonly fragments = new FragmentCheck();
  readonly groups = new FindingGroups();
  readonly placesInFiles = new FingerprintSet();
  readonly fixes = new LikelyFixes();
  readonly comparison = new Comparison();
  readonly totals = new Totals();
  readonly highlights = new Highlights();
  readonly outputs = new Outputs();
  /** 1 for a URL that answers like the site's page for missing URLs. */
  readonly suspected = new Column(Uint8Array);
  /** 1 for a URL to which a link may be at fault. Most links are passed over on this alone. */
  readonly flagged = new Column(Uint8Array);
  /** The site's dead URLs, sorted once they are all known. */
  deadNumbers: number[] = [];
  /** Where each WARC file's last wanted record ends. */
  archiveLengths = new Map<string, number>();
  readonly coverage = new Coverage();
}

export interface ReportJob {
  backend: Backend;
  spec: CrawlSpec;
  crawl: CrawlState;
  verdicts: Verdicts;
  log: StepLog;
  baseline: { folder: Folder; report: StoredReport } | null;
  state: ReportState;
}

/** Does a little of one pass, from `state.cursor` on. Gives `true` when the pass is over. */
export type Pass = (job: ReportJob) => Promise<boolean>;

export function stoppedBy({ crawl, state }: ReportJob): StoppedBy | null {
  return state.coverage.stoppedBy(crawl);
}
