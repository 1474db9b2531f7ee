import { findReport } from '../format/read-rows.ts';
import { OWNERS_FOLDER, type StoredReport } from '../format/report-format.ts';
import type { Store } from '../model/ports.ts';
import { POSSIBLE_FILES } from '../report/writers/writers.ts';
import type { SharedStore } from './ports.ts';
import type { Run } from './site.ts';
import { reportPrefix } from './store-layout.ts';

export const runAt = (store: Store, prefix: string): Run => ({ name: prefix, folder: { store, prefix } });

export function reportOf(store: SharedStore, crawlId: string): Promise<StoredReport | null> {
  return findReport({ store, prefix: reportPrefix(crawlId) }, `Crawl ${crawlId}`);
}

/** The files beside `pages/` that a report has, with report.json last. An earlier release wrote fewer. */
export async function filesAt(store: SharedStore, prefix: string): Promise<string[]> {
  const [names, owners] = await Promise.all([store.namesIn(prefix), store.namesIn(prefix + OWNERS_FOLDER)]);
  return [...owners.map((name) => OWNERS_FOLDER + name), ...POSSIBLE_FILES.filter((name) => names.includes(name))];
}

export const reportFilesOf = (store: SharedStore, crawlId: string): Promise<string[]> =>
  filesAt(store, reportPrefix(crawlId));

/** The store copies the files itself, so none passes through the function. */
export async function copyReport(store: SharedStore, from: string, names: string[], to: string): Promise<void> {
  const present = await filesAt(store, from);
  for (const name of names) if (present.includes(name)) await store.join(to + name, [from + name]);
}
