import * as z from 'zod';
import type { Finding } from '../model/finding.ts';
import { OUTCOMES } from '../model/verdict.ts';
import { isProblem } from '../rules/rule.ts';
import { ADVICE, RULES } from '../rules/rules.ts';

export const count = z.int().min(0);
export const tally = z.record(z.string(), count);

export const everyKey = <Key extends string>(...keys: Key[]): Record<Key, true> =>
  Object.fromEntries(keys.map((key) => [key, true])) as Record<Key, true>;

const archived = z
  .string()
  .optional()
  .describe("For another site's dead or suspected URL: its address in the Wayback Machine, which was not asked.");

export const problemRowSchema = z.object({
  type: z.enum(RULES.filter(isProblem).map(({ id }) => id)),
  url: z.string(),
  page: z.string(),
  file: z
    .string()
    .optional()
    .describe("A list, or a page's source file in a folder, as reached from the working directory."),
  line: z.int().min(1),
  documentPage: z
    .int()
    .min(1)
    .optional()
    .describe('In a PDF or a presentation: the page or slide that holds the link.'),
  text: z.string(),
  status: z.int().nullable(),
  reason: z.string().nullable(),
  fix: z.string().nullable(),
  deadSince: z.string().optional(),
  archived,
  template: z.literal(true).optional().describe('It stands alike on most pages, so it is one thing to fix.'),
  new: z.literal(true).optional().describe("With a baseline: it doesn't have this."),
  accepted: z.literal(true).optional().describe('An entry of accept matches it, so it fails nothing.'),
  acceptedBecause: z.string().optional().describe("That entry's reason."),
  owner: z.string().optional().describe('Who is to fix it, by the setting owners.'),
}) satisfies z.ZodType<Finding>;

export const adviceRowSchema = z.object({
  rule: z.enum(ADVICE.map(({ id }) => id)),
  url: z.string(),
  detail: z.string().describe('What was found, for a person to read.'),
  page: z.string().describe('For a link: the first page that holds it. Otherwise the same as url.'),
  ...problemRowSchema.omit(
    everyKey('type', 'url', 'page', 'status', 'reason', 'fix', 'template', 'deadSince', 'archived'),
  ).shape,
});

const deadRecordSchema = z.object({
  url: z.string(),
  deadSince: z.string(),
  foundOn: z.string().nullable().describe('An unread page that held it.'),
  holders: count.optional().describe('How many pages hold a dead URL, or did when last seen.'),
  unreadHolders: z.literal(true).optional().describe('Pages that were not read, and are not named, may hold it.'),
});

const problemRecordSchema = z.object({ type: z.string(), url: z.string(), page: z.string() });

export const urlRowSchema = z.object({
  url: z.string(),
  internal: z.boolean(),
  outcome: z.enum(OUTCOMES),
  status: z.int().nullable(),
  reason: z.string().nullable(),
  kind: z.string().nullable(),
  bytes: count.nullable(),
  depth: count.nullable(),
  redirectsTo: z.string().nullable(),
  redirectFragment: z.string().optional().describe('What follows # in the Location of a permanent redirect.'),
  foundOn: z.string().nullable().describe('The page, redirect or sitemap that led to it first.'),
  inlinks: count.optional().describe('How many other pages, style sheets and documents link to it.'),
  finalUrl: z
    .string()
    .nullable()
    .optional()
    .describe('Where its redirects end; null if it has none, or they never do.'),
  lastModified: z.string().nullable().optional().describe("An ok URL's Last-Modified header, in ISO 8601."),
  milliseconds: count.nullable().optional().describe('How long the request took that gave its status.'),
  sameAs: z.string().optional().describe('The page that stands for it: its canonical page, or the one that it copies.'),
  noindex: z.literal(true).optional().describe('A robots meta or X-Robots-Tag keeps it out of search engines.'),
  suspected: z.literal(true).optional().describe('It answers like a URL that does not exist, or is parked.'),
  archived,
  rendered: z.literal(true).optional().describe('It was read in a browser.'),
  neededCookies: z.literal(true).optional().describe('It answers only with the cookies of the pages before it.'),
  editedAt: z.string().nullable().optional().describe('The start of the run that last saw an edit; else dateModified.'),
  dateModified: z.string().optional().describe('When the file itself, or else the sitemap, says that it was changed.'),
  fingerprint: z.string().optional().describe('For the next run: tells whether it was edited.'),
  title: z.string().optional(),
  words: tally.optional(),
  documentWords: tally.optional().describe('Present for a PDF or office file that could be opened.'),
  deadSince: z.string().optional().describe('With a baseline: the start of the first run that found it dead.'),
  ...deadRecordSchema.pick({ holders: true, unreadHolders: true }).shape,
  blindSpot: z.literal(true).optional().describe('It was not read, and an earlier run read it or what lies behind it.'),
  unreachedDead: z
    .array(deadRecordSchema)
    .optional()
    .describe("For the next run: known dead URLs that this one did not reach. They are unrelated to this row's URL."),
  unseenProblems: z
    .array(problemRecordSchema)
    .optional()
    .describe('Likewise: other known problems, such as broken fragments, whose pages this run could not read.'),
});

/** What every release's rows have, and what a comparison relies on. */
export const storedRowSchema = urlRowSchema.pick({
  ...everyKey('url', 'internal', 'outcome', 'status', 'reason', 'kind', 'depth', 'redirectsTo', 'foundOn'),
  ...everyKey('deadSince', 'holders', 'unreachedDead', 'unseenProblems'),
});

export type AdviceRow = z.infer<typeof adviceRowSchema>;
export type UrlRow = z.infer<typeof urlRowSchema>;
export type DeadRecord = z.infer<typeof deadRecordSchema>;
export type ProblemRecord = z.infer<typeof problemRecordSchema>;
export type ChangeRow = {
  change: 'newlyDead' | 'fixed' | 'added' | 'removed' | 'edited';
  url: string;
  accepted?: true;
  inChain?: true;
};
