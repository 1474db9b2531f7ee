import { parse } from 'csv-parse/sync';

/** Rows, or the text of a report's file, without `milliseconds`: the one field in which two crawls of a site differ. */
export function withoutTiming(rows) {
  if (typeof rows !== 'string') return rows.map(({ milliseconds, ...row }) => row);
  if (!/^.*,milliseconds\b.*\r\n/.test(rows)) return rows.replace(/,"milliseconds":(\d+|null)/g, '');
  const lines = parse(rows);
  const column = lines[0].indexOf('milliseconds');
  return lines.map((cells) => `${cells.toSpliced(column, 1)}\r\n`).join('');
}
