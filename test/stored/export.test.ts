import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { DomUtils, parseDocument } from 'htmlparser2';
import { describe, expect, test } from 'vitest';
import { exportReport, localFolder, query } from '../../shared/index.ts';
import { makeProcessFolder } from '../../shared/storage/process-folders.ts';
import { openDatabase } from '../../shared/stored/ask-index.ts';
import { XlsxWriter } from '../../shared/stored/export/xlsx.ts';
import { census } from '../support/census.ts';
import { runCommand, scratchFolder } from '../support/command.ts';
import { anchors, movedTo, range, serve, typed } from '../support/site.ts';
import { filesIn, RELEASES, stored } from './fixtures.ts';

const elements = (xml, name) =>
  DomUtils.getElementsByTagName(name, typeof xml === 'string' ? parseDocument(xml, { xmlMode: true }) : xml);
const locations = (file) => elements(fs.readFileSync(file, 'utf8'), 'loc').map(DomUtils.textContent);

async function exported(folder, name) {
  const file = join(scratchFolder(), name);
  return { file, ...(await exportReport(localFolder(folder), file)) };
}

function cellValue(cell) {
  const [{ t, s }, text] = [cell.attribs, DomUtils.textContent(cell)];
  if (t) return t === 'b' ? text === '1' : text;
  return s === '2' ? new Date(Math.round((Number(text) - 25_569) * 86_400_000)) : Number(text);
}

/** Each sheet's XML, and its rows by their headers. */
function readWorkbook(bytes) {
  const parts = unzipSync(bytes);
  const sheets = elements(strFromU8(parts['xl/workbook.xml']), 'sheet').map(({ attribs: { name, sheetId } }) => {
    const xml = strFromU8(parts[`xl/worksheets/sheet${sheetId}.xml`]);
    const byLetter = (row) => elements(row, 'c').map((cell) => [cell.attribs.r.replace(/\d+/, ''), cellValue(cell)]);
    const [header, ...rows] = elements(xml, 'row').map(byLetter);
    const titles = Object.fromEntries(header);
    return [
      name,
      { xml, rows: rows.map((row) => Object.fromEntries(row.map(([letter, value]) => [titles[letter], value]))) },
    ];
  });
  return Object.fromEntries(sheets);
}

describe('a workbook', () => {
  test('has a sheet for each list, with real values and no formula', async () => {
    const modified = 'Fri, 01 May 2020 10:00:00 GMT';
    const site = await serve({
      '/': `<title>=1+1 <\x01> _x0041_</title>net ${anchors('/网络', '/gone', 'http://other.test/')}`,
      [encodeURI('/网络')]: typed('text/html', 'x', { 'last-modified': modified }),
    });
    const first = await census(site, { external: false });
    site.pages['/'] += anchors('/new');
    const { folder } = await census(site, { external: false, words: ['net'] }, { baseline: first.folder });
    const book = readWorkbook(fs.readFileSync((await exported(folder, 'census.XLSX')).file));
    expect(Object.keys(book)).toEqual(
      expect.arrayContaining([
        'urls',
        'problems',
        'advice',
        'documents',
        'hosts',
        'changes',
        'sections',
        'gaps',
        'summary',
      ]),
    );
    expect(book.urls.rows.slice(0, 2)).toMatchObject([
      { internal: true, status: 200, depth: 0, title: '=1+1 <\ufffd> _x005F_x0041_', 'word: net': 1 },
      { url: `${site.origin}/网络`, lastModified: new Date(modified) },
    ]);
    expect(book.problems.rows.map(({ url }) => url)).toEqual([`${site.origin}/gone`, `${site.origin}/new`]);
    expect(book.hosts.rows).toEqual([{ host: 'other.test', linkedFrom: 1, loadedBy: 0 }]);
    expect(book.changes.rows).toContainEqual({ change: 'newlyDead', url: `${site.origin}/new` });
    expect(book.urls.xml).toMatch(/state="frozen".*<autoFilter ref="A1:[A-Z]+6"/s);
    expect(book.urls.xml).not.toContain('<f>');
  });

  test('goes on in another sheet, and says what it cut', async () => {
    const writer = new XlsxWriter({ rows: 3, cellLength: 32_767, sheetLength: 1e9, zipBytes: 1e9 });
    const rows = [[[1], ['x'.repeat(40_000)]], [[new Date('1850-01-01')]]];
    const pieces = [];
    for await (const piece of writer.write([{ name: 'urls', columns: [{ title: 'a', width: 9 }], rows }]))
      pieces.push(piece);
    const book = readWorkbook(Buffer.concat(pieces));
    expect(book.urls.rows).toEqual([{ a: 1 }, { a: `${'x'.repeat(32_766)}…` }]);
    expect(book['urls 2'].rows).toEqual([{ a: '1850-01-01T00:00:00.000Z' }]);
    expect(writer.notes).toEqual([expect.stringContaining('and has 2'), expect.stringContaining('1 text')]);
  });

  test("of a check has the list's rows", async () => {
    const { list } = readWorkbook(fs.readFileSync((await exported(stored('list', 'c372565'), 'a.xlsx')).file));
    expect(list.rows[0]).toMatchObject({
      status: expect.any(Number),
      line: expect.any(Number),
      result: expect.any(String),
    });
  });
});

