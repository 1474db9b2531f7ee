import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { localFolder, query } from '../../shared/index.ts';
import { census } from '../support/census.ts';
import { runCommand, scratchFolder, startCommand } from '../support/command.ts';
import { asPdf, pdf, uri } from '../support/documents.ts';
import { anchors, serve, typed } from '../support/site.ts';
import { filesIn, stored } from './fixtures.ts';

beforeEach(() => {
  vi.stubEnv('XDG_CACHE_HOME', scratchFolder());
  return () => void vi.unstubAllEnvs();
});

async function ask(folder, sql, options = {}) {
  const rows = [];
  for await (const row of query(localFolder(folder), sql, options)) rows.push(row);
  return rows;
}

test('the tables hold the rows, the links and the documents', async () => {
  const site = await serve({
    '/': `<title>Home</title><a href="/a#x">To a</a>\n<img src=/i.png>${anchors('#top', 'htp://x', '/r.pdf', '/t.xlsx')}`,
    '/a': `<meta name=robots content=noindex><p id=x>net ${anchors('/gone')}`,
    '/i.png': typed('image/png'),
    '/t.xlsx': typed('application/vnd.openxmlformats-officedocument.spreadsheetml.sheet'),
  });
  site.pages['/r.pdf'] = asPdf(pdf([{ lines: ['Rules'], links: [uri(`${site.origin}/a`)] }]));
  const { folder, rows } = await census(site, { words: ['net'] });
  const cells = async (sql) =>
    JSON.parse(JSON.stringify((await ask(folder, sql)).map(Object.values)).replaceAll(site.origin, ''));

  expect(await cells("SELECT * FROM links WHERE url NOT LIKE '%.xlsx' ORDER BY page, url")).toEqual([
    ['/', '/a', 1, 'To a', 0],
    ['/', '/i.png', 2, '', 1],
    ['/', '/r.pdf', 4, 'go', 0],
    ['/a', '/gone', 1, 'go', 0],
    ['/r.pdf', '/a', 1, expect.any(String), 0],
  ]);
  expect(await cells("SELECT url, noindex, words ->> 'net' FROM urls WHERE kind = 'html' AND status = '200'")).toEqual([
    ['/', 0, 0],
    ['/a', 1, 1],
  ]);
  expect(await cells('SELECT url, format, tagged, inlinks, foundOn FROM documents ORDER BY url')).toEqual([
    ['/r.pdf', 'pdf', 0, 1, '/'],
    ['/t.xlsx', 'xlsx', null, 1, '/'],
  ]);
  for (const table of ['problems', 'advice']) {
    const found = JSON.parse(JSON.stringify(await ask(folder, `SELECT * FROM ${table}`)).replaceAll(site.origin, ''));
    expect([found.length > 0, found]).toMatchObject([true, rows(`${table}.jsonl`)]);
  }
});

test.each(['report', 'stack/report'])('the stored %s of format 1 answers, and stays as it is', async (name) => {
  const before = filesIn(stored(name));
  const counts = ['urls', 'problems', 'advice', 'links'].map((table) => `(SELECT count(*) FROM ${table}) AS ${table}`);
  expect(await ask(stored(name), `SELECT ${counts}`)).toEqual([{ urls: 3, problems: 1, advice: 0, links: 2 }]);
  expect(filesIn(stored(name))).toEqual(before);
});

test.each(['report', 'stack/report', 'list', 'rendered'])('the stored %s of c372565 has all its rows', async (name) => {
  const folder = stored(name, 'c372565');
  const files = filesIn(folder);
  for (const table of ['urls', 'problems', 'advice']) {
    const lines = String(files[`${table}.jsonl`]).split('\n').slice(0, -1);
    expect(await ask(folder, `SELECT url FROM ${table}`)).toHaveLength(lines.length);
  }
  expect(await ask(folder, 'SELECT * FROM links LIMIT 1')).toHaveLength(name === 'list' ? 0 : 1);
});

test("an earlier release's documents get their facts from its archive", async () => {
  expect(
    await ask(
      stored('rendered', 'c372565'),
      'SELECT format, pages, tagged, hasText FROM documents ORDER BY format DESC',
    ),
  ).toEqual([
    { format: 'pdf', pages: 1, tagged: 0, hasText: 1 },
    { format: 'docx', pages: null, tagged: null, hasText: 1 },
  ]);
});

test("a list's report answers, and says which links it lacks", async () => {
  const [site, cwd] = [await serve({ '/': anchors('/a') }), scratchFolder()];
  writeFileSync(join(cwd, 'list.txt'), `${site.origin}/\n${site.origin}/gone\n`);
  await runCommand(['check', 'list.txt', '--out', 'out', '--no-store'], { cwd });
  const answer = (sql) => runCommand(['query', 'out', sql], { cwd });
  expect(await answer('SELECT status FROM urls')).toEqual({ code: 0, stdout: 'status\n200\n404\n', stderr: '' });
  expect(await answer('SELECT page, url FROM links')).toMatchObject({
    stdout: 'page,url\n',
    stderr: expect.stringContaining('lacks the links of 1 page'),
  });
});

