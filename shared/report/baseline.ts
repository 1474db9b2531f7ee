import { CensusError } from '../model/census-error.ts';
import type { Folder } from '../model/ports.ts';
import { REPORT_FORMAT, type StoredReport, storedReportSchema, type UrlRow } from './report-format.ts';

const SLICE_BYTES = 1 << 22;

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

/** The whole rows of `urls.jsonl` that follow `offset`, and the offset after them; `null` at its end. */
export async function readUrlRows(
  { store, prefix }: Folder,
  offset: number,
): Promise<{ rows: UrlRow[]; offset: number | null }> {
  const slice = await store.read(`${prefix}urls.jsonl`, { start: offset, end: offset + SLICE_BYTES });
  if (!slice) throw new CensusError('The baseline holds no urls.jsonl.');
  const isLast = slice.length < SLICE_BYTES;
  const end = isLast ? slice.length : slice.lastIndexOf('\n') + 1;
  const lines = new TextDecoder().decode(slice.subarray(0, end)).split('\n');
  const rows = lines
    .filter((line) => line.trim() !== '')
    .map((line) => parseJson(line, "The baseline's urls.jsonl") as UrlRow);
  if ((end === 0 && !isLast) || rows.some((row) => typeof row?.url !== 'string')) {
    throw new CensusError("The baseline's urls.jsonl does not hold a URL on each line.");
  }
  return { rows, offset: isLast ? null : offset + end };
}

function parseJson(json: Buffer | string, name: string): unknown {
  try {
    return JSON.parse(typeof json === 'string' ? json : new TextDecoder().decode(json));
  } catch {
    throw new CensusError(`${name} is damaged, or is not UTF-8 JSON.`);
  }
}
