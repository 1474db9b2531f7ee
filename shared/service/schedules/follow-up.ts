import type { StoredReport } from '../../format/report-format.ts';
import { POSSIBLE_FILES } from '../../report/writers/writers.ts';
import type { Crawl } from '../crawl-record.ts';
import type { Cloud } from '../ports.ts';
import { latestPrefix, reportPrefix } from '../store-layout.ts';
import { copyReport, reportFilesOf } from '../stored-report.ts';

/** What a scheduled crawl leaves behind: the newest report, and the next baseline. */
export async function followUp(cloud: Cloud, name: string, crawl: Crawl, report: StoredReport): Promise<void> {
  if (crawl.state !== 'done') return;

  const { store, scheduleNotes } = cloud;
  const latest = latestPrefix(name);
  const files = await reportFilesOf(store, crawl.id);
  await store.remove(POSSIBLE_FILES.filter((file) => !files.includes(file)).map((file) => latest + file));
  await copyReport(store, reportPrefix(crawl.id), files, latest);

  // A schedule that always meets a limit has no complete run, so a cut one serves until there is one
  // that it can be compared with.
  const { baseline } = await scheduleNotes.read(name);
  if (report.complete || !baseline?.complete || report.changes?.baseline.id !== baseline.crawlId) {
    await scheduleNotes.note(name, { baseline: { crawlId: crawl.id, complete: report.complete } });
  }
}
