import type { StoredReport } from '../format/report-format.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { Subject } from '../settings/subject.ts';
import { isPlaceholder, isSameSite, mountOf } from '../url/mount.ts';
import { findSecretParams, redactor } from '../url/secret-params.ts';

/** What a run looks at, and how far. */
export type RunScope = Pick<CrawlSpec, 'settings' | 'loggedIn' | 'mounts' | 'list' | 'place'>;

const REACH = ['include', 'exclude', 'maxDepth', 'external'] as const;

/** Order and repeats make no difference. */
export const areSame = (one: unknown[], other: unknown[]): boolean =>
  JSON.stringify([...new Set(one)].sort()) === JSON.stringify([...new Set(other)].sort());

export function hasSameReach({ settings }: Pick<StoredReport, 'settings'>, now: RunScope): boolean {
  return REACH.every((key) => areSame([settings[key]].flat(), [now.settings[key]].flat()));
}

/** Whether an earlier run may serve as a baseline unasked. What an older report does not say does not speak against it. */
export function isAlike(stored: StoredReport, now: RunScope): boolean {
  const report = upgraded(stored);
  const { loggedIn = now.loggedIn } = report;
  return (
    loggedIn === now.loggedIn && hasSameReach(report, now) && isInSamePlace(report, now) && startsAlike(report, now)
  );
}

/** The first release wrote secret parameters. Before `loggedIn`, only a skipped action showed a log-in. */
function upgraded(report: StoredReport): StoredReport {
  const redact = redactor(findSecretParams(report.startUrls));
  const loggedIn = report.loggedIn ?? (report.reasons.skipped['unsafe-action'] ? true : undefined);
  return { ...report, loggedIn, startUrls: report.startUrls.map((url) => redact(url)) };
}

/** Folders and lists are known by where they really lie, or else by how they were named. */
function isInSamePlace({ place, list, folders, startUrls }: StoredReport, now: RunScope): boolean {
  if (Boolean(list) !== Boolean(now.list)) return false;
  if (place && now.place) return place === now.place;
  if (list) return list.file === now.list?.file;
  const paths = (now.mounts ?? []).map(({ path }) => path);
  const before = folders?.map(({ path }) => path);
  return before ? areSame(before, paths) : startUrls.some(isPlaceholder) === paths.length > 0;
}

function startsAlike({ startUrls, folders }: StoredReport, { settings, mounts, list }: RunScope): boolean {
  // A list's start URL only names the host of its first row, and rows come and go.
  if (list) return list.file !== undefined || isSameSite(startUrls[0] ?? '', settings.urls[0] ?? '');
  const served = startUrls.filter((url) => !mountOf(folders, url) && !isPlaceholder(url));
  return areSame(served, new Subject({ mounts }).served(settings.urls));
}
