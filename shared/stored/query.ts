import { CensusError } from '../model/census-error.ts';
import type { Folder } from '../model/ports.ts';
import { counted } from '../report/wording.ts';
import { askIndex, type Index, isDamage, isSqliteError } from './ask-index.ts';
import type { IndexOptions } from './index-tables.ts';

export type QueryRow = Record<string, string | number | null>;

export interface QueryOptions extends IndexOptions {
  /** Called before the first row, and also if there is none. `notes` say why the answer may not be whole. */
  onStart?(answer: { columns: string[]; notes: string[] }): void;
}

const TABLES = ['urls', 'problems', 'advice', 'links', 'documents'];
/** SQLite's strings, quoted names and comments. */
const QUOTED = /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|(--[^\n]*|\/\*.*?(?:\*\/|$))/gs;

/** Only for the sake of a clear message: `answer` could run nothing else. */
function refuseOtherStatements(sql: string): void {
  const bare = sql.replace(QUOTED, (_, comment) => (comment ? ' ' : "''"));
  if (!/^\s*(select|with|values)\b/i.test(bare))
    throw new CensusError('A query can only read, so it starts with SELECT or WITH.');
  if (/;\s*[^\s;]|\0/.test(bare)) throw new CensusError('A query is one statement, and this has more after its end.');
}

const columnsOf = ({ rows }: Index, table: string): string[] =>
  Array.from(rows<{ name: string }>('SELECT name FROM pragma_table_info(?)', table), ({ name }) => name);

function explain(index: Index, sql: string, { message }: Error): string {
  const named = TABLES.filter((table) => sql.toLowerCase().includes(table));
  const columns = named.map((table) => ` ${table} has ${columnsOf(index, table).join(', ')}.`).join('');
  const tables = message.startsWith('no such table') ? ` The tables are ${TABLES.join(', ')}.` : '';
  return `The query failed: ${message.replace(/(?<![.?])$/, '.')}${message.startsWith('no such column') ? columns : tables}`;
}

function notesOn({ rows }: Index, sql: string): string[] {
  if (!/\blinks\b/i.test(sql)) return [];
  const [{ count = 0 } = {}] = rows<{ count?: number }>(`
    SELECT count(*) AS count FROM urls WHERE internal AND outcome = 'ok' AND kind IN ('html', 'css')
    AND NOT EXISTS (SELECT 1 FROM _names JOIN _files USING (id) WHERE _names.url = urls.url)`);
  const files = counted(count, 'page or style sheet', 'pages or style sheets');
  return count > 0 ? [`The table links lacks the links of ${files} that the report did not store.`] : [];
}

function* answer(index: Index, sql: string, { onStart }: QueryOptions): Generator<QueryRow> {
  try {
    // A view can be nothing but one SELECT, and gives its columns distinct names. What follows it is never compiled.
    index.rows(`CREATE TEMP VIEW answer AS ${sql}`).next();
    const columns = columnsOf(index, 'answer');
    onStart?.({ columns, notes: notesOn(index, sql) });
    for (const row of index.rows<Record<string, unknown>>('SELECT * FROM answer')) {
      for (const column of columns) {
        const value = row[column];
        if (typeof value === 'bigint') row[column] = String(value);
        else if (value instanceof Uint8Array) row[column] = Buffer.from(value).toString('hex');
      }
      yield row as QueryRow;
    }
  } catch (error) {
    throw isSqliteError(error) && !isDamage(error) ? new CensusError(explain(index, sql, error)) : error;
  }
}

/** Asks a report one SELECT statement, and gives each row as it is found. */
export async function* query(folder: Folder, sql: string, options: QueryOptions = {}): AsyncGenerator<QueryRow> {
  refuseOtherStatements(sql);
  // SQLite would make a comment part of a column's name.
  const statement = sql.replace(QUOTED, (quoted, comment) => (comment ? ' ' : quoted));
  yield* askIndex(folder, options, (index) => answer(index, statement, options));
}
