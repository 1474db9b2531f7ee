import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { causeOf } from '../local/folder/folder-files.ts';
import { CensusError } from '../model/census-error.ts';
import { BYTE_ORDER_MARK, type Cell, toCsv } from '../report/writers/csv.ts';
import { MAP_FILES, type MapFile, type Move } from './move.ts';
import { renderMove } from './move-page.ts';

const COLUMNS = ['old', 'new', 'result', 'by', 'inlinks', 'mapped', 'answer', 'candidates', 'title'] as const;
const FILES = ['moves.csv', 'moves.html', 'broken.csv', 'unmapped.csv', ...MAP_FILES];

const csvOf = <Column extends string>(columns: readonly Column[], rows: Record<Column, Cell>[]): string =>
  BYTE_ORDER_MARK + toCsv([[...columns], ...rows.map((row) => columns.map((column) => row[column]))]);

/**
 * Gives the old URLs that an earlier comparison in this folder wrote rules for. Throws a `CensusError` where writing
 * would replace a file of the user's, such as a site's own `.htaccess`.
 */
export async function openMoveFolder(out: string): Promise<Set<string>> {
  if (existsSync(join(out, 'report.json'))) throw new CensusError(`${out} holds a report. Give --out another folder.`);
  const earlier = await readFile(join(out, 'moves.csv'), 'utf8').catch(() => '');
  if (earlier.startsWith(`${BYTE_ORDER_MARK}${COLUMNS.slice(0, 6)}`)) {
    const rows = parse<Record<string, string>>(earlier, { bom: true, columns: true, skip_records_with_error: true });
    return new Set(rows.flatMap(({ old = '', mapped }) => (mapped?.toLowerCase() === 'true' ? old : [])));
  }
  const taken = FILES.find((name) => existsSync(join(out, name)));
  if (taken) throw new CensusError(`${join(out, taken)} would be replaced. Give --out a new folder.`);
  return new Set();
}

export async function writeMoveFolder(
  out: string,
  move: Move,
  maps: Record<MapFile, string>,
  mapped: Set<string>,
): Promise<void> {
  const rows = move.rows.map((row) => ({ ...row, mapped: mapped.has(row.old), candidates: row.candidates.join(' ') }));
  const files = {
    // It comes first, since it marks the folder as ours.
    'moves.csv': csvOf(COLUMNS, rows),
    'moves.html': renderMove(move),
    'broken.csv': csvOf(['problem', 'old', 'new', 'detail'], move.broken),
    'unmapped.csv': csvOf(['map', 'old', 'new', 'why'], move.unmapped),
    ...maps,
  };
  try {
    await mkdir(out, { recursive: true });
    for (const [name, text] of Object.entries(files)) await writeFile(join(out, name), text);
  } catch (error) {
    throw new CensusError(`Cannot write to ${out}: ${causeOf(error)}.`);
  }
}
