import { CensusError } from '../model/census-error.ts';
import type { Finding } from '../model/finding.ts';
import type { Folder } from '../model/ports.ts';
import {
  type AdviceRow,
  type ChangeRow,
  handedOnSchema,
  REPORT_FORMAT,
  type StoredReport,
  storedReportSchema,
  type UrlRow,
} from './report-format.ts';

const SLICE_BYTES = 1 << 22;
/** A crawl that ended at its start page has one row for all the dead URLs that it hands on. */
const LONGEST_LINE = 1 << 29;

/** An earlier run's `report.json`, as any release wrote it. `name` is what to call its folder in a message. */
export async function readReport(folder: Folder, name: string): Promise<StoredReport> {
  const report = await findReport(folder, name);
  if (!report) throw new CensusError(`${name} holds no report.json.`);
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
  if (storedReportSchema.safeParse(report).success) return report as StoredReport;
  throw new CensusError(`${name} holds a report.json that is not a sitecensus report.`);
}

interface Rows<Row> {
  rows: Row[];
  /** Where the next rows start; `null` at the file's end. */
  offset: number | null;
}

const isUrlRow = (row: UrlRow): boolean =>
  typeof row?.url === 'string' && (!(row.unreachedDead || row.unseenProblems) || handedOnSchema.safeParse(row).success);

/** Some whole rows of `urls.jsonl`, from `offset` on. */
export function readUrlRows(folder: Folder, offset: number): Promise<Rows<UrlRow>> {
  return readRows(folder, 'urls.jsonl', offset, isUrlRow);
}

/** All rows of a report's `urls.jsonl`, some at a time. */
export async function* allUrlRows(folder: Folder): AsyncGenerator<UrlRow[]> {
  for (let offset: number | null = 0; offset !== null; ) {
    const slice: Rows<UrlRow> = await readRows(folder, 'urls.jsonl', offset, isUrlRow, 'The report');
    yield slice.rows;
    offset = slice.offset;
  }
}

export function readProblemRows(folder: Folder, offset: number): Promise<Rows<Finding>> {
  return readRows(
    folder,
    'problems.jsonl',
    offset,
    (row) => typeof row?.url === 'string' && typeof row.page === 'string',
  );
}

export function readAdviceRows(folder: Folder, offset: number): Promise<Rows<AdviceRow>> {
  return readRows(
    folder,
    'advice.jsonl',
    offset,
    (row) => typeof row?.url === 'string' && typeof row.rule === 'string',
  );
}

export function readChangeRows(folder: Folder, offset: number): Promise<Rows<ChangeRow>> {
  return readRows(folder, 'changes.jsonl', offset, (row) => typeof row?.url === 'string');
}

async function readRows<Row>(
  folder: Folder,
  name: string,
  offset: number,
  isRow: (row: Row) => boolean,
  owner = 'The baseline',
): Promise<Rows<Row>> {
  for (let size = SLICE_BYTES; size <= LONGEST_LINE; size *= 2) {
    const slice = await folder.store.read(folder.prefix + name, { start: offset, end: offset + size });
    if (!slice) throw new CensusError(`${owner} holds no ${name}.`);
    const isLast = slice.length < size;
    const end = isLast ? slice.length : slice.lastIndexOf('\n') + 1;
    if (end === 0 && !isLast) continue;
    const lines = new TextDecoder().decode(slice.subarray(0, end)).split('\n');
    const rows = lines.filter((line) => line.trim() !== '').map((line) => parseJson(line, `${owner}'s ${name}`) as Row);
    if (!rows.every(isRow)) break;
    return { rows, offset: isLast ? null : offset + end };
  }
  throw new CensusError(`${owner}'s ${name} does not hold a URL on each line.`);
}

function parseJson(json: Buffer | string, name: string): unknown {
  try {
    return JSON.parse(typeof json === 'string' ? json : new TextDecoder().decode(json));
  } catch {
    throw new CensusError(`${name} is damaged, or is not UTF-8 JSON.`);
  }
}
