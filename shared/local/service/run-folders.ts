import { hash } from 'node:crypto';
import { lstatSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { findReport, upgraded } from '../../format/read-rows.ts';
import type { StoredReport } from '../../format/report-format.ts';
import { reachOf } from '../../report/reach.ts';
import { lockedHosts } from '../../service/admission.ts';
import { endingOf } from '../../service/close-crawl.ts';
import { CRAWL_ID, type CrawlRecord } from '../../service/crawl-record.ts';
import { siteName } from '../../service/sites/site-record.ts';
import { findSecretParams, redactor } from '../../url/secret-params.ts';
import { localFolder, REPORTS } from '../report-places.ts';

/** A report on disk, as the API lists it. */
export interface RunFolder {
  path: string;
  record: CrawlRecord;
}

/** Links are not followed, so nothing outside the reports' folder is ever a run. */
function foldersIn(path: string): string[] {
  try {
    return readdirSync(path, { withFileTypes: true }).flatMap((one) => (one.isDirectory() ? join(path, one.name) : []));
  } catch {
    return [];
  }
}

function versionOf(path: string): string | undefined {
  try {
    const stats = lstatSync(join(path, 'report.json'), { throwIfNoEntry: false });
    return stats?.isFile() ? `${stats.mtimeMs} ${stats.size}` : undefined;
  } catch {
    return undefined;
  }
}

function recordOf(path: string, report: StoredReport): CrawlRecord {
  const { id, startUrls, startedAt, finishedAt, counts, changes } = report;
  const isOfFolder = upgraded(report).folderUrls.length > 0 && dirname(path) !== REPORTS;
  return {
    id,
    ...endingOf(report),
    // The first release wrote secret parameters.
    url: redactor(findSecretParams(startUrls))(startUrls[0] ?? ''),
    site: isOfFolder ? siteName(basename(dirname(path))) : undefined,
    hosts: lockedHosts(startUrls),
    only: report.list && 'list',
    reach: reachOf(report),
    baseline: changes?.baseline.id,
    startedAt,
    updatedAt: finishedAt,
    finishedAt,
    progress: { done: counts.urls + counts.external, queued: 0, dead: counts.dead + counts.externalDead },
    requestHash: '',
  };
}

/** The reports under `./sitecensus-reports`, whoever made them. Each is read again only when it has changed. */
export class RunFolders {
  private readonly read = new Map<string, { version: string; record: CrawlRecord | null }>();

  /** By id, the newest first. A folder whose report.json can't be read is left out. */
  async scan(): Promise<Map<string, RunFolder>> {
    const found: RunFolder[] = [];
    // `fetch` puts a report directly in the reports' folder.
    for (const path of foldersIn(REPORTS).flatMap((top) => (versionOf(top) ? top : foldersIn(top)))) {
      const record = await this.recordAt(path);
      if (record) found.push({ path, record });
    }
    const runs = new Map<string, RunFolder>();
    for (const { path, record } of found.sort((a, b) => b.record.startedAt.localeCompare(a.record.startedAt))) {
      // A copy of a report has its original's id.
      const id = CRAWL_ID.test(record.id) && !runs.has(record.id) ? record.id : hash('sha256', path).slice(0, 20);
      runs.set(id, { path, record: { ...record, id } });
    }
    return runs;
  }

  private async recordAt(path: string): Promise<CrawlRecord | null> {
    const version = versionOf(path);
    if (version && this.read.get(path)?.version !== version) {
      const reading = findReport(localFolder(path), path).then((report) => report && recordOf(path, report));
      this.read.set(path, { version, record: await reading.catch(() => null) });
    }
    return (version && this.read.get(path)?.record) || null;
  }
}
