import { allUrlRows, linesAbout } from '../../format/read-rows.ts';
import type { UrlRow } from '../../format/row-format.ts';
import { localFolder } from '../../local/report-places.ts';
import type { Fault } from '../../model/finding.ts';
import { isCensusGap } from '../../model/gaps.ts';
import { isDocumentKind } from '../../model/kind.ts';
import { isUnreadReason } from '../../model/reason.ts';
import { hidesContent } from '../../report/comparing/page-fates.ts';
import { isForEditors } from '../../report/findings/written-places.ts';
import { lacksLogIn, reachOf, sawAllOf } from '../../report/reach.ts';
import { withoutHash } from '../../url/route.ts';
import { type FindingTable, type Group, tableOf } from './finding-table.ts';

type Change = 'appeared' | 'spread' | 'fixed' | 'unseen';

export interface RunChanges {
  origin: string;
  /** `unseen` are gone from the list only because the newer run did not get to see them. */
  lists: Record<Change, { total: number; items: (Fault & { type: string; places: number })[] }>;
  /** The newer run less the older. */
  moved: { pages: number; documents: number; urls: number };
}

const SHOWN = 200;

async function rowsOf(path: string, urls: Set<string>): Promise<Map<string, UrlRow>> {
  const found = new Map<string, UrlRow>();
  for await (const rows of urls.size > 0 ? allUrlRows(localFolder(path), linesAbout(urls)) : [])
    for (const row of rows) found.set(row.url, row);
  return found;
}

/** A document may answer well and still not be read. Of a scan, only the words are unknown. */
function hidesLinks({ outcome, status, kind, reason, documentWords }: UrlRow): boolean {
  const isCutShort = isUnreadReason(reason) && reason !== 'document-scanned';
  return hidesContent(outcome, status) || (outcome === 'ok' && isDocumentKind(kind) && (!documentWords || isCutShort));
}

/** That a problem is not listed again makes it fixed only if the run saw its target, or all pages that held it. */
function wasSeen(
  { rule, fault, places }: Group,
  newer: FindingTable,
  rows: Map<string, UrlRow>,
  { sawAll, isGuest }: { sawAll: boolean; isGuest: boolean },
): boolean {
  if (rule.whyOff?.(newer.report.settings)) return false;
  const target = rows.get(withoutHash(fault.url));
  if (isGuest) return target?.outcome === 'ok' && rule.checkUrl !== undefined;
  if (target && hidesContent(target.outcome, target.status)) return false;
  if (target && rule.checkUrl && target.outcome !== 'dead') return true;
  return places.every(({ page }) => {
    const row = rows.get(page);
    return row ? !hidesLinks(row) : sawAll;
  });
}

/** How the problems differ between any two runs of a site. */
export async function changes(asked: { path: string; olderPath: string }): Promise<RunChanges> {
  const [older, newer] = [await tableOf(asked.olderPath), await tableOf(asked.path)];
  const problemsOf = ({ groups }: FindingTable): [string, Group][] =>
    [...groups].filter(([, { rule }]) => isForEditors(rule));
  const pagesOf = (group?: Group): number => new Set(group?.places.map(({ page }) => page)).size;
  const gone = problemsOf(older).flatMap(([key, group]) => (newer.groups.has(key) ? [] : group));
  const named = gone.flatMap(({ fault, places }) => [withoutHash(fault.url), ...places.map(({ page }) => page)]);
  const rows = await rowsOf(asked.path, new Set(named));
  const found: Record<Change, Group[]> = { appeared: [], spread: [], fixed: [], unseen: [] };
  const sawAll = sawAllOf(newer.report, older.report) && !newer.report.gaps?.some(isCensusGap);
  const isGuest = lacksLogIn(reachOf(newer.report), reachOf(older.report));
  for (const group of gone) found[wasSeen(group, newer, rows, { sawAll, isGuest }) ? 'fixed' : 'unseen'].push(group);
  for (const [key, group] of problemsOf(newer)) {
    if (!older.groups.has(key)) found.appeared.push(group);
    else if (pagesOf(group) > pagesOf(older.groups.get(key))) found.spread.push(group);
  }
  const lists = Object.entries(found).map(([change, groups]) => {
    const items = groups
      .slice(0, SHOWN)
      .map(({ rule, fault, places }) => ({ ...fault, type: rule.id, places: places.length }));
    return [change, { total: groups.length, items }];
  });
  const moved = (figure: (table: FindingTable) => number | undefined): number =>
    (figure(newer) ?? 0) - (figure(older) ?? 0);
  return {
    origin: newer.origin,
    lists: Object.fromEntries(lists),
    moved: {
      pages: moved(({ report }) => report.kinds.html),
      documents: moved(({ report }) => (report.kinds.pdf ?? 0) + (report.kinds.doc ?? 0)),
      urls: moved(({ report }) => report.counts.urls),
    },
  };
}
