import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { constants, gunzipSync } from 'node:zlib';
import { OWNERS_FOLDER, type StoredReport } from '../format/report-format.ts';
import { storedRowSchema } from '../format/row-format.ts';
import { POSSIBLE_FILES } from '../report/writers/writers.ts';
import { INDEX_LINES, type IndexKind, indexName } from '../storage/cdxj.ts';
import { warcName } from './disk-archive.ts';
import { DiskStore } from './disk-store.ts';
import { ifMissing } from './durable-file.ts';
import { parseJson, readJson } from './report-store.ts';

/** File managers leave these wherever someone looks. */
const LITTER = /^(\.DS_Store|Thumbs\.db|desktop\.ini)$/;
const LOCAL_WARC = /^pages\/\d{5}\.warc\.gz$/;
/** It holds one large file of an archive. */
const LARGE_WARC = /^pages\/large-[0-9a-f]{24}\.warc\.gz$/;
export const STACK_WARC = /^pages\/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\.warc\.gz$/;
/** How long a Lambda function may go on after its crawl has ended. */
const LATE_WORKER_MS = 900_000;

/** As much of a report.json as every release writes, a newer one too. */
export type ReportHead = Pick<
  StoredReport,
  'id' | 'stoppedBy' | 'startedAt' | 'finishedAt' | 'counts' | 'cost' | 'owners'
>;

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

export const reportEntries = (folder: string): Promise<string[]> =>
  entriesOf(folder, (name) => name === 'pages' || name === 'owners');

export async function reportIn(folder: string): Promise<ReportHead | null> {
  const report = await readJson(folder, 'report.json');
  return String(report?.generator).startsWith('sitecensus/') ? (report as ReportHead) : null;
}

interface ReportFiles {
  files: string[];
  /** Those of them that are known only by their place beside the others. */
  damaged: string[];
}

/** The files that a folder's report consists of. A name proves nothing in `pages/`: there the index says what belongs. */
export async function filesOfReport(folder: string, head?: ReportHead): Promise<ReportFiles> {
  const store = new DiskStore(folder);
  const report = head ?? (await reportIn(folder));
  if (!report && !(await hasDamagedHead(store))) return { files: [], damaged: [] };
  const urls = report?.counts?.urls ?? 0;
  const [pages, files] = [await indexesIn(store, urls, 'index'), await indexesIn(store, urls, 'files')];
  const [sound, unreadable] = [pages.sound.concat(files.sound), pages.unreadable.concat(files.unreadable)];
  const own = new Set([...POSSIBLE_FILES, ...sound]);
  const entries = await reportEntries(folder);

  // A worker on a stack can store pages too late for the index.
  const ranOnStack = report ? report.cost : sound.some((name) => STACK_WARC.test(name));
  const isOwn = async (name: string): Promise<boolean> => {
    if (LARGE_WARC.test(name)) return report !== null && isWrittenDuring(report, store, name);
    if (name.startsWith(OWNERS_FOLDER) && name.endsWith('.html'))
      return report ? (report.owners ?? []).some(({ file }) => file === name.normalize()) : isOurPage(store, name);
    if (ranOnStack && STACK_WARC.test(name))
      return report ? isWrittenDuring(report, store, name) : isInRows(store, name);
    if (unreadable.length === 0 || !LOCAL_WARC.test(name)) return false;
    // They are numbered in turn, and each page is stored once. Time tells nothing: a reused page keeps its old one.
    const number = Number.parseInt(name.slice('pages/'.length), 10);
    const startOf = (one: number): Promise<string> => firstField(store, `pages/${warcName(one)}`, 'Target-URI');
    if (number > 0 && (!own.has(`pages/${warcName(number - 1)}`) || (await startOf(number)) === (await startOf(0))))
      return false;
    return isInRows(store, name);
  };
  for (const name of entries) if (!own.has(name) && (await isOwn(name))) own.add(name);
  const damaged = [...(report ? [] : ['report.json']), ...([...own].some(isWarc) ? unreadable : [])];
  return { files: entries.filter((name) => own.has(name) || damaged.includes(name)), damaged };
}

const isWarc = (name: string): boolean => [LOCAL_WARC, STACK_WARC, LARGE_WARC].some((warc) => warc.test(name));

async function isOurPage(store: DiskStore, name: string): Promise<boolean> {
  return String(await store.read(name, { start: 0, end: 4096 })).includes(' · sitecensus</title>');
}

/** A report.json that is no JSON at all is ours if it stands beside our rows. */
async function hasDamagedHead(store: DiskStore): Promise<boolean> {
  const [head, rows] = [await store.read('report.json'), await store.read('urls.jsonl', { start: 0, end: 1 << 20 })];
  const firstRow = parseJson(String(rows).split('\n')[0]);
  return head !== null && parseJson(head) === null && storedRowSchema.safeParse(firstRow).success;
}

/** `sound` has our index files and the WARC files that they name. */
async function indexesIn(
  store: DiskStore,
  urls: number,
  kind: IndexKind,
): Promise<{ sound: string[]; unreadable: string[] }> {
  const [sound, unreadable] = [new Set<string>(), [] as string[]];
  for (let number = 0, mayGoOn = true; mayGoOn; number++) {
    const index = await store.read(indexName(number, kind));
    if (!index) break;
    const lines = String(index).trimEnd().split('\n');
    const records = lines.map((line) => parseJson(line.slice(line.indexOf(' {'))));
    const warcs = records
      .flatMap((one) => (typeof one?.offset === 'number' ? `pages/${one.filename}` : []))
      .filter(isWarc);
    // Another program's.
    if (warcs.length === 0 && records.every((record) => record?.filename)) break;
    for (const warc of warcs) sound.add(warc);
    if (warcs.length < lines.length) unreadable.push(indexName(number, kind));
    else sound.add(indexName(number, kind));
    // Only a full index has a next one.
    mayGoOn = (warcs.length < lines.length ? urls : lines.length) >= INDEX_LINES;
  }
  return { sound: [...sound], unreadable };
}

/** A field of the first record of a WARC file that has it, or nothing. */
async function firstField(store: DiskStore, warc: string, name: string): Promise<string> {
  try {
    const packed = (await store.read(warc, { start: 0, end: 8192 })) ?? '';
    const start = String(gunzipSync(packed, { finishFlush: constants.Z_SYNC_FLUSH }));
    return new RegExp(`^WARC-${name}: (\\S+)`, 'm').exec(start)?.[1] ?? '';
  } catch {
    return '';
  }
}

async function isWrittenDuring(report: ReportHead, store: DiskStore, warc: string): Promise<boolean> {
  const time = Date.parse(await firstField(store, warc, 'Date'));
  return time >= Date.parse(report.startedAt) && time <= Date.parse(report.finishedAt) + LATE_WORKER_MS;
}

async function isInRows(store: DiskStore, warc: string): Promise<boolean> {
  const url = JSON.stringify(await firstField(store, warc, 'Target-URI'));
  return Boolean((await store.read('urls.jsonl'))?.includes(`"url":${url}`));
}
