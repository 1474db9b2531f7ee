import { validateHeaderName, validateHeaderValue } from 'node:http';
import * as z from 'zod';
import { CensusError } from '../model/census-error.ts';
import { VERSION } from '../model/version.ts';
import { toStartUrl } from '../url/start-url.ts';

export const MOST_URLS = 10_000_000;
const SECONDS_A_WEEK = 604_800;

/** The HTTP client owns these: a user's value would break the message framing. */
const FRAMING_HEADERS = /^(connection|content-length|expect|keep-alive|transfer-encoding|upgrade)$/i;

function isSendable(name: string, value: string): boolean {
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return !FRAMING_HEADERS.test(name);
  } catch {
    return false;
  }
}

const startUrl = z.string().refine((text) => toStartUrl(text) !== null, 'must be an http or https URL');
const phrases = z
  .array(
    z
      .string()
      .max(200)
      .regex(/[^\s\u00ad]/, 'must not be blank'),
  )
  .max(100);
const patterns = z.array(z.string().min(1).max(1000)).max(200);

const headers = z.record(z.string(), z.string().max(8000)).superRefine((given, context) => {
  for (const [name, value] of Object.entries(given)) {
    // The message repeats neither part: a mistyped header may hold its secret in either.
    if (!isSendable(name, value)) context.addIssue('holds a name or a value that cannot be sent as an HTTP header');
  }
});

/** One schema for flags, settings files and the API. Defaults live here alone. */
export const settingsSchema = z.strictObject({
  urls: z.array(startUrl).min(1).max(1000).describe('Where the crawl starts.'),
  words: phrases.default([]).describe('Words or phrases to count in visible text.'),
  concurrency: z.int().min(1).max(256).default(8).describe('Requests in flight per host.'),
  rate: z.number().min(0.01).optional().describe('Requests a second per host, evenly spaced.'),
  timeout: z.number().positive().max(3600).default(30).describe('Seconds for one whole request.'),
  maxUrls: z.int().min(1).max(MOST_URLS).default(1_000_000).describe("The most of the site's URLs to request."),
  maxDepth: z.int().min(0).max(MOST_URLS).optional().describe('The most clicks from a start URL.'),
  maxTime: z.number().positive().max(SECONDS_A_WEEK).optional().describe('Seconds after which the crawl stops.'),
  include: patterns.default([]).describe("Globs that the site's URLs must match."),
  exclude: patterns.default([]).describe('Globs of URLs not to request.'),
  dropParams: patterns.default([]).describe("Globs of query parameter names to remove from the site's links."),
  order: z.enum(['breadth', 'depth', 'best']).optional().describe('What to request first.'),
  focus: phrases.default([]).describe('The topic of a focused crawl.'),
  external: z.boolean().default(true).describe('Check links to other sites.'),
  fragments: z.boolean().default(true).describe('Check #fragments.'),
  sitemap: z.boolean().default(true).describe('Read sitemaps.'),
  store: z.boolean().default(true).describe('Keep the pages as WARC.'),
  ignoreRobots: z.boolean().default(false).describe('Ignore the rules and the delay in robots.txt.'),
  headers: headers.default({}).describe("Headers for the start URLs' origins. They are never written out."),
  userAgent: z
    .string()
    .min(1)
    .max(1000)
    .refine((value) => isSendable('user-agent', value), 'cannot be sent as an HTTP header')
    .default(`sitecensus/${VERSION}`)
    .describe('The User-Agent header.'),
  failOn: z.enum(['dead', 'new', 'none']).default('dead').describe('What makes the command exit with 1.'),
});

export type SettingsInput = z.input<typeof settingsSchema>;
export type Order = NonNullable<SettingsInput['order']>;

/** Settings with every default filled in and every secret taken out, so they are safe to write anywhere. */
export type Settings = Omit<z.output<typeof settingsSchema>, 'headers' | 'order'> & { order: Order };

export interface Secrets {
  /** By lower-case name. */
  headers: Record<string, string>;
  /** `Authorization` values by origin, from the passwords in start URLs. */
  logins: Record<string, string>;
}

/** A setting that is wrong. `key` is its name in the API and in settings files. */
export class SettingsError extends CensusError {
  readonly key: string;
  readonly problem: string;

  constructor(key: string, problem: string) {
    super(`${key}: ${problem}`);
    this.key = key;
    this.problem = problem;
  }
}

export function hasSecrets(secrets: Secrets): boolean {
  return Object.keys(secrets.headers).length + Object.keys(secrets.logins).length > 0;
}

/** Failing on new breakage needs a baseline that the user chose, not the default one. */
export function checkBaselineGiven({ failOn }: Settings, baseline: string | undefined): void {
  if (failOn === 'new' && baseline === undefined) throw new SettingsError('failOn', '"new" needs --baseline');
}

/** Checks settings and parts them from their secrets. Throws a `SettingsError`. */
export function parseSettings(input: unknown): { settings: Settings; secrets: Secrets } {
  const parsed = settingsSchema.safeParse(input);
  if (!parsed.success) throw describeIssue(parsed.error.issues);

  const { headers: given, order = parsed.data.focus.length > 0 ? 'best' : 'breadth', ...rest } = parsed.data;
  if (rest.focus.length > 0 && order !== 'best') throw new SettingsError('order', 'a focused crawl needs "best"');
  if (rest.maxDepth !== undefined && order !== 'breadth') {
    throw new SettingsError('maxDepth', 'works in breadth order only');
  }

  const starts = rest.urls.flatMap((text) => toStartUrl(text) ?? []);
  return {
    settings: { ...rest, order, urls: [...new Set(starts.map(({ url }) => url))], words: [...new Set(rest.words)] },
    secrets: {
      headers: Object.fromEntries(Object.entries(given).map(([name, value]) => [name.toLowerCase(), value])),
      logins: Object.fromEntries(starts.flatMap(({ url, login }) => (login ? [[new URL(url).origin, login]] : []))),
    },
  };
}

function describeIssue(issues: z.core.$ZodIssue[]): SettingsError {
  // A misspelt key comes first: it is often why a required one seems to be missing.
  const unknown = issues.find((issue) => issue.code === 'unrecognized_keys');
  if (unknown) return new SettingsError(unknown.keys.join(', '), 'is not a setting');
  const { path = [], message = '' } = issues[0] ?? {};
  return new SettingsError(String(path[0] ?? 'settings'), message.replace(/^Invalid (input|option): /, ''));
}
