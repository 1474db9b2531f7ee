import type { SQLiteValue } from 'node-sqlite3-wasm';
import { CensusError } from '../model/census-error.ts';
import type { Folder } from '../model/ports.ts';
import { counted } from '../report/wording.ts';
import { askIndex, type Index, isDamage } from './ask-index.ts';
import { type IndexOptions, isSqliteError } from './index-file.ts';
import { TABLES } from './index-schema.ts';

export type QueryRow = Record<string, string | number | null>;

export interface QueryOptions extends IndexOptions {
  /** Called before the first row, and also if there is none. `notes` say why the answer may not be whole. */
  onStart?(answer: { columns: string[]; notes: string[] }): void;
}

/** SQLite's strings, quoted names and comments. */
const QUOTED = /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|(--[^\n]*|\/\*.*?(?:\*\/|$))/gs;
const QUOTED_OR_WORD = new RegExp(`${QUOTED.source}|[\\w$\\x80-\\uffff]+`, 'gs');

/** Only for the sake of a clear message: `answer` could run nothing else. */
function refuseOtherStatements(statement: string): void {
  if (!/^\s*(select|with|values)\b/i.test(statement))
    throw new CensusError('A query can only read, so it starts with SELECT or WITH.');
  if (statement.includes('\0')) throw new CensusError('A query cannot hold a NUL. Write char(0) for one.');
  if (/;\s*[^\s;]/.test(statement.replace(QUOTED, "''")))
    throw new CensusError('A query is one statement, and this has more after its end.');
}

const namesLinks = (sql: string): boolean => /\blinks\b/i.test(sql);

const columnsOf = ({ rows }: Index, table: string): string[] =>
  Array.from(rows<{ name: string }>('SELECT name FROM pragma_table_info(?)', table), ({ name }) => name);

/**
 * A view calls a column `true` or `false` by its place. Gives those names by place, from a view that is never run, and in
 * which each such word is a string. SQLite takes a string for a name wherever only a name may stand.
 */
function truthNames(index: Index, sql: string): (string | undefined)[] {
  const truthIn = (text: string): string | undefined => /^['"`[]?(true|false) ?['"`\]]?$/i.exec(text)?.[1];
  const disguised = sql.replace(QUOTED_OR_WORD, (token) => (truthIn(token) ? ` '${truthIn(token)} ' ` : token));
  try {
    index.rows(`CREATE TEMP VIEW disguised AS ${disguised}`).next();
    return columnsOf(index, 'disguised').map((name) => truthIn(name.replace(/:\d+$/, '')));
  } catch (error) {
    // The query itself calls such a column by its place.
    if (isSqliteError(error) && !isDamage(error)) return [];
    throw error;
  }
}

/** As SQLite compares names. */
const folded = (name: string): string => name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());

/** A view numbers a repeated name, in any letter case, at random from the sixth on. */
function namesInAnswer(index: Index, sql: string): string[] {
  const inView = columnsOf(index, 'answer');
  const isByPlace = (name: string, at: number): boolean => name.replace(/:\d+$/, '') === `column${at + 1}`;
  const truths = inView.some(isByPlace) ? truthNames(index, sql) : [];
  const taken = new Set<string>();
  const isTaken = (name: string): boolean => taken.has(folded(name));
  return inView.map((given, at) => {
    const stem = given.replace(/:\d+$/, '');
    const wanted = (isByPlace(given, at) && truths[at]) || (isTaken(`${stem}:4`) ? stem : given);
    let name = wanted;
    for (let number = 1; isTaken(name); number++) name = `${wanted}:${number}`;
    taken.add(folded(name));
    return name;
  });
}

function explain(index: Index, sql: string, { message }: Error): string {
  const named = TABLES.filter((table) => sql.toLowerCase().includes(table));
  const columns = named.map((table) => ` ${table} has ${columnsOf(index, table).join(', ')}.`).join('');
  const tables = message.startsWith('no such table') ? ` The tables are ${TABLES.join(', ')}.` : '';
  return `The query failed: ${message.replace(/(?<![.?])$/, '.')}${message.startsWith('no such column') ? columns : tables}`;
}

/** Says which links the table lacks. `ask` runs a statement on the index. */
export function notesOnLinks(ask: (sql: string) => Iterable<{ count?: unknown }>): string[] {
  const [row] = ask(`
    SELECT count(*) AS count FROM urls WHERE internal AND outcome = 'ok' AND kind IN ('html', 'css')
    AND NOT EXISTS (SELECT 1 FROM _names JOIN _files USING (id) WHERE _names.url = urls.url)`);
  const count = Number(row?.count);
  const files = counted(count, 'page or style sheet', 'pages or style sheets');
  return count > 0 ? [`The table links lacks the links of ${files} that the report did not store.`] : [];
}

/** Texts come as bytes, since the package would end them at a NUL. With the OFFSET, each value is worked out once. */
function selectAnswer(keys: string[]): string {
  const cell = (key: string): string =>
    `CASE typeof(${key}) WHEN 'text' THEN CAST(${key} AS BLOB) WHEN 'blob' THEN lower(hex(${key})) ELSE ${key} END AS ${key}`;
  return `WITH numbered (${keys}) AS (SELECT * FROM answer LIMIT -1 OFFSET 0) SELECT ${keys.map(cell)} FROM numbered`;
}

function plain(value: SQLiteValue = null): QueryRow[string] {
  if (value instanceof Uint8Array) return Buffer.from(value.buffer).toString();
  return typeof value === 'bigint' ? String(value) : value;
}

function* answer(index: Index, sql: string, { onStart }: QueryOptions): Generator<QueryRow> {
  try {
    // A view can be nothing but one SELECT. What follows it is never compiled.
    index.rows(`CREATE TEMP VIEW answer AS ${sql}`).next();
    const columns = namesInAnswer(index, sql);
    onStart?.({ columns, notes: namesLinks(sql) ? notesOnLinks(index.rows) : [] });
    for (const row of index.rows<Record<string, SQLiteValue>>(selectAnswer(columns.map((_, at) => `c${at}`)))) {
      const values = Object.values(row);
      yield Object.fromEntries(columns.map((column, at) => [column, plain(values[at])]));
    }
  } catch (error) {
    throw isSqliteError(error) && !isDamage(error) ? new CensusError(explain(index, sql, error)) : error;
  }
}

/** Asks a report one SELECT statement, and gives each row as it is found. */
export async function* query(folder: Folder, sql: string, options: QueryOptions = {}): AsyncGenerator<QueryRow> {
  // SQLite would make a comment part of a column's name.
  const statement = sql.replace(QUOTED, (quoted, comment) => (comment ? ' ' : quoted));
  refuseOtherStatements(statement);
  yield* askIndex(folder, options, (index) => answer(index, statement, options), namesLinks(statement));
}
