import { CensusError } from '../model/census-error.ts';
import type { Folder } from '../model/ports.ts';
import { REPORT_FORMAT, type Report, reportSchema, type UrlRow } from './report-format.ts';

const SLICE_BYTES = 1 << 22;

/** Reads an earlier run's `report.json`. `name` is what to call its folder in a message. */
export async function readReport({ store, prefix }: Folder, name: string): Promise<Report> {
  const saved = await store.read(`${prefix}report.json`);
  if (!saved) throw new CensusError(`${name} holds no report.json.`);
  const report = parseJson(saved, `${name}: report.json`);
  const { format } = (report ?? {}) as { format?: unknown };
  if (typeof format === 'number' && format > REPORT_FORMAT) {
    throw new CensusError(`${name} was written by a newer sitecensus (format ${format}).`);
  }
  const parsed = reportSchema.safeParse(report);
  if (!parsed.success) throw new CensusError(`${name} holds a report.json that is not a sitecensus report.`);
  return parsed.data;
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
