import { CensusError } from '../model/census-error.ts';
import type { Finding } from '../model/finding.ts';
import type { Folder } from '../model/ports.ts';
import { isPlaceholder } from '../url/mount.ts';
import type { DocumentRow } from './document-row.ts';
import { REPORT_FORMAT, type Report, type StoredReport, storedReportSchema } from './report-format.ts';
import { type AdviceRow, type ChangeRow, storedRowSchema, type UrlRow } from './row-format.ts';

const SLICE_BYTES = 1 << 22;
/** A crawl that ended at its start page has one row for all the dead URLs that it hands on. */
const LONGEST_LINE = 1 << 29;

/** An earlier run's `report.json`, as any release wrote it. `name` is what to call its folder in a message. */
export async function readReport(folder: Folder, name: string, advise?: () => Promise<string>): Promise<StoredReport> {
  const report = await findReport(folder, name);
  if (!report) throw new CensusError(`${name} holds no report.json.${(await advise?.()) ?? ''}`);
  return report;
}

/** The same, or `null` until the whole report is written, since `report.json` comes last. */
export async function findReport({ store, prefix }: Folder, name: string): Promise<StoredReport | null> {
  const saved = await store.read(`${prefix}report.json`);
  if (!saved) return null;
  const report = parseJson(saved, `${name}: report.json`);
  const { format } = (report ?? {}) as { format?: unknown };
  if (typeof format === 'number' && format > REPORT_FORMAT) {
    throw new CensusError(`${name} was written by a newer sitecensus (format ${format}).`);
  }
  // The API passes it on, so it stays as it was written.
  // Compiling the check would take longer than running it once.
  if (storedReportSchema.safeParse(report, { jitless: true }).success) return report as StoredReport;
  throw new CensusError(`${name} holds a report.json that is not a sitecensus report.`);
}

export type UpgradedReport = Omit<StoredReport, 'gate'> &
  Pick<Report, 'gaps' | 'problems' | 'advice' | 'documentWords'> & {
    gate: Pick<Report['gate'], 'failed'>;
    folderUrls: string[];
  };

/** Fills in what earlier releases did not write. A tally lacks the keys of whatever its release did not count. */
export function upgraded(report: StoredReport): UpgradedReport {
  const { settings, counts, changes, notes, startUrls, folders } = report;
  // In the first release only dead links could fail a run, and only a note told of an unread sitemap.
  const dead = settings.failOn === 'new' ? (changes?.newlyDead ?? 0) : counts.dead + counts.externalDead;
  const unread = notes.filter((note) => /^(?:The sitemap|Sitemaps) .* not read\./.test(note));
  return {
    gate: { failed: settings.failOn === 'none' ? 0 : dead },
    gaps: unread.length > 0 ? [{ reason: 'sitemap-unread', count: unread.length, example: startUrls[0] ?? '' }] : [],
    problems: {},
    advice: {},
    documentWords: {},
    ...report,
    folderUrls: folders?.map(({ url }) => url) ?? startUrls.filter(isPlaceholder),
  };
}

export const readBaseline = async (folder: Folder): Promise<UpgradedReport> =>
  upgraded(await readReport(folder, 'The baseline'));

export const hasFile = async ({ store, prefix }: Folder, name: string): Promise<boolean> =>
  (await store.read(prefix + name, { start: 0, end: 1 })) !== null;

interface Rows<Row> {
  rows: Row[];
  /** Where the next rows start; `null` at the file's end. */
  offset: number | null;
}

/** Says which lines are worth parsing. */
export type LineFilter = (line: string) => boolean;

const URL_FIRST = '{"url":"';

/** Passes over a line whose JSON starts with another `url` than these. */
export function linesAbout(urls: Set<string>): LineFilter {
  return (line) => {
    const start = line.indexOf('{') + URL_FIRST.length;
    if (!line.startsWith(URL_FIRST, start - URL_FIRST.length)) return true;
    const url = line.slice(start, line.indexOf('"', start));
    return urls.has(url) || url.includes('\\');
  };
}

/** Gives some whole rows of a file, from `offset` on. `owner` is what to call the report in a message. */
export type RowReader<Row> = (folder: Folder, offset: number, owner?: string, keeps?: LineFilter) => Promise<Rows<Row>>;

