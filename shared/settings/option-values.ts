import { validateHeaderName, validateHeaderValue } from 'node:http';
import * as z from 'zod';
import { toStartUrl } from '../url/start-url.ts';
import { readDay } from './typed-day.ts';

// The kinds of value that options take.

/** The HTTP client owns these: a user's value would break the message framing. */
const FRAMING_HEADERS = /^(connection|content-length|expect|keep-alive|transfer-encoding|upgrade)$/i;

export function isSendable(name: string, value: string): boolean {
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return !FRAMING_HEADERS.test(name);
  } catch {
    return false;
  }
}

export const startUrl = z.string().refine((text) => toStartUrl(text) !== null, 'must be an http or https URL');
export const phrase = z
  .string()
  .max(200)
  .regex(/[^\s\u00ad]/, 'must not be blank');
export const phrases = z.array(phrase).max(100);
const pattern = z.string().min(1).max(1000);
export const patterns = z.array(pattern).max(200);

/** The rules know which names there are, and `failPolicyOf` checks them. */
export const failName = z.string().max(1000);

/** One text with commas, as it is typed and as every release has stored it. */
export function joinNames(names: string | string[]): string {
  return [
    ...new Set(
      String(names)
        .toLowerCase()
        .match(/[^\s,]+/g),
    ),
  ].join(',');
}

/** A YAML library gives its caller a `Date`. */
const day = z.preprocess(
  (given: string | Date) => (given instanceof Date ? given.toJSON() : given),
  z
    .string()
    .overwrite((typed) => readDay(typed) ?? typed)
    .refine((typed) => readDay(typed) !== null, 'must be a date that can be read in one way only, such as 2027-03-31'),
);

const acceptEntry = z.strictObject({
  url: pattern.describe('A glob of faulty URLs, with their fragments.'),
  page: pattern.optional().describe('A glob of the pages or files on which it is accepted.'),
  owner: z.string().max(100).optional().describe('Only where it is the problem of this one of the owners.'),
  status: z.int().min(100).max(999).optional().describe('Only while it answers with this status.'),
  exact: z
    .boolean()
    .optional()
    .describe('Its url and page are no globs, and links that redirect to url are left open.'),
  unlessDead: z.boolean().optional().describe('Only while its problem is a lesser one than a dead link.'),
  reason: z.string().max(1000).optional().describe('Your own note.'),
  until: day.optional().describe('The last day, in UTC, on which it is accepted.'),
  since: day.optional().describe("Written by the console: it is one of the site's own, since this day."),
});

export type AcceptEntry = z.output<typeof acceptEntry>;

export const acceptItem = z
  .union([pattern, acceptEntry], 'each entry is a pattern, or has url and any of page, status, reason and until')
  .transform((item): AcceptEntry => (typeof item === 'string' ? { url: item } : item));

export const ownerName = z
  .string()
  .trim()
  .min(1, 'a name must not be blank')
  .max(100, 'a name may have at most 100 characters')
  .refine((name) => !/^([/*]|https?:)/.test(name), "the name comes first, as in law: ['/law/*']")
  .refine((name) => name !== '__proto__' && !/\p{Cc}/u.test(name), 'this cannot be a name');

const areDistinct = (texts: string[]): boolean => new Set(texts).size === texts.length;
const ownedPattern = z.string().trim().min(1).max(1000);
const ownedPatterns = z
  .union([z.array(ownedPattern).max(200), ownedPattern], 'each owner has a pattern or a list of patterns')
  .transform((given) => [...new Set([given].flat())]);

export const owners = z
  .record(ownerName, ownedPatterns, {
    error: (issue) => (issue.code === 'invalid_key' ? issue.issues[0]?.message : undefined),
  })
  .refine((given) => Object.keys(given).length <= 200, 'there may be at most 200 owners')
  .refine(
    (given) => areDistinct(Object.keys(given).map((name) => name.toLowerCase().normalize())),
    'two names differ only in their letter case',
  )
  .refine((given) => areDistinct(Object.values(given).flat()), 'one pattern is given to two owners');

export const headers = z.record(z.string(), z.string().max(8000)).refine(
  (given) => Object.entries(given).every(([name, value]) => isSendable(name, value)),
  // The message repeats neither part: a mistyped header may hold its secret in either.
  'holds a name or a value that cannot be sent as an HTTP header',
);

export const credential = z.string().min(1).max(1000);

export const webhookUrl = z
  .string()
  .trim()
  .max(4000)
  .refine((text) => /^https?:\/\/\S+$/i.test(text) && URL.canParse(text), 'must be a whole http or https URL');
