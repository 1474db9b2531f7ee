import * as z from 'zod';
import type { Tuning } from '../model/ports.ts';

/** How long a crawl may outlast its time limit, to write its report, before it is given up. */
export const REPORT_GRACE_SECONDS = 6 * 3600;

export interface Ceilings {
  maxUrls: number;
  /** Seconds. */
  maxTime: number;
  canRender?: true;
  /** The service runs in a console, on its user's machine. */
  isLocal?: true;
}

const count = z.int().min(1);

/** How work is cut up and paced on AWS. It changes speed and cost, never the report. */
export const tuningSchema = z.strictObject({
  lanes: count.max(64).default(4),
  // At 200 ms a reply, that many keep a worker's share of a processor busy.
  connectionsALane: count.default(32),
  batchSize: count.default(1000),
  partSize: count.default(1000),
  lingerMs: count.default(30_000),
  resendAfterMs: count.default(180_000),
  overdueAfterMs: count.default(15_000),
  snapshotLinks: count.default(2_000_000),
  /** How long one Plan step goes on before it reports progress. */
  planSeconds: z.number().positive().max(600).default(20),
  /** Plan runs at least this often, to report progress and to notice a stall. */
  longestWaitSeconds: count.max(3600).default(60),
  /** A crawl moves to a new execution after this many Plan steps. */
  // A step adds up to 16 history events, or 46 if it fails ten times, and an execution holds 25,000.
  stepsPerExecution: count.max(600).default(500),
  /** How often a worker shows that it lives. Its batch is free again after three missed beats. */
  heartbeatSeconds: count.max(300).default(15),
});

export type CloudTuning = Tuning & Omit<z.infer<typeof tuningSchema>, keyof Tuning>;
export const DEFAULT_TUNING: CloudTuning = tuningSchema.parse({});

/** What holds for every crawl of one deployment. */
export interface Deployment {
  allowedRanges: string[];
  ceilings: Ceilings;
  /** How many calls of Plan may be fetching at once, over all crawls. */
  fetchingPlans: number;
  tuning: CloudTuning;
}
