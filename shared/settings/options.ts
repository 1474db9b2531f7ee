import * as z from 'zod';
import { ARCHIVE_LIMITS } from '../model/archive.ts';
import { VERSION } from '../model/version.ts';
import {
  acceptItem,
  credential,
  failName,
  headers,
  isSendable,
  joinNames,
  owners,
  patterns,
  phrase,
  phrases,
  startUrl,
  webhookUrl,
} from './option-values.ts';

export interface Option {
  /** With its default and its description. Its type decides how the flag and the settings file are read. */
  schema: z.ZodType;
  flag?: `--${string}`;
  /** For `--help`, where the description does not suit the flag. */
  help?: string;
  /** `parseSettings` moves it from the settings to the secrets. */
  secret?: true;
}

export const MOST_URLS = 10_000_000;
const SECONDS_A_WEEK = 604_800;

/** Every option, by its key. The flags, the settings file, the JSON Schema and the API all derive from this list. */
export const OPTIONS = {
  urls: { schema: z.array(startUrl).min(1).max(1000).describe('Where the crawl starts.') },
  words: {
    schema: phrases.default([]).describe('Words or phrases to count in visible text.'),
    flag: '--word <word>',
    help: 'count a word or phrase in visible text',
  },
  concurrency: {
    schema: z
      .union([z.int().min(1).max(256), z.enum(['auto'])], 'must be a whole number from 1 to 256, or auto')
      .default(8)
      .describe('Requests in flight per host. auto starts at 8, and rises up to 64 while the replies get no slower.'),
    flag: '--concurrency <n>',
    help: 'requests in flight per host, or auto; fewer for other sites',
  },
  rate: {
    schema: z.number().min(0.01).optional().describe('Requests a second per host, evenly spaced.'),
    flag: '--rate <n>',
  },
  timeout: {
    schema: z.number().positive().max(3600).default(30).describe('Seconds for one whole request.'),
    flag: '--timeout <seconds>',
    help: 'deadline for one whole request',
  },
  maxUrls: {
    schema: z.int().min(1).max(MOST_URLS).default(1_000_000).describe("The most of the site's URLs to request."),
    flag: '--max-urls <n>',
    help: "request at most this many of the site's URLs",
  },
  maxDepth: {
    schema: z.int().min(0).max(MOST_URLS).optional().describe('The most clicks from a start URL.'),
    flag: '--max-depth <n>',
    help: 'request nothing more than this many clicks from a start URL',
  },
  maxTime: {
    schema: z.number().positive().max(SECONDS_A_WEEK).optional().describe('Seconds after which the crawl stops.'),
    flag: '--max-time <seconds>',
    help: 'stop after this long, and report what is known',
  },
  include: {
    schema: patterns.default([]).describe("Globs that the site's URLs must match."),
    flag: '--include <glob>',
    help: "request only the site's URLs that match",
  },
  exclude: {
    schema: patterns.default([]).describe('Globs of URLs not to request.'),
    flag: '--exclude <glob>',
    help: 'request no URL that matches',
  },
  dropParams: {
    schema: patterns.default([]).describe("Globs of query parameter names to remove from the site's links."),
    flag: '--drop-param <glob>',
    help: "remove a query parameter from the site's links",
  },
  order: {
    schema: z.enum(['breadth', 'depth', 'best']).optional().describe('What to request first.'),
    flag: '--order <order>',
  },
  focus: {
    schema: phrases.default([]).describe('The topic of a focused crawl.'),
    flag: '--focus <word>',
    help: 'crawl towards a topic, and store only pages that hold it',
  },
  baseUrl: {
    schema: startUrl.optional().describe('The address at which the folder will stand. Not on a stack.'),
    flag: '--base-url <url>',
    help: 'the address at which the folder will stand (default: learnt from its files)',
  },
  render: {
    schema: z.enum(['auto', 'always', 'never']).default('auto').describe('Which pages are read in a browser.'),
    flag: '--render <when>',
    help: 'read pages in a browser; auto: those that are empty without scripts',
  },
  external: { schema: z.boolean().default(true).describe('Check links to other sites.'), flag: '--no-external' },
  fragments: { schema: z.boolean().default(true).describe('Check #fragments.'), flag: '--no-fragments' },
  sitemap: { schema: z.boolean().default(true).describe('Read sitemaps.'), flag: '--no-sitemap' },
  documents: {
    schema: z.boolean().default(true).describe("Read the site's PDF and office files."),
    flag: '--no-documents',
  },
  store: { schema: z.boolean().default(true).describe('Keep the pages as WARC.'), flag: '--no-store' },
  archive: {
    schema: z.boolean().optional().describe('Also keep all else that a replay of the site needs.'),
    flag: '--archive',
  },
  maxFileMb: {
    schema: z
      .number()
      .positive()
      .max(50_000)
      .optional()
      .describe(`The largest file to archive, in MB (default: ${ARCHIVE_LIMITS.fileMb}).`),
    flag: '--max-file-mb <n>',
  },
  maxArchiveMb: {
    schema: z
      .number()
      .positive()
      .max(1e9)
      .optional()
      .describe(`The most to archive in all, in MB (default: ${ARCHIVE_LIMITS.totalMb}).`),
    flag: '--max-archive-mb <n>',
  },
  fresh: {
    schema: z.boolean().optional().describe('Download every page, even if it has not changed since the baseline.'),
    flag: '--fresh',
  },
  baseline: {
    schema: z.boolean().optional().describe('With false: compare with no earlier run, and reuse none of its pages.'),
    flag: '--no-baseline',
    help: 'compare with no earlier run, and reuse none of its pages',
  },
  ignoreRobots: {
    schema: z.boolean().default(false).describe('Ignore the rules and the delay in robots.txt.'),
    flag: '--ignore-robots',
  },
  headers: {
    schema: headers.default({}).describe("Headers for the start URLs' origins. They are never written out."),
    flag: '--header <header>',
    help: "send 'Name: value' to the start URLs' origins",
    secret: true,
  },
  login: {
    schema: z
      .string()
      .trim()
      .min(1)
      .max(2000)
      .optional()
      .describe('The page whose form to log in by: a URL or a path.'),
    flag: '--login <url>',
    help: "log in by this page's form, with SITECENSUS_USER and SITECENSUS_PASSWORD",
  },
  user: {
    schema: credential.optional().describe('The user name for that form. It is never written out.'),
    secret: true,
  },
  password: {
    schema: credential.optional().describe('The password for that form. It is never written out.'),
    secret: true,
  },
  expect: {
    schema: phrase.optional().describe('The audit is inconclusive unless a start page shows this text.'),
    flag: '--expect <text>',
  },
  userAgent: {
    schema: z
      .string()
      .min(1)
      .max(1000)
      .refine((value) => isSendable('user-agent', value), 'cannot be sent as an HTTP header')
      .default(`sitecensus/${VERSION}`)
      .describe('The User-Agent header.'),
    flag: '--user-agent <text>',
  },
  failOn: {
    schema: z
      .union([z.array(failName).max(100), failName], 'must be a name or a list of names')
      .transform(joinNames)
      .default('dead')
      .describe('The types of finding that fail the run; with "new", only those that the baseline lacks; or "none".'),
    flag: '--fail-on <types>',
    help: 'what gives exit 1, such as dead,fragment or new,dead or none',
  },
  accept: {
    schema: z.array(acceptItem).max(1000).default([]).describe('Known problems. They are listed, and fail nothing.'),
    flag: '--accept <glob>',
    help: 'list the problems of URLs that match, but let them fail nothing',
  },
  owners: {
    schema: owners.optional().describe('Who edits which pages: globs for each name. The longest that matches wins.'),
  },
  notify: {
    schema: webhookUrl.optional().describe('A chat webhook that gets the news. It is never written out.'),
    flag: '--notify <url>',
    help: 'post news to a Slack, Teams, Discord or other webhook (or set SITECENSUS_NOTIFY)',
    secret: true,
  },
  quiet: { schema: z.boolean().optional().describe('Print only news.'), flag: '--quiet' },
} satisfies Record<string, Option>;

/** The types that a user may give for a schema: itself without its wrappers or, for a union, each member. */
export function inputTypes(schema: z.core.$ZodType): z.core.$ZodType[] {
  if (schema instanceof z.ZodDefault || schema instanceof z.ZodOptional) return inputTypes(schema.unwrap());
  if (schema instanceof z.ZodPipe) return inputTypes(schema.in instanceof z.ZodTransform ? schema.out : schema.in);
  return schema instanceof z.ZodUnion ? schema.options.flatMap(inputTypes) : [schema];
}

/** No choice holds a comma, so such a list may be typed as `a,b`. */
export function isListOfChoices(type: z.core.$ZodType): boolean {
  return type instanceof z.ZodArray && (type.element instanceof z.ZodEnum || type.element === failName);
}
