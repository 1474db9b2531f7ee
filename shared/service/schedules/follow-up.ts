import type { StoredReport } from '../../format/report-format.ts';
import type { Cloud } from '../ports.ts';
import { latestPrefix, reportPrefix } from '../store-layout.ts';
import { copyReport, filesAt, reportFilesOf } from '../stored-report.ts';

/** What a scheduled crawl leaves behind: the newest report, and the next baseline. */
export async function followUp(cloud: Cloud, name: string, crawlId: string, report: StoredReport): Promise<void> {
  const { store, scheduleNotes } = cloud;
  const latest = latestPrefix(name);
  const files = await reportFilesOf(store, crawlId);
  const stale = (await filesAt(store, latest)).filter((file) => !files.includes(file));
  await store.remove(stale.map((file) => latest + file));
  await copyReport(store, reportPrefix(crawlId), files, latest);

  // A schedule that always meets a limit has no complete run, so a cut one serves until there is one
  // that it can be compared with.
  const { baseline } = await scheduleNotes.read(name);
  if (report.complete || !baseline?.complete || report.changes?.baseline.id !== baseline.crawlId) {
    await scheduleNotes.note(name, { baseline: { crawlId, complete: report.complete } });
  }
}
