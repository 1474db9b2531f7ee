import type { Store } from '../../model/ports.ts';
import type { ChangeRow, StoredReport } from '../../report/report-format.ts';
import { POSSIBLE_FILES } from '../../report/writers/writers.ts';
import type { Crawl } from '../crawl-record.ts';
import type { Cloud } from '../ports.ts';
import { latestPrefix, reportPrefix } from '../store-layout.ts';
import { reportFilesOf } from '../stored-report.ts';
import { breakageNotice, failureNotice, newsIn, URLS_A_NOTICE } from './notice.ts';

const BYTES_A_READ = 2 ** 22;

/** What a scheduled crawl leaves behind: the newest report, the next baseline, and a notice if there is news. */
export async function followUp(cloud: Cloud, name: string, crawl: Crawl, report: StoredReport | null): Promise<void> {
  if (crawl.state === 'failed') return cloud.notices.publish(failureNotice(name, crawl));
  if (crawl.state !== 'done' || !report) return;

  const { store, scheduleNotes } = cloud;
  const prefix = reportPrefix(crawl.id);
  const latest = latestPrefix(name);
  const files = await reportFilesOf(store, crawl.id);
  await store.remove(POSSIBLE_FILES.filter((file) => !files.includes(file)).map((file) => latest + file));
  for (const file of files) await store.join(latest + file, [prefix + file]);

  // A schedule that always meets a limit has no complete run, so a cut one serves until there is one.
  const { baseline } = await scheduleNotes.read(name);
  if (report.complete || !baseline?.complete || String(baseline.hosts) !== String(crawl.hosts)) {
    await scheduleNotes.note(name, { baseline: { crawlId: crawl.id, hosts: crawl.hosts, complete: report.complete } });
  }

  if (newsIn(report) === 0) return;
  const urls = await firstNewlyDead(store, `${prefix}changes.jsonl`, Math.min(newsIn(report), URLS_A_NOTICE));
  await cloud.notices.publish(breakageNotice(name, report, urls, store.addressOf(prefix)));
}

/** The file has a row for each added URL too, so it may be far too large to read at once. */
async function firstNewlyDead(store: Store, key: string, wanted: number): Promise<string[]> {
  const urls: string[] = [];
  for (let start = 0; urls.length < wanted; ) {
    const bytes = await store.read(key, { start, end: start + BYTES_A_READ });
    const wholeLines = (bytes?.lastIndexOf('\n') ?? -1) + 1;
    if (!bytes || wholeLines === 0) break;
    for (const line of bytes.toString('utf8', 0, wholeLines - 1).split('\n')) {
      const { change, url, accepted }: ChangeRow = JSON.parse(line);
      if (change === 'newlyDead' && !accepted) urls.push(url);
    }
    start += wholeLines;
  }
  return urls;
}