test.each([
  ['DELETE FROM problems', 'can only read'],
  ["ATTACH '$FILE' AS other", 'can only read'],
  ["VACUUM INTO '$FILE'", 'can only read'],
  ['/* SELECT */ PRAGMA writable_schema = 1', 'can only read'],
  ['', 'can only read'],
  ['WITH one AS (SELECT 1) DELETE FROM problems', 'near "DELETE": syntax error'],
  ["SELECT ';'; ATTACH '$FILE' AS other", 'one statement'],
  ["SELECT load_extension('$FILE')", 'no such function: load_extension'],
  ['SELECT * FROM pages', 'no such table: pages. The tables are urls, problems'],
  ['SELECT href FROM links', 'no such column: href. links has page, url, line, text, loaded.'],
  ["SELECT json('{')", 'The query failed: malformed JSON.'],
])('%s is refused', async (sql, message) => {
  const file = join(scratchFolder(), 'other.db');
  await expect(ask(stored('report'), sql.replace('$FILE', file))).rejects.toThrow(message);
  expect([existsSync(file), (await ask(stored('report'), 'SELECT * FROM problems')).length]).toEqual([false, 1]);
});

test('no value and no column is lost', async () => {
  const sql = `-- one; only
    SELECT 'a;b' AS x, 2 AS x, 9007199254740993 AS big, x'00ff' AS bytes, NULL AS "n;"; -- end`;
  expect(await ask(stored('report'), sql)).toEqual([
    { x: 'a;b', 'x:1': 2, big: '9007199254740993', bytes: '00ff', 'n;': null },
  ]);
});

test('no name of a column is lost either, and no text after a NUL', async () => {
  const same = [1, 2, 3, 4, 5, 6, 7];
  const sql = `SELECT 1 AS __proto__, 2 AS "true", 'a' || char(0) || 'é' AS nul, ${same.map((one) => `${one} AS x`)}`;
  expect(Object.entries((await ask(stored('report'), sql))[0])).toEqual([
    ['__proto__', 1],
    ['true', 2],
    ['nul', 'a\0é'],
    ...same.map((one) => [one > 1 ? `x:${one - 1}` : 'x', one]),
  ]);
  expect((await runCommand(['query', stored('report'), 'SELECT 1 AS __proto__, true'])).stdout).toBe(
    '__proto__,true\n1,1\n',
  );
  await expect(ask(stored('report'), "SELECT 'a\0b'")).rejects.toThrow('cannot hold a NUL');
});

test.each([
  ['SELECT 1 AS "true", 2 AS [true], 3 AS column3, false', 'true true:1 column3 false'],
  ['SELECT 1 AS column1, 2 AS "True", 1 IS true AS yes', 'column1 True yes'],
  ['SELECT url AS "false" FROM urls WHERE false', 'false'],
  ['SELECT column1 FROM (SELECT true)', 'column1'],
  ['VALUES (true, false)', 'column1 column2'],
  ['SELECT 1 a, 2 a, 3 a, 4 a, 5 a, 6 A', 'a a:1 a:2 a:3 a:4 A:5'],
])('the columns of %s are %s', async (sql, expected) => {
  const names = [];
  await ask(stored('report'), sql, { onStart: ({ columns }) => names.push(...columns) });
  expect(names.join(' ')).toBe(expected);
});

test('rows keep their order, and a value is worked out once', async () => {
  const rows = await ask(
    stored('report'),
    "SELECT iif(random() > 0, status, 'n' || status) AS n FROM urls, (VALUES (1), (2), (3), (4)) ORDER BY status DESC",
  );
  expect(rows.map(({ n }) => n).join()).toMatch(/^(n?404,){4}(n?200,?){8}$/);
  expect(rows.filter(({ n }) => typeof n === 'string' && !n.startsWith('n'))).toEqual([]);
});

test("a site's text is no formula and no control sequence", async () => {
  const sql = "SELECT '=1+1' AS a, -1 AS [7], char(27) || '[2J' || char(155, 8238) || 'b, \"c\"' AS c, NULL AS d";
  const print = async (...args) => (await runCommand(['query', stored('report'), ...args])).stdout;
  expect(await print(sql)).toBe('a,7,c,d\n\'=1+1,-1," [2J  b, ""c""",\n');
  const json = await print(sql, '--json');
  expect(json).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(json)).toEqual([{ a: '=1+1', 7: -1, c: '\x1b[2J\x9b\u202eb, "c"', d: null }]);
  expect([await print('SELECT NULL AS n'), await print('SELECT 1 WHERE 0', '--json')]).toEqual(['n\n""\n', '[]\n']);
});

test('an endless answer streams, and ends with its reader', async () => {
  const endless = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n';
  const { stdout } = await runCommand(['query', stored('report'), `${endless} LIMIT 300`, '--json']);
  expect(JSON.parse(stdout)).toHaveLength(300);

  const { child, ended } = startCommand(['query', stored('report'), endless]);
  ended.catch(() => {});
  await once(child.stdout, 'readable');
  child.stdout.destroy();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('comments may stand anywhere in a query, and name no column', async () => {
  const { folder } = await census(await serve({ '/': 'text' }));
  const { stdout } = await runCommand(['query', folder, "-- how many\nSELECT count(*) -- of them\n, '--' FROM urls"]);
  expect(stdout).toBe("count(*),'--'\n1,'--\n");
});

test('a folder that holds no report says what to do', async () => {
  const { folder } = await census(await serve({ '/': 'text' }));
  const message = async (path) => (await runCommand(['query', path, 'SELECT 1'])).stderr;
  expect(await message(join(folder, 'report.json'))).toContain('There is no folder');
  const site = scratchFolder();
  symlinkSync('loop', join(site, 'loop'));
  expect(await message(join(site, 'loop'))).toContain('loop cannot be read: ELOOP');
  mkdirSync(join(site, 'unfinished'));
  expect(await message(site)).toContain(`run: sitecensus resume ${site}`);
  for (const run of ['1', '2']) cpSync(folder, join(site, run), { recursive: true });
  expect(await message(site)).toContain(`The newest report in it is ${join(site, '2')}`);
});
