import type { JSValue } from 'node-sqlite3-wasm';
import type { ZodObject } from 'zod';
import { documentRowSchema } from '../format/document-row.ts';
import { adviceRowSchema, problemRowSchema, urlRowSchema } from '../format/row-format.ts';

/** What a query may name. */
export const TABLES = ['urls', 'problems', 'advice', 'links', 'documents'];

/** A column for each field. A flag is 0 or 1, unless it may be unknown, and a list or a tally is JSON. */
function rowTable(name: string, { shape }: ZodObject): { sql: string; cells(row: object): JSValue[] } {
  const fields = Object.entries(shape).map(([key, field]) => {
    const isFlag = field.safeParse(true).success;
    return {
      key,
      absent: isFlag && !field.safeParse(null).success ? 0 : null,
      type: isFlag || field.safeParse(1).success ? 'INTEGER' : 'TEXT',
    };
  });
  const cell = (value: unknown): JSValue => (value instanceof Object ? JSON.stringify(value) : (value as JSValue));
  return {
    sql: `CREATE TABLE ${name} (${fields.map(({ key, type }) => `"${key}" ${type}`)});`,
    cells: (row) => fields.map(({ key, absent }) => cell(Reflect.get(row, key) ?? absent)),
  };
}

export const [urls, problems, advice, documents] = [
  rowTable('urls', urlRowSchema),
  rowTable('problems', problemRowSchema),
  rowTable('advice', adviceRowSchema),
  rowTable('documents', documentRowSchema),
];

/** The names that start with `_` are ours alone. `id`, `page` and `target` there are numbers of `_names`. */
export const SCHEMA = `
  ${urls.sql} ${problems.sql} ${advice.sql} ${documents.sql}
  CREATE INDEX _urls_by_url ON urls (url);
  CREATE INDEX _redirects ON urls (redirectsTo, finalUrl, url) WHERE redirectsTo IS NOT NULL;
  CREATE TABLE _names (id INTEGER PRIMARY KEY, url TEXT UNIQUE);
  CREATE TABLE _rows (id INTEGER PRIMARY KEY, json TEXT);
  CREATE TABLE _files (id INTEGER PRIMARY KEY, format TEXT);
  CREATE TABLE _links (
    page INTEGER, position INTEGER, block INTEGER, target INTEGER, line INTEGER, text TEXT, loaded INTEGER,
    PRIMARY KEY (page, position)) WITHOUT ROWID;
  CREATE INDEX _links_by_target ON _links (block, target);
  CREATE VIEW links AS SELECT pages.url AS page, targets.url AS url, line, text, loaded
    FROM _links JOIN _names pages ON pages.id = _links.page JOIN _names targets ON targets.id = target;`;
