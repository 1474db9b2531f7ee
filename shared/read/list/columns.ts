import { isReportHeader, namesOtherUrls, namesSources, namesTargets } from './column-names.ts';
import { ListError, type TypedRows } from './list-input.ts';
import type { Table, TableRow } from './table.ts';
import { isBareHost, isMeantAsUrl, isUrlCell } from './url-cells.ts';

/** What people type where there is no target. */
const NO_TARGET = /^([-–—?]*|#?n\/?a|none|null|gone|404|410)$/i;
const MOST_COLUMNS = 200;
const TITLE_ROWS = 20;

function countsByColumn(rows: TableRow[], test: (cell: string) => boolean): number[] {
  const counts: number[] = [];
  for (const { cells } of rows)
    for (const [column, cell] of cells.slice(0, MOST_COLUMNS).entries())
      counts[column] = (counts[column] ?? 0) + Number(test(cell));
  return counts;
}

/** The first column that is mostly URLs, or -1. */
function urlColumn(rows: TableRow[]): number {
  const all = countsByColumn(rows, (cell) => isUrlCell(cell) || isBareHost(cell));
  const clear = countsByColumn(rows, isUrlCell);
  // Bare host names count unless they only say whose URLs follow.
  const isRepeated = (column: number): boolean =>
    rows.length > 2 && rows.at(-1)?.cells[column] === rows.at(-2)?.cells[column];
  const counts = all.map((count, column) =>
    isRepeated(column) ? clear[column] || Number(!clear.some(Boolean)) * count : count,
  );
  return counts.findIndex((count) => count > 0 && 2 * count >= Math.max(...counts));
}

/** The column that says where the URLs in `column` should end, or -1. */
function targetColumn(rows: TableRow[], header: string[], column: number): number {
  const urls = countsByColumn(rows, isUrlCell);
  const filled = countsByColumn(rows, (cell) => !NO_TARGET.test(cell));
  const holdsUrls = (other: number): boolean => 2 * (urls[other] ?? 0) >= Math.max(1, filled[other] ?? 0);
  const meant = countsByColumn(rows, isMeantAsUrl);
  const named = header.findIndex((name, other) => other > column && namesTargets(name) && (meant[other] ?? 0) > 0);
  if (named >= 0) return named;
  // As in a table of redirects: the old URL, the status, the new one.
  const hasStatus = header.length === 0 && rows.every(({ cells }) => /^(30\d|410)?$/.test(cells[column + 1] ?? ''));
  const next = column + (hasStatus ? 2 : 1);
  return holdsUrls(next) && !namesOtherUrls(header[next]) && !namesSources(header[next]) ? next : -1;
}

/** Its rows may all be links to other sites, so the site is that of the pages that hold them. */
function rowsOfReport([header, ...rows]: TableRow[]): TypedRows {
  const cellOf = (row: TableRow, name: string): string => row.cells[header?.cells.indexOf(name) ?? -1] ?? '';
  const page = rows.map((row) => cellOf(row, 'page')).find((cell) => /^https?:\/\//.test(cell));
  return {
    rows: rows.map((row) => ({ line: row.line, url: cellOf(row, 'url') })),
    site: URL.parse(page ?? '')?.origin,
  };
}

/** Finds the column of URLs and that of their targets, below any title and header. */
export function pickColumns(list: { file?: string }, { rows: all, delimiter }: Table): TypedRows {
  const ownHeader = all.slice(0, TITLE_ROWS).findIndex(({ cells }) => isReportHeader(cells));
  if (ownHeader >= 0) return rowsOfReport(all.slice(ownHeader));
  const first = urlColumn(all);
  if (first < 0) return { rows: [] };
  const clearStart = all.findIndex(({ cells }) => isUrlCell(cells[first]));
  let start = clearStart < 0 ? all.findIndex(({ cells }) => isBareHost(cells[first])) : clearStart;
  while (start > 0 && isMeantAsUrl(all[start - 1]?.cells[first])) start--;
  const [header, rows] = [all[start - 1]?.cells ?? [], all.slice(start)];
  const urlRows = rows.filter(({ cells }) => isMeantAsUrl(cells[first]));

  const source = namesTargets(header[first]) ? header.findIndex((name, at) => at > first && namesSources(name)) : -1;
  const [column, target] = source < 0 ? [first, targetColumn(urlRows, header, first)] : [source, first];
  const mayBeCut = (delimiter === ',' || delimiter === ';') && header.length > 1;
  const width = mayBeCut && urlRows.some(({ cells }) => cells.length <= header.length) ? header.length : Infinity;
  const quoteIt = `if a URL holds a "${delimiter}", put it in double quotes`;

  const typed = rows.map(({ line, cells }) => {
    const [url = '', wanted = ''] = [cells[column], cells[target]];
    if (!isMeantAsUrl(url)) return { line, url };
    if (cells.slice(width).some((cell) => cell !== ''))
      throw new ListError(list, `this row has more cells than the header; ${quoteIt}`, line);
    if (NO_TARGET.test(wanted)) return { line, url };
    if (isUrlCell(wanted) || isBareHost(wanted)) return { line, url, target: wanted };
    const cause = `column ${target + 1} says where a URL should end, but holds no URL and no path that starts with /`;
    throw new ListError(list, /[,;]/.test(delimiter ?? '') ? `${cause}; ${quoteIt}` : cause, line);
  });
  return { rows: typed };
}
