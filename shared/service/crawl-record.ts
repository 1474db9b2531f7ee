import * as z from 'zod';
import { stoppedBySchema, storedCountsSchema } from '../format/report-format.ts';
import { reachSchema } from '../report/reach.ts';

export const CRAWL_ID = /^[\w-]{1,64}$/;

const count = z.int().min(0);

/** A crawl as the API lists it. Rows outlive releases, so a new field must be optional. */
export const crawlSchema = z.object({
  id: z.string(),
  state: z.enum(['running', 'done', 'cancelled', 'failed']),
  url: z.string().describe('The first start URL.'),
  site: z.string().optional().describe("Its site's name, if that is not the host of its first start URL."),
  hosts: z.array(z.string()).describe('The hosts of its start URLs, without "www.". It locks them while it runs.'),
  redirectHosts: z.array(z.string()).optional().describe('Other hosts that they redirect to, which it locks too.'),
  blockedBy: z
    .object({ host: z.string(), crawlId: z.string() })
    .optional()
    .describe('It gave way to this crawl, which had locked a host that a start URL redirects to.'),
  only: z.literal('list').optional().describe("It looked only at a list's rows."),
  reach: reachSchema.optional().describe('How much of its site it was to look at.'),
  schedule: z.string().optional().describe('The schedule that started it.'),
  baseline: z.string().optional().describe('The crawl that it is compared with.'),
  startedAt: z.string(),
  updatedAt: z.string(),
  finishedAt: z.string().optional(),
  progress: z.object({ done: count, queued: count, dead: count }),
  cancelRequested: z.boolean().optional(),
  error: z.string().optional().describe('Why it failed.'),
  notifyError: z.string().optional().describe('Why its news did not reach the webhook.'),
  stoppedBy: stoppedBySchema.nullable().optional(),
  counts: storedCountsSchema.optional().describe('Present once it has a report.'),
  deadLinks: count.optional().describe('As its report shows them: a chain of redirects is one, and none is accepted.'),
});

export const crawlRecordSchema = crawlSchema.extend({
  /** Tells a repeated request from another one under the same idempotency key. It covers no secret. */
  requestHash: z.string(),
});

export type Crawl = z.infer<typeof crawlSchema>;
export type CrawlRecord = z.infer<typeof crawlRecordSchema>;
export type CrawlEnding = Pick<Crawl, 'error' | 'notifyError' | 'stoppedBy' | 'counts' | 'deadLinks'> & {
  state: Exclude<Crawl['state'], 'running'>;
};
export type Blocker = NonNullable<Crawl['blockedBy']>;
export type Opening = { result: 'opened' | 'known'; record: CrawlRecord } | ({ result: 'busy' } & Blocker);
/** Where a listing goes on. */
export type ListPosition = Pick<CrawlRecord, 'id' | 'startedAt'>;