const hasTexts =
  (...keys: string[]) =>
  (row: unknown): boolean =>
    keys.every((key) => typeof Object(row)[key] === 'string');

export const readUrlRows = readerOf<UrlRow>('urls.jsonl', (row) => storedRowSchema.safeParse(row).success);
export const readProblemRows = readerOf<Finding>('problems.jsonl', hasTexts('url', 'page'));
export const readAdviceRows = readerOf<AdviceRow>('advice.jsonl', hasTexts('url', 'rule'));
/** Only a report that has `documents` has this file. */
export const readDocumentRows = readerOf<DocumentRow>('documents.jsonl', hasTexts('url', 'format'));
export const readChangeRows = readerOf<ChangeRow>('changes.jsonl', hasTexts('url'));

/** All rows of a file, some at a time. */
export async function* allRows<Row>(
  read: RowReader<Row>,
  folder: Folder,
  owner?: string,
  keeps?: LineFilter,
): AsyncGenerator<Row[]> {
  for (let offset: number | null = 0; offset !== null; ) {
    const slice: Rows<Row> = await read(folder, offset, owner, keeps);
    yield slice.rows;
    offset = slice.offset;
  }
}

export const allUrlRows = (folder: Folder, keeps?: LineFilter): AsyncGenerator<UrlRow[]> =>
  allRows(readUrlRows, folder, 'The report', keeps);

/** What a failed read says of a report. Throws what says nothing of it, such as that the store is out of reach. */
export function damageOf(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  if (error instanceof CensusError) return message;
  if (/^E(ACCES|IO|ISDIR|LOOP|PERM)$/.test(code)) return `A file of the baseline cannot be read: ${message}.`;
  throw error;
}

/** Reads all of a report's rows, and says by file what is wrong with them. Only `urls.jsonl` has to be there. */
export async function damageIn(folder: Folder, report: StoredReport): Promise<Map<string, string>> {
  const sum = (numbers: number[]): number => numbers.reduce((all, one) => all + one, 0);
  const { counts, problems, advice } = upgraded(report);
  const files = [
    ['urls.jsonl', readUrlRows, counts.urls + counts.external],
    ['problems.jsonl', readProblemRows, sum(Object.values(problems).map(({ places }) => places))],
    ['advice.jsonl', readAdviceRows, sum(Object.values(advice))],
  ] as const;
  const damage = new Map<string, string>();
  for (const [name, read, expected] of files) {
    try {
      if (read !== readUrlRows && !(await hasFile(folder, name))) continue;
      let found = 0;
      for await (const rows of allRows<unknown>(read, folder)) found += rows.length;
      if (found < expected) throw new CensusError(`The baseline's ${name} is cut short.`);
    } catch (error) {
      damage.set(name, damageOf(error));
    }
  }
  return damage;
}

function readerOf<Row>(name: string, isRow: (row: unknown) => boolean): RowReader<Row> {
  return async (folder, offset, owner = 'The baseline', keeps = () => true) => {
    for (let size = SLICE_BYTES; size <= LONGEST_LINE; size *= 2) {
      const slice = await folder.store.read(folder.prefix + name, { start: offset, end: offset + size });
      if (!slice) throw new CensusError(`${owner} holds no ${name}.`);
      const isLast = slice.length < size;
      const end = isLast ? slice.length : slice.lastIndexOf('\n') + 1;
      if (end === 0 && !isLast) continue;
      const lines = new TextDecoder().decode(slice.subarray(0, end)).split('\n');
      const rows = lines
        .filter((line) => keeps(line) && line.trim() !== '')
        .map((line) => parseJson(line, `${owner}'s ${name}`) as Row);
      if (!rows.every(isRow)) break;
      return { rows, offset: isLast ? null : offset + end };
    }
    throw new CensusError(`${owner}'s ${name} does not hold a URL on each line.`);
  };
}

function parseJson(json: Buffer | string, name: string): unknown {
  try {
    return JSON.parse(typeof json === 'string' ? json : new TextDecoder().decode(json));
  } catch {
    throw new CensusError(`${name} is damaged, or is not UTF-8 JSON.`);
  }
}
