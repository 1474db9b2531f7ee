import * as z from 'zod';
import { RULE_COUNTS } from '../rules/rules.ts';
import { count, everyKey, problemRowSchema, tally } from './row-format.ts';

export const REPORT_FORMAT = 1;

/** What any file of a report may be called, in a newer release too. Such a name can't lead out of the folder. */
export const REPORT_FILE_NAME = /^((pages\/)?\w[\w-]*\.[\w.-]+|owners\/[^<>:"/\\|?*\p{Cc}]+\.html)$/u;
export const OWNERS_FOLDER = 'owners/';

const movement = z.record(z.string(), z.int());

export const stoppedBySchema = z.enum(['max-urls', 'max-depth', 'max-time', 'cancelled', 'error', 'unreachable']);

/** Such a report is no verdict on the site, unlike one that a limit cut. */
export function isInconclusive({ stoppedBy }: { stoppedBy: StoppedBy | null }): boolean {
  return stoppedBy === 'cancelled' || stoppedBy === 'error' || stoppedBy === 'unreachable';
}

const ruleCounts = Object.fromEntries(
  RULE_COUNTS.map(({ key, description }) => [key, count.describe(description)]),
) as Record<(typeof RULE_COUNTS)[number]['key'], typeof count>;

const countsSchema = z.object({
  urls: count.describe("The site's URLs, whatever their outcome."),
  dead: count.describe("The site's dead URLs."),
  external: count.describe("Other sites' URLs."),
  externalDead: count,
  unsure: count.describe('Inside or outside the site.'),
  skipped: count.describe('Inside or outside the site.'),
  redirects: count.describe("The site's URLs whose outcome is redirect."),
  orphans: count.describe("Requested URLs that only a sitemap or a folder's unlinked page leads to, and those pages."),
  ...ruleCounts,
});

const changesSchema = z.object({
  newlyDead: count,
  accepted: count.optional().describe('Of the newly dead URLs, those that are accepted wherever they stand.'),
  fixed: count,
  links: z
    .object({ newlyDead: count, fixed: count })
    .optional()
    .describe('The same as every output shows them: a chain of redirects is one, and none is accepted.'),
  newlyBroken: tally
    .optional()
    .describe('By type: the other problems that are new and not accepted, such as fragments.'),
  added: count,
  removed: count,
  edited: count.optional().describe('Pages whose own content differs, and documents whose bytes do.'),
  baseline: z.object({ id: z.string(), startedAt: z.string() }),
  counts: movement.describe(
    'This run less the baseline. If either was cut short or reached further: over what both judged.',
  ),
  kinds: movement,
  words: movement.describe('For the words that both runs counted.'),
  lostPages: count.optional().describe('How many pages fewer the site is known to have. Never in a run that was cut.'),
  newWords: z.array(z.string()).optional().describe('Words that this run found, and of which the baseline counted 0.'),
  lostSitemaps: z.literal(true).optional().describe('This run did not read sitemaps that an earlier one did.'),
  otherReach: z
    .enum(['now', 'earlier'])
    .optional()
    .describe('The baseline had another reach than this run, or an earlier baseline of the chain had.'),
});

const trendPointSchema = z.object({
  startedAt: z.string(),
  complete: z.boolean(),
  urls: count,
  pages: count,
  dead: count.describe('Dead links inside and outside the site, as links counts them.'),
});

const linkCountsSchema = z.object({
  internal: count,
  external: count,
  accepted: count.describe('Those that are accepted wherever they stand, and are in neither other figure.'),
  places: count.describe('The places that are not accepted.'),
});

const gapSchema = z.object({
  reason: z.string(),
  count,
  example: z.string().describe('The first URL that it touched.'),
});

const folderSchema = z.object({
  path: z.string().describe('As reached from the working directory.'),
  url: z.string().describe('The address at which it was checked.'),
  source: z.string().nullable().describe('Where that address comes from; null if nothing named one.'),
});

const distinctSchema = z.object({
  pages: count,
  words: tally.describe('Each word as typed, with its total over those pages.'),
});

const sectionSchema = z.object({
  folder: z.string().describe('Its URL, which ends in a slash.'),
  urls: count.describe('Its requested URLs, less those of the listed folders in it.'),
  pages: count,
  distinctPages: count,
  documents: count.describe('PDF and office files.'),
  bytes: count.describe('Of its ok URLs of every kind, where known.'),
  dead: count.describe('Its dead URLs.'),
  deadLinks: count.describe('Places in its files that hold a dead link, to any site.'),
  folded: count.describe('How many of its URLs lie in subfolders that are not listed.'),
});

const documentsSchema = z.object({
  total: count.describe('The rows of documents.jsonl.'),
  widespread: z
    .array(z.object({ rule: z.string(), named: count, of: count }))
    .describe('The advice rules that name most of the documents which they can judge, and fail nothing.'),
});

const costSchema = z.object({
  estimate: z.literal(true).describe('Counted use times list prices; not a bill.'),
  usd: z.number(),
  usage: z.record(z.string(), z.number()),
  prices: z.string(),
});

const judgedFindingSchema = problemRowSchema.extend({
  type: z.string(),
  detail: z.string().optional(),
  fails: z.boolean(),
  places: count.optional().describe('In the template: how many places it stands for.'),
});

const gateSchema = z.object({
  failOn: z.array(z.string()).describe('The types of finding that fail the run.'),
  onlyNew: z.boolean().describe('Only if they are new.'),
  failed: count.describe('Findings that fail the run, one for each place. Any gives exit 1.'),
  failedByType: tally,
  failedUrlsByType: tally.optional().describe('The distinct URLs among them.'),
  passed: count.describe('Problems that fail nothing, and are not accepted.'),
  accepted: count,
  first: z.array(judgedFindingSchema).describe('Up to 100 that failed, then up to 20 that passed; new ones first.'),
});

const ownerSchema = z.object({
  name: z.string().nullable().describe('null stands for what has no owner.'),
  file: z.string().nullable().describe("The page with this owner's share."),
  problems: count.describe('The links that need an edit, and are not accepted.'),
  advice: count,
});

export const reportSchema = z.object({
  format: z.literal(REPORT_FORMAT),
  generator: z.string().startsWith('sitecensus/'),
  id: z.string(),
  startUrls: z.array(z.string()),
  folders: z.array(folderSchema).optional().describe('The folders that were read in place of a server.'),
  list: z
    .object({ file: z.string().optional().describe('Absent for standard input.'), rows: count })
    .optional()
    .describe('Present for a check. Its start URL only names the site.'),
  place: z.string().optional().describe('A digest of where its folders or its list really lie.'),
  loggedIn: z.boolean().describe('Its requests carried a log-in.'),
  hosts: z.array(z.string()).describe('The hosts that make up the site.'),
  startedAt: z.string(),
  finishedAt: z.string(),
  complete: z.boolean(),
  stoppedBy: stoppedBySchema.nullable(),
  whyInconclusive: z.string().optional().describe('Present if stoppedBy is unreachable.'),
  gaps: z.array(gapSchema).describe('Each cause that kept part of the site unseen, the largest first.'),
  gate: gateSchema.describe('What fails the run.'),
  counts: countsSchema,
  problems: z
    .record(z.string(), z.object({ urls: count, places: count }))
    .describe('For each type of problem: its distinct URLs, and the places that hold them.'),
  links: z
    .record(z.string(), linkCountsSchema)
    .optional()
    .describe(
      'For each type of finding but advice, the figures that every output shows. A chain of redirects is one link.',
    ),
  advice: tally.describe('For each advice rule, how many URLs it names.'),
  owners: z.array(ownerSchema).optional().describe('Present if the settings name any.'),
  documents: documentsSchema.describe("The site's PDF and office files."),
  kinds: tally.describe("The site's ok URLs by kind; html, doc and pdf are always present."),
  bytes: tally.describe('Their sizes by kind, where known.'),
  words: tally.describe('Each word as typed, with its total in HTML pages.'),
  documentWords: tally.describe('The same in PDF and office files.'),
  distinct: distinctSchema.describe('Without pages that are noindex or have sameAs.'),
  unchanged: count.optional().describe('Pages and documents that were read from an earlier report, after a 304.'),
  archive: z
    .object({
      files: count.describe('The URLs that it holds, pages and redirects included.'),
      bytes: count.describe('Of its WARC files.'),
      pages: count,
      incompletePages: count.describe('Those that lack something that they load.'),
      missing: tally.describe('The URLs that could not be stored, by reason.'),
    })
    .optional()
    .describe('With the setting archive: how whole the copy is.'),
  sections: z.array(sectionSchema).describe('Each root and the 200 largest folders. A URL counts in just one.'),
  statuses: tally.describe("The site's URLs by HTTP status."),
  depths: tally.describe("The site's requested URLs by depth: 0 to 19, then 20+ and orphan."),
  reasons: z.object({ dead: tally, unsure: tally, skipped: tally }).describe('URLs by reason, inside or outside.'),
  notes: z.array(z.string()).describe('What a reader should know about this run.'),
  settings: z.record(z.string(), z.unknown()).describe('The settings, without headers.'),
  changes: changesSchema.optional(),
  trend: z.array(trendPointSchema).describe('Up to 60 runs along the chain of baselines, this one last.'),
  cost: costSchema.optional().describe('On AWS only.'),
});

/** Counts as any release stored them: only those of format 1 are sure to be there. Never add to this list. */
export const storedCountsSchema = countsSchema.partial().required({
  ...everyKey('urls', 'dead', 'external', 'externalDead', 'unsure', 'skipped'),
  ...everyKey('brokenFragments', 'malformed', 'redirects', 'orphans', 'suspected'),
});

/** A report as any release stored it. A field that is added to `reportSchema` is optional here. */
export const storedReportSchema = reportSchema
  .partial()
  .required({
    ...everyKey('format', 'generator', 'id', 'startUrls', 'hosts', 'startedAt', 'finishedAt', 'complete', 'stoppedBy'),
    ...everyKey('kinds', 'bytes', 'words', 'statuses', 'depths', 'reasons', 'notes', 'settings', 'trend'),
  })
  .extend({ counts: storedCountsSchema });

export type Report = z.infer<typeof reportSchema>;
export type StoredReport = z.infer<typeof storedReportSchema>;
export type JudgedFinding = z.infer<typeof judgedFindingSchema>;
export type Section = z.infer<typeof sectionSchema>;
export type LinkCounts = z.infer<typeof linkCountsSchema>;
export type Cost = z.infer<typeof costSchema>;
export type StoppedBy = z.infer<typeof stoppedBySchema>;
