import { documentRowSchema } from '../../format/document-row.ts';
import type { UrlRow } from '../../format/row-format.ts';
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
  'editedAt',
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
  'template',
  'owner',
] as const;
const ADVICE_COLUMNS = ['rule', 'url', 'detail', ...PLACE, ...STANDING, 'owner'] as const;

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

/** The heading and the rows of a file whose columns are its rows' fields. */
function table<Column extends string>(
  columns: readonly Column[],
): { start(): string; rows(rows: Partial<Record<Column, Cell>>[]): string } {
  return {
    start: () => BYTE_ORDER_MARK + toCsv([[...columns]]),
    rows: (rows) => toCsv(rows.map((row) => columns.map((column) => row[column]))),
  };
}

const [problems, advice] = [table(PROBLEM_COLUMNS), table(ADVICE_COLUMNS)];
const [documents, hosts] = [table(documentRowSchema.keyof().options), table(['host', 'linkedFrom', 'loadedBy'])];

export const problemsCsv: Writer = {
  file: 'problems.csv',
  start: problems.start,
  findings: (all) => problems.rows(problemsAmong(all)),
};
export const adviceCsv: Writer = {
  file: 'advice.csv',
  start: advice.start,
  findings: (all) => advice.rows(adviceRows(all)),
};
export const documentsCsv: Writer = { file: 'documents.csv', start: documents.start, documents: documents.rows };
export const hostsCsv: Writer = { file: 'hosts.csv', start: hosts.start, hosts: hosts.rows };
