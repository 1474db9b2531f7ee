import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { constants, gunzipSync } from 'node:zlib';
import type { StoredReport } from '../format/report-format.ts';
import { POSSIBLE_FILES } from '../report/writers/writers.ts';
import { INDEX_LINES, type IndexRecord, indexName, parseIndex } from '../storage/cdxj.ts';
import { DiskStore } from './disk-store.ts';
import { ifMissing } from './durable-file.ts';

/** File managers leave these wherever someone looks. */
const LITTER = /^(\.DS_Store|Thumbs\.db|desktop\.ini)$/;
const LOCAL_WARC = /^pages\/\d{5}\.warc\.gz$/;
export const STACK_WARC = /^pages\/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\.warc\.gz$/;
/** How long a Lambda function may go on after its crawl has ended. */
const LATE_WORKER_MS = 900_000;

/** As much of a report.json as every release writes, a newer one too. */
export type ReportHead = Pick<StoredReport, 'id' | 'stoppedBy' | 'startedAt' | 'finishedAt' | 'cost'>;

/** What a folder holds, as sorted paths with `/`. A subfolder that `enters` declines is one entry. Links are not followed. */
export async function entriesOf(root: string, enters: (folder: string) => boolean, prefix = ''): Promise<string[]> {
  const paths: string[][] = [];
  for (const entry of await readdir(join(root, prefix), { withFileTypes: true }).catch(ifMissing([]))) {
    const path = prefix + entry.name;
    if (entry.isDirectory()) paths.push(enters(path) ? await entriesOf(root, enters, `${path}/`) : [`${path}/`]);
    else if (!LITTER.test(entry.name)) paths.push([path]);
  }
  return paths.flat().sort();
}

export const reportEntries = (folder: string): Promise<string[]> => entriesOf(folder, (name) => name === 'pages');

/** `null` unless the file is there and is JSON. */
export async function readJson(folder: string, name: string): Promise<Record<string, unknown> | null> {
  try {
    return JSON.parse(String(await new DiskStore(folder).read(name)));
  } catch {
    return null;
  }
}

export async function reportIn(folder: string): Promise<ReportHead | null> {
  const report = await readJson(folder, 'report.json');
  return String(report?.generator).startsWith('sitecensus/') ? (report as ReportHead) : null;
}

/** The files that a folder's report consists of. A name proves nothing in `pages/`: there the index says what belongs. */
export async function filesOfReport(folder: string, report: ReportHead): Promise<string[]> {
  const store = new DiskStore(folder);
  const own = new Set(POSSIBLE_FILES);
  for (let number = 0; ; number++) {
    const warcs = warcsOfIndex(await store.read(indexName(number)));
    if (warcs.length > 0) own.add(indexName(number));
    for (const warc of warcs) own.add(warc);
    // Only a full index has a next one.
    if (warcs.length < INDEX_LINES) break;
  }
  const entries = await reportEntries(folder);
  for (const name of report.cost ? entries : []) {
    if (!own.has(name) && STACK_WARC.test(name) && (await isWrittenDuring(report, store, name))) own.add(name);
  }
  return entries.filter((name) => own.has(name));
}

/** The file of each record, or none if this is not an index of ours. */
function warcsOfIndex(index: Buffer | null): string[] {
  const warcOf = ({ filename }: IndexRecord): string => `pages/${filename}`;
  const isOurs = (record: IndexRecord): boolean =>
    typeof record.offset === 'number' && [LOCAL_WARC, STACK_WARC].some((name) => name.test(warcOf(record)));
  try {
    const records = parseIndex(String(index));
    return records.every(isOurs) ? records.map(warcOf) : [];
  } catch {
    return [];
  }
}

/** A worker on a stack can store pages too late for the index. */
async function isWrittenDuring(report: ReportHead, store: DiskStore, warc: string): Promise<boolean> {
  try {
    const packed = (await store.read(warc, { start: 0, end: 4096 })) ?? '';
    const head = gunzipSync(packed, { finishFlush: constants.Z_SYNC_FLUSH }).toString('latin1');
    const time = Date.parse(/^WARC-Date: (\S+)/m.exec(head)?.[1] ?? '');
    return time >= Date.parse(report.startedAt) && time <= Date.parse(report.finishedAt) + LATE_WORKER_MS;
  } catch {
    return false;
  }
}
