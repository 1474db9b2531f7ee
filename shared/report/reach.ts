import * as z from 'zod';
import type { StoppedBy, StoredReport } from '../format/report-format.ts';
import { hash32 } from '../tables/fingerprint-set.ts';
import { isPlaceholder, isSameSite } from '../url/mount.ts';
import { originOf } from '../url/url-parts.ts';

const patterns = z.array(z.number()).describe('A hash of each pattern.');

/** How much of its site a run may look at. It is small, since each run's record has it. */
export const reachSchema = z.object({
  starts: z.array(z.number()).optional().describe("A hash of each start URL's path. Folders and lists have none."),
  include: patterns,
  exclude: patterns,
  off: z.array(z.string()).optional().describe('Which of external, sitemap, documents and fragments were off.'),
  maxDepth: z.int().optional(),
  maxUrls: z.int().optional(),
  maxTime: z.number().optional(),
  loggedIn: z.boolean().optional(),
});

export type Reach = z.infer<typeof reachSchema>;

interface Scope extends Partial<Pick<StoredReport, 'settings' | 'loggedIn' | 'reasons'>> {
  folders?: unknown;
  list?: unknown;
}

/** Each of these finds URLs. */
const SOURCES = ['external', 'sitemap', 'documents'];
const LIMITS = { 'max-depth': 'maxDepth', 'max-urls': 'maxUrls', 'max-time': 'maxTime' } as const;
/** A run with more start URLs is known by these, as its record must stay small. */
const MOST_STARTS = 20;

const texts = (given: unknown): string[] => [given ?? []].flat().map(String);

/** Of a run, a report of any release, or a site's settings as they were given. */
export function reachOf({ settings = {}, loggedIn, reasons, folders, list }: Scope): Reach {
  // Before `loggedIn`, only a skipped action showed a log-in.
  if (reasons?.skipped['unsafe-action']) loggedIn ??= true;
  const hashes = (given: unknown): number[] => texts(given).map((pattern) => hash32(pattern));
  const starts = folders || list ? [] : texts(settings.urls).filter((url) => !isPlaceholder(url));
  // By path, so that a staging site starts where the live one does.
  const paths = starts.map((url) => url.slice(originOf(url).length) || '/');
  const limits = Object.values(LIMITS).flatMap((key) =>
    typeof settings[key] === 'number' ? [[key, settings[key]]] : [],
  );
  return {
    ...(paths.length > 0 && { starts: hashes(paths.sort().slice(0, MOST_STARTS)) }),
    include: hashes(settings.include),
    exclude: hashes(settings.exclude),
    off: [...SOURCES, 'fragments'].filter((key) => settings[key] === false),
    ...Object.fromEntries(limits),
    ...(loggedIn !== undefined && { loggedIn }),
  };
}

const hasAll = <Item>(all: Item[] = [], some: Item[] = []): boolean => some.every((one) => all.includes(one));

/** Whether both have the same patterns and depth, and treat other sites alike: what a baseline must share with its run. */
export function hasSameBounds(one: Reach, other: Reach): boolean {
  const isSame = (key: 'include' | 'exclude'): boolean => hasAll(one[key], other[key]) && hasAll(other[key], one[key]);
  const staysOnSite = ({ off = [] }: Reach): boolean => off.includes('external');
  return (
    isSame('include') && isSame('exclude') && one.maxDepth === other.maxDepth && staysOnSite(one) === staysOnSite(other)
  );
}

/** A site may hide a page from a guest in any way: by a redirect, a 404 or a link left out. */
export const lacksLogIn = (one: Reach, other: Reach): boolean => other.loggedIn === true && one.loggedIn === false;

/** What an earlier release did not record is no difference. */
export const differsInLogIn = (one: Reach, other: Reach): boolean => lacksLogIn(one, other) || lacksLogIn(other, one);

/** Whether the other may look at URLs that the one does not, though both start alike and no limit cuts them. */
export function leavesOut(one: Reach, other: Reach): boolean {
  const sourcesOff = one.off?.filter((key) => SOURCES.includes(key));
  return (
    !hasAll(other.exclude, one.exclude) ||
    (one.include.length > 0 && (other.include.length === 0 || !hasAll(one.include, other.include))) ||
    !hasAll(other.off, sourcesOff) ||
    lacksLogIn(one, other)
  );
}

/** The same for problems, some of which lie in no URL of their own. */
export const checksLess = (one: Reach, other: Reach): boolean => leavesOut(one, other) || !hasAll(other.off, one.off);

/** Whether the other starts at a page to which the one's links may not lead. */
export const startsElsewhere = (one: Reach, other: Reach): boolean =>
  one.starts !== undefined && !hasAll(one.starts, other.starts);

/** Whether the other allows more of what stopped the one. A limit that stopped nothing makes no difference. */
export function stopsSooner(one: Reach, other: Reach, stoppedBy?: StoppedBy | null): boolean {
  const isLower = (key: (typeof LIMITS)[keyof typeof LIMITS]): boolean =>
    (one[key] ?? Number.POSITIVE_INFINITY) < (other[key] ?? Number.POSITIVE_INFINITY);
  // The depth may have cut it too.
  return Object.entries(LIMITS).some(([stop, key]) => stop === stoppedBy && (isLower(key) || isLower('maxDepth')));
}

/** Whether a run would have met all that another did, had it still been there. */
export function sawAllOf(one: StoredReport, other: StoredReport): boolean {
  const reaches = [reachOf(one), reachOf(other)] as const;
  return (
    one.complete && (!one.list || other.list !== undefined) && !leavesOut(...reaches) && !startsElsewhere(...reaches)
  );
}

/**
 * Whether one run read the pages as a member and the other as a guest. A member is shown more amid the content, such as
 * a button to edit each section, and no text tells that from an edit. A password or a header for another address only
 * opens a door, as to a staging site.
 */
export function isMemberAndGuest(one: Scope, other: Scope): boolean {
  const [start, otherStart] = [one, other].map(({ settings }) => texts(settings?.urls)[0]);
  const hasForm = [one, other].some(({ settings }) => settings?.login !== undefined);
  return differsInLogIn(reachOf(one), reachOf(other)) && (hasForm || isSameSite(start ?? '', otherStart ?? ''));
}
