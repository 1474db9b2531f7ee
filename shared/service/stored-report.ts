import { findReport } from '../format/read-rows.ts';
import type { StoredReport } from '../format/report-format.ts';
import type { Store } from '../model/ports.ts';
import { POSSIBLE_FILES } from '../report/writers/writers.ts';
import type { SharedStore } from './ports.ts';
import type { Run } from './site.ts';
import { reportPrefix } from './store-layout.ts';

export const runAt = (store: Store, prefix: string): Run => ({ name: prefix, folder: { store, prefix } });

export function reportOf(store: SharedStore, crawlId: string): Promise<StoredReport | null> {
  return findReport({ store, prefix: reportPrefix(crawlId) }, `Crawl ${crawlId}`);
}

/** The files beside `pages/` that a crawl has, with report.json last. An earlier release wrote fewer. */
export async function reportFilesOf(store: SharedStore, crawlId: string): Promise<string[]> {
  const names = await store.namesIn(reportPrefix(crawlId));
  return POSSIBLE_FILES.filter((name) => names.includes(name));
}

/** The store copies the files itself, so none passes through the function. */
export async function copyReport(store: SharedStore, from: string, names: string[], to: string): Promise<void> {
  const present = await store.namesIn(from);
  for (const name of names) if (present.includes(name)) await store.join(to + name, [from + name]);
}