describe('a sitemap', () => {
  test('has the distinct pages', async () => {
    const long = `/${'a'.repeat(2100)}`;
    const site = await serve({
      '/': anchors('/a?x[]=1&amp;y=a|b', '/copy', '/gone', '/old', '/hidden', '/i.png', long),
      '/a?x[]=1&y=a|b': 'One page',
      '/copy': 'One page',
      '/old': movedTo('/'),
      '/hidden': '<meta name=robots content=noindex>Hidden',
      '/i.png': typed('image/png'),
      [long]: 'Far',
    });
    const { file, notes } = await exported((await census(site)).folder, 'map.xml');
    expect(locations(file)).toEqual([`${site.origin}/`, `${site.origin}/a?x%5B%5D=1&y=a%7Cb`]);
    expect(notes).toEqual(['Left out: 1 page with a URL of 2,048 characters or more.']);
  });

  test('of over 50,000 pages is an index of parts', async () => {
    const report = scratchFolder();
    fs.cpSync(stored('report', 'c372565'), report, { recursive: true });
    const row = JSON.parse(fs.readFileSync(join(report, 'urls.jsonl'), 'utf8').split('\n')[0]);
    const lines = range(50_001, (index) => `${JSON.stringify({ ...row, url: row.url + index })}\n`);
    fs.writeFileSync(join(report, 'urls.jsonl'), lines.join(''));
    const { file, files } = await exported(report, 'map.xml');
    expect(locations(file)).toEqual([`${row.url}map-1.xml`, `${row.url}map-2.xml`]);
    expect(files.map((one) => fs.readFileSync(one, 'utf8').split('<url>').length - 1)).toEqual([50_000, 1, 0]);
  });
});

const REPORTS = RELEASES.flatMap((release) => ['report', 'stack/report'].map((name) => [name, release]));

test.each(REPORTS)('the stored %s of %s is exported in each format', async (name, release) => {
  const folder = stored(name, release);
  const before = filesIn(folder);
  expect(locations((await exported(folder, 'a.xml')).file)).toHaveLength(2);
  expect(readWorkbook(fs.readFileSync((await exported(folder, 'a.xlsx')).file)).urls.rows).toHaveLength(3);
  const db = openDatabase((await exported(folder, 'a.sqlite')).file);
  const tables = db.all("SELECT name FROM sqlite_schema WHERE type = 'table'").map(({ name }) => name);
  expect(tables).toEqual(['urls', 'problems', 'advice', 'links', 'documents']);
  for (const table of tables) {
    const asked = [];
    for await (const row of query(localFolder(folder), `SELECT * FROM ${table}`)) asked.push(row);
    expect(db.all(`SELECT * FROM ${table}`)).toEqual(asked);
  }
  db.close();
  expect(filesIn(folder)).toEqual(before);
});

test.each(['xlsx', 'sqlite', 'xml'])('an existing .%s is replaced only by a whole one', async (ending) => {
  const [report, out] = [scratchFolder(), scratchFolder()];
  fs.cpSync(stored('report'), report, { recursive: true });
  const [file, link] = [join(out, `a.${ending}`), join(out, `link.${ending}`)];
  fs.writeFileSync(file, 'old', { mode: 0o600 });
  fs.symlinkSync(file, link);
  await exportReport(localFolder(report), link);
  expect([fs.statSync(file).size > 3, fs.statSync(file).mode & 0o777, fs.lstatSync(link).isSymbolicLink()]).toEqual([
    true,
    0o600,
    true,
  ]);
  const before = fs.readFileSync(file);
  fs.appendFileSync(join(report, 'urls.jsonl'), '{');
  await expect(exportReport(localFolder(report), file)).rejects.toThrow('urls.jsonl is damaged');
  expect([fs.readFileSync(file), fs.readdirSync(out).length]).toEqual([before, 2]);
});

test('an export removes the drafts of one that was killed, and leaves those of one that runs', async () => {
  const out = scratchFolder();
  const running = await makeProcessFolder(out, '.sitecensus-export');
  const ended = spawnSync(process.execPath, ['--version']).pid;
  const killed = running.replace(/\d+(-\w{6})$/, `${ended}$1`);
  fs.mkdirSync(killed);
  fs.writeFileSync(join(killed, 'site.wacz'), 'half');
  await exportReport(localFolder(stored('report', 'c372565')), join(out, 'a.xml'));
  expect([killed, running].map(fs.existsSync)).toEqual([false, true]);
});

test('the command says what it wrote, or why it cannot', async () => {
  const cwd = scratchFolder();
  const run = (file) => runCommand(['export', stored('report', 'c372565'), file], { cwd });
  expect(await run('new/a.xml')).toEqual({
    code: 0,
    stdout: 'Wrote new/a.xml\n',
    stderr: expect.stringContaining('--base-url'),
  });
  expect(await run('a.xls')).toMatchObject({ code: 2, stderr: expect.stringContaining('one of .xlsx, .sqlite, .xml') });
  expect(await run('new/a.xml/b.xml')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('could not be written'),
  });
});
