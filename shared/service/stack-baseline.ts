import { COMPARED_FILES, keptPrefix } from '../format/kept-baseline.ts';
import { damageOf, readUrlRows } from '../format/read-rows.ts';
import { defaultBaseline, type EarlierRun } from '../report/default-baseline.ts';
import type { Subject } from '../report/likeness.ts';
import type { SharedStore } from './ports.ts';
import { latestPrefix, reportPrefix, workPrefix } from './store-layout.ts';

/** A crawl to compare with, and where its files are. */
export interface StackBaseline {
  id: string;
  prefix: string;
}

/** A schedule's last run, if that is like the next. Where its report is gone or damaged, the schedule's own copy serves. */
export async function baselineOfSchedule(
  store: SharedStore,
  name: string,
  lastId: string,
  subject: Subject,
): Promise<{ baseline?: StackBaseline; notes: string[] }> {
  const places = [reportPrefix(lastId), latestPrefix(name)].map((prefix) => ({
    name: prefix,
    folder: { store, prefix },
  }));
  // There is no time to read it all here. Report passes over damage further in.
  const faultOf = ({ folder }: EarlierRun): Promise<string | undefined> =>
    readUrlRows(folder, 0).then(() => undefined, damageOf);
  const { baseline, notes } = await defaultBaseline(places, subject, { takesCut: true, faultOf });
  return { baseline: baseline ? { id: baseline.report.id, prefix: baseline.folder.prefix } : undefined, notes };
}

/** The store copies the files itself, so none passes through the function. */
export async function keepBaseline(store: SharedStore, { prefix }: StackBaseline, crawlId: string): Promise<void> {
  const present = await store.namesIn(prefix);
  for (const name of COMPARED_FILES.filter((one) => present.includes(one)))
    await store.join(keptPrefix(workPrefix(crawlId)) + name, [prefix + name]);
}
