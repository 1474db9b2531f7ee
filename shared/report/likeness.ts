import type { StoredReport } from '../format/report-format.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { Subject } from '../settings/subject.ts';
import { isPlaceholder, isSameSite, mountOf } from '../url/mount.ts';
import { findSecretParams, redactor } from '../url/secret-params.ts';
import { differsInLogIn, hasSameBounds, reachOf } from './reach.ts';

/** What a run looks at, and how far. */
export type RunScope = Pick<CrawlSpec, 'settings' | 'loggedIn' | 'mounts' | 'list' | 'place'>;

/** Order and repeats make no difference. */
export const areSame = (one: unknown[], other: unknown[]): boolean =>
  JSON.stringify([...new Set(one)].sort()) === JSON.stringify([...new Set(other)].sort());

/** Whether an earlier run may serve as a baseline unasked. What an older report does not say does not speak against it. */
export function isAlike(report: StoredReport, now: RunScope): boolean {
  const reaches = [reachOf(report), reachOf(now)] as const;
  return (
    hasSameBounds(...reaches) && !differsInLogIn(...reaches) && isInSamePlace(report, now) && startsAlike(report, now)
  );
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

function startsAlike({ startUrls: written, folders }: StoredReport, { settings, mounts, list }: RunScope): boolean {
  // The first release wrote secret parameters.
  const redact = redactor(findSecretParams(written));
  const startUrls = written.map((url) => redact(url));
  // A list's start URL only names the host of its first row, and rows come and go.
  if (list) return list.file !== undefined || isSameSite(startUrls[0] ?? '', settings.urls[0] ?? '');
  const served = startUrls.filter((url) => !mountOf(folders, url) && !isPlaceholder(url));
  return areSame(served, new Subject({ mounts }).served(settings.urls));
}
