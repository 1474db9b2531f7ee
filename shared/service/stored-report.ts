import { findReport } from '../format/read-rows.ts';
import type { StoredReport } from '../format/report-format.ts';
import { POSSIBLE_FILES } from '../report/writers/writers.ts';
import type { SharedStore } from './ports.ts';
import { reportPrefix } from './store-layout.ts';

export function reportOf(store: SharedStore, crawlId: string): Promise<StoredReport | null> {
  return findReport({ store, prefix: reportPrefix(crawlId) }, `Crawl ${crawlId}`);
}

/** The files beside `pages/` that a crawl has, with report.json last. An earlier release wrote fewer. */
export async function reportFilesOf(store: SharedStore, crawlId: string): Promise<string[]> {
  const names = await store.namesIn(reportPrefix(crawlId));
  return POSSIBLE_FILES.filter((name) => names.includes(name));
}
