import { describe, expect, test } from 'vitest';
import { parseCheck } from '../../../shared/read/list/parse-check.ts';
import { readList } from '../../../shared/read/list/read-list.ts';

const [A, B, C, D] = ['a', 'b', 'c', 'd'].map((name) => `https://example.com/${name}`);

function read(content, settings = {}) {
  const list = { file: 'old.csv' };
  return parseCheck({ ...list, ...readList(list, Buffer.from(content)) }, settings);
}
const rowsOf = (content, settings = {}) =>
  read(content, settings).list.rows.map(({ url, target }) => (target ? `${url} > ${target}` : url));

describe('a list with targets', () => {
  const csv = `old,new\n${A},${B}\n${C},${D}\n`;
  test.each([
    ['a byte order mark and CRLF', `\ufeff${csv.replaceAll('\n', '\r\n')}`],
    ['carriage returns', csv.replaceAll('\n', '\r')],
    ['UTF-16 with tabs', Buffer.from(`\ufeff${csv.replaceAll(',', '\t')}`, 'utf16le')],
    ['big-endian UTF-16 without a mark', Buffer.from(csv, 'utf16le').swap16()],
    ['a header in a legacy code page', Buffer.from(`Früher;Künftig\n${A};${B}\n${C};${D}`, 'latin1')],
    ['sep=', `sep=|\n${csv.replaceAll(',', '|')}`],
    ['a title above the header', `Redirects of ${A}, May\nSite:,${A}\n\n${csv}`],
    ['no header', `${A};${B}\n${C};${D}`],
    ['empty rows and columns', `,,,\n,old,new,\n,${A},${B},\n,,,\n\n,${C},${D},\n`],
    ['quotes and stray spaces', `"old", "new"\n "${A}" , "${B}" \n\u00a0${C} ,\u200b${D}\n`],
    ['spaces as in a map', `# moved\n${A}   ${B}\n${C} ${D} 301\n`],
    ['a number before the URL', `#,old,new\n1,${A},${B}\n2,${C},${D}`],
    ['a status between', `${A},301,${B}\n${C},302,${D}`],
    ['a named target further on', `URL,Note,Expected URL\n${A},"x, y",${B}\n${C},,${D}`],
    ['the new URL first', `New URL,Old URL\n${B},${A}\n${D},${C}`],
    ['no schemes', `example.com/a,example.com/b\nexample.com/c,example.com/d`],
    ['duplicate rows', `${A},\n${A},${B}\n${C},${D}\n${A},${B}`],
  ])('is read with %s', (_, content) => {
    expect(rowsOf(content)).toEqual([`${A} > ${B}`, `${C} > ${D}`]);
  });
});

test.each([
  ['a Search Console export', `Top pages,Clicks,CTR\n${A},12,1.5%\n${C},"1,200",2%`],
  ['dates without a header', `${A},2024-01-02\n${C},01/02/2024`],
  ['titles without a header', `${A},Node.js\n${C},About us`],
  ['decimal commas', `${A};1,5\n${C};2,5`],
  [
    'a Screaming Frog export',
    `"Internal - All"\n"Address","Content Type","Redirect URL"\n"${A}","text/html; charset=UTF-8","${B}"\n"${C}","text/html",""`,
  ],
  ['canonical URLs', `Address,Canonical Link Element 1\n${A},${B}\n${C},${D}`],
  ['a host before each URL', `example.com,${A}\nexample.com,${C}\nexample.com,${C}`],
  ['placeholders for targets', `old,new\n${A},-\n${C},n/a`],
  ['wrapped URLs', `- ${A}\n<${C}>`],
])('%s gives no targets', (_, content) => {
  expect(rowsOf(content)).toEqual([A, C]);
});

test.each([
  [[`${A},b`, `${C},d`]],
  [[`${A};jsessionid`, `${C};v=1`]],
  [[`${A}/@48.1,11.5,12z`, C]],
  [[`${A}?ids=1,2`, `${B};x`, C]],
])('a plain list keeps the commas and semicolons of %j', (urls) => {
  expect(rowsOf(urls.join('\n'))).toEqual(urls);
});

