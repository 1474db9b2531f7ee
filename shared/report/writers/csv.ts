import type { UrlRow } from '../../format/report-format.ts';
import type { Finding } from '../../model/finding.ts';
import { problemsAmong } from '../../rules/rules.ts';
import { adviceRows } from './json.ts';
import type { Writer } from './writer.ts';

export type Cell = string | number | boolean | null | undefined;

const URL_COLUMNS = [
  'url',
  'internal',
  'outcome',
  'status',
  'reason',
  'kind',
  'bytes',
  'depth',
  'redirectsTo',
  'foundOn',
  'deadSince',
  'suspected',
  'title',
] as const satisfies (keyof UrlRow)[];

/** These follow the words' columns, which so keep their places. */
const LAST_URL_COLUMNS = [
  'sameAs',
  'noindex',
  'inlinks',
  'finalUrl',
  'lastModified',
  'milliseconds',
  'archived',
] as const;

/** The columns that problems and advice share. */
const PLACE = ['page', 'line', 'text'] as const;
const STANDING = ['file', 'new', 'accepted', 'acceptedBecause', 'documentPage'] as const;
const PROBLEM_COLUMNS = [
  'type',
  'url',
  ...PLACE,
  'status',
  'reason',
  'fix',
  'deadSince',
  ...STANDING,
  'archived',
] as const;
const ADVICE_COLUMNS = ['rule', 'url', 'detail', ...PLACE, ...STANDING] as const;

/** Without it Excel reads the file in the system's legacy code page. */
export const BYTE_ORDER_MARK = '\ufeff';

/** Excel spills a cell of more than 32,767 characters into the next row. */
const LONGEST_CELL = 32_000;

/**
 * The place before a formula's first sign. Where the list separator is a semicolon, Excel ignores our quotes and starts
 * a cell at each one, so that place counts too. A minus after a comma is left alone: map URLs are full of them.
 */
const FORMULA_START = /(^|;)(?=[\s"]*[-=+@－＝＋＠])|(,)(?="*[=@])/g;

/** Most cells have nothing to take out, disarm or quote. */
const NEEDS_CARE = /^[-=+@\s]|[^ !#-+\--:<-~]/;

/** A cell that no spreadsheet takes for a formula, quoted as RFC 4180 says. A library took four times as long. */
function field(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  if (cell.length <= LONGEST_CELL && !NEEDS_CARE.test(cell)) return cell;
  const inert = cell
    .slice(0, LONGEST_CELL)
    .replace(/[\p{Cc}\u2028\u2029]+/gu, ' ')
    .replace(FORMULA_START, "$1$2'");
  return /[",]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function toCsv(rows: Cell[][]): string {
  return rows.map((cells) => `${cells.map(field).join(',')}\r\n`).join('');
}

export const urlsCsv: Writer = {
  file: 'urls.csv',
  // The prefix keeps a word such as "title" apart from the column of that name.
  start: ({ words }) =>
    BYTE_ORDER_MARK + toCsv([[...URL_COLUMNS, ...words.map((word) => `word: ${word}`), ...LAST_URL_COLUMNS]]),
  urls(rows, { words }) {
    const counts = ({ words: found }: UrlRow): Cell[] =>
      words.map((word) => found && (Object.hasOwn(found, word) ? found[word] : 0));
    const cells = (row: UrlRow): Cell[] => [
      ...URL_COLUMNS.map((column) => row[column]),
      ...counts(row),
      ...LAST_URL_COLUMNS.map((column) => row[column]),
    ];
    return toCsv(rows.map(cells));
  },
};

function findingsCsv<Column extends keyof Row & string, Row extends Partial<Record<Column, Cell>>>(
  file: string,
  rowsOf: (all: Finding[]) => Row[],
  columns: readonly Column[],
): Writer {
  return {
    file,
    start: () => BYTE_ORDER_MARK + toCsv([[...columns]]),
    findings: (all) => toCsv(rowsOf(all).map((row) => columns.map((column) => row[column]))),
  };
}

export const problemsCsv = findingsCsv('problems.csv', problemsAmong, PROBLEM_COLUMNS);
export const adviceCsv = findingsCsv('advice.csv', adviceRows, ADVICE_COLUMNS);
