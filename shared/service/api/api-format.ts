import * as z from 'zod';
import { storedReportSchema } from '../../format/report-format.ts';
import { OUTCOMES } from '../../model/verdict.ts';
import { listInputSchema } from '../../read/list/list-input.ts';
import { settingsSchema } from '../../settings/settings.ts';
import { crawlSchema } from '../crawl-record.ts';
import { siteRecordSchema } from '../sites/site-record.ts';

const next = z.string().nullable().describe('Pass it as "after" for the next page; null on the last.');
const links = z.record(z.string(), z.string()).describe('Presigned links, by path in the report folder.');
const tally = z.record(z.string(), z.int());

const auditSchema = settingsSchema.partial({ urls: true }).extend({
  list: listInputSchema.optional().describe('In the place of "urls": checks just these URLs.'),
});

export const crawlRequestSchema = auditSchema.extend({
  baseline: z
    .union([z.string(), z.boolean()])
    .optional()
    .describe('The id of an earlier crawl to compare with. Without one, or with false, there is no comparison.'),
});

export const crawlDetailSchema = crawlSchema.extend({
  summary: storedReportSchema.optional().describe('report.json, once there is one.'),
  location: z.string().optional().describe("The report folder's S3 address."),
  files: links.optional(),
  morePages: next.optional().describe('Unless null, "files" lacks some stored pages: pass it to /crawls/{id}/pages.'),
});

export const scheduleRequestSchema = auditSchema.extend({
  cron: z.string().describe('Five fields, as in crontab.'),
  timeZone: z.string().default('UTC').describe('A name from the IANA database.'),
});

const scheduleViewSchema = z.object({
  name: z.string(),
  cron: z.string(),
  timeZone: z.string(),
  settings: z.looseObject({ urls: z.array(z.string()) }).describe('As given, without headers, passwords and webhook.'),
  list: z.object({ file: z.string().optional(), rows: z.int() }).optional().describe('Present if it checks a list.'),
  loggedIn: z.boolean().describe('Its crawls send headers or passwords.'),
  notifies: z.boolean().optional().describe('Its news also goes to a webhook.'),
  managedBy: z.enum(['api', 'stack']).describe('The API cannot change a schedule that the stack defines.'),
  nextRuns: z.array(z.string()),
  latestReport: z.string().describe('The fixed S3 address of its newest report.'),
  lastStarted: z.object({ at: z.string(), crawlId: z.string() }).optional(),
  lastSkipped: z.object({ at: z.string(), because: z.string() }).optional(),
});

export const trialRequestSchema = z.strictObject({
  probe: z
    .url({ protocol: /^https?$/ })
    .max(1000)
    .optional()
    .describe('A real URL for the sample site to link to. It is checked like any link to another site.'),
});

/** The replies, by their names in the OpenAPI document. */
export const REPLIES = {
  Crawl: crawlSchema,
  CrawlDetail: crawlDetailSchema,
  CrawlList: z.object({ crawls: z.array(crawlSchema), next }),
  PageList: z.object({ files: links, next }),
  Visit: z.object({
    url: z.string(),
    visited: z.boolean(),
    outcome: z.enum(OUTCOMES).optional().describe('What it answered. Only the report knows where a redirect ends.'),
    status: z.int().nullable().optional(),
  }),
  Schedule: scheduleViewSchema,
  ScheduleList: z.object({ schedules: z.array(scheduleViewSchema), next }),
  Site: siteRecordSchema,
  SiteList: z.object({ sites: z.array(siteRecordSchema) }),
  Trial: z.object({
    id: z.string().describe('Also the id of its first crawl.'),
    expected: z.object({ dead: z.int(), words: tally, documentWords: tally }).describe('What the sample site holds.'),
    allowedRanges: z.array(z.string()).describe('The private ranges that the stack may request.'),
    scheduledCrawlId: z.string().optional().describe('Present once its schedule has fired.'),
  }),
  Error: z.object({
    message: z.string(),
    key: z.string().optional().describe('The setting or parameter that is wrong.'),
    crawlId: z.string().optional().describe('The crawl that holds the site.'),
  }),
};

export type CrawlRequest = z.input<typeof crawlRequestSchema>;
export type ScheduleRequest = z.input<typeof scheduleRequestSchema>;
export type ApiReply<Name extends keyof typeof REPLIES> = z.infer<(typeof REPLIES)[Name]>;