test('a header of one column says that commas belong to the URLs', () => {
  expect(rowsOf(`URL\n${A}/1,2\n${A}/3,4`)).toEqual([`${A}/1,2`, `${A}/3,4`]);
});

test('lines count from the top of the file, through cells that span lines', () => {
  const { rows } = read(`sep=,\r\nurl,note\r\n${A},"one\r\ntwo"\r\n\r\n# later\r\n${C},x`).list;
  expect(rows.map(({ line }) => line)).toEqual([3, 7]);
});

test('paths are on the host of the first full URL, or of --base-url', () => {
  expect(rowsOf(`/a,/b#top\n${C},`)).toEqual([`${A} > /b#top`, C]);
  expect(rowsOf('/a\n/c', { baseUrl: 'example.com' })).toEqual([A, C]);
});

test("a legacy code page in a URL is read, and the report says that it's a guess", () => {
  const western = read(Buffer.from(`${A}\n${A}/café/año`, 'latin1')).list;
  expect(western.rows[1].url).toBe(`${A}/caf%C3%A9/a%C3%B1o`);
  expect(western.notes).toEqual([expect.stringMatching(/windows-1252. If line 2/)]);
  const news = Buffer.from('d0c2cec5d6d0d0c4', 'hex').toString('latin1');
  const chinese = Buffer.from([A, B, C, D].map((url) => `${url}/${news}`).join('\n'), 'latin1');
  expect(rowsOf(chinese)[0]).toBe(`${A}/${encodeURIComponent('新闻中心')}`);
});

test('a mistyped URL is malformed, and other text is left out with a note', () => {
  const { list } = read(`htp://me:pw@example.com/x?token=abc\n${A}\nabout/team.html\nTotal: 3\nmailto:a@example.com`);
  expect(list.malformed).toEqual([
    { line: 1, url: 'htp://example.com/x' },
    { line: 3, url: 'about/team.html' },
  ]);
  expect(list.notes).toEqual([expect.stringContaining('line 4, 5.')]);
});

test.each([
  ['', /^old.csv: it holds no URL/],
  ['Old URL,New URL\n,\n', /it holds no URL/],
  ['PK\x03\x04\0\0', /workbook \(.xlsx/],
  ['%PDF\0\x01', /not a text file/],
  [`<?xml version="1.0"?><urlset><url><loc>${A}</loc>`, /this is XML/],
  ['path\n/a\n', /line 2: this is a path; .*--base-url/],
  [`old,new\n${A},${B}\n"${C},${D}\n${D},${A}`, /line 3: a quote is not closed/],
  [`old,new\n${A},${B}\n${C},d,${D}`, /line 3: this row has more cells than the header/],
  [`${A},${B}\n${C},ask Ann`, /line 2: column 2 says where a URL should end/],
  [Buffer.from(`${A}\n${A}/\xa4\xa2`, 'latin1'), /line 2: the file is in a code page/],
])('%j is refused', (content, message) => {
  expect(() => read(content)).toThrow(message);
});

test('a list past its size is refused', () => {
  expect(() => parseCheck({ rows: Array(500_001).fill(A) }, {})).toThrow('at most 500,000 rows');
  expect(() => readList({}, Buffer.alloc(100_000_001))).toThrow('at most 100 MB');
});

test('secrets are taken out of rows, targets and fragments', () => {
  const { list, secrets } = read(
    `https://me:hunter2@example.com/a?api_key=k3y-one,${B}?token=t0ken-two\n${C}#access_token=thr33-3`,
  );
  expect(JSON.stringify(list)).not.toMatch(/hunter2|k3y|t0ken|thr33/);
  expect(list.rows[0].url).toBe(`${A}?api_key=__redacted1__`);
  expect(Object.keys(secrets.logins)).toEqual(['https://example.com']);
});
