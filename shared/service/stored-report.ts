import { reportPrefix } from '../aws/bucket-layout.ts';
import type { Store } from '../model/ports.ts';
import type { Report } from '../report/report-format.ts';

/** `null` until the whole report is written, since report.json comes last. */
export async function readReport(store: Store, crawlId: string): Promise<Report | null> {
  const json = await store.read(`${reportPrefix(crawlId)}report.json`);
  return json && JSON.parse(json.toString());
}
