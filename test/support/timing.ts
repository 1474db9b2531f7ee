/** Rows, or the text of a report's file, without `milliseconds`: the one field in which two crawls of a site differ. */
export function withoutTiming(rows) {
  if (typeof rows !== 'string') return rows.map(({ milliseconds, ...row }) => row);
  const isUrlsCsv = /^.*,milliseconds\r\n/.test(rows);
  return isUrlsCsv ? rows.replace(/,\d*\r\n/g, '\r\n') : rows.replace(/,"milliseconds":(\d+|null)/g, '');
}
