import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { problemsCsv, toCsv, urlsCsv } from '../../../shared/report/writers/csv.ts';

const urlRow = (more = {}) => ({
  url: 'https://a.example/',
  internal: true,
  outcome: 'ok',
  status: 200,
  reason: null,
  kind: 'html',
  bytes: 10,
  depth: 0,
  redirectsTo: null,
  foundOn: null,
  ...more,
});
const problem = { type: 'dead', url: 'u', page: 'p', line: 7, status: 404, reason: 'http-error', fix: null };
const textCell = (text) =>
  problemsCsv.findings([{ ...problem, text }]).replace(/^dead,u,p,7,|,404,http-error,+\r\n$/g, '');

test('urls.csv has a column per word, filled for pages alone', () => {
  const words = ['网络', 'title', 'constructor'];
  const rows = [
    urlRow({ title: '计算机, "网络"', words: { 网络: 2, title: 0 }, inlinks: 3, milliseconds: 12 }),
    urlRow({ internal: false, kind: 'pdf' }),
  ];
  expect(urlsCsv.start({ words }) + urlsCsv.urls(rows, { words })).toBe(
    '\ufeffurl,internal,outcome,status,reason,kind,bytes,depth,redirectsTo,foundOn,deadSince,suspected,title,word: 网络,word: title,word: constructor,sameAs,noindex,inlinks,finalUrl,lastModified,milliseconds,archived,editedAt\r\n' +
      'https://a.example/,true,ok,200,,html,10,0,,,,,"计算机, ""网络""",2,0,0,,,3,,,12,,\r\n' +
      'https://a.example/,false,ok,200,,pdf,10,0,,,,,,,,,,,,,,,,\r\n',
  );
});

test('problems.csv has its header, and no rows give no text', () => {
  expect(problemsCsv.start() + problemsCsv.findings([])).toBe(
    '\ufefftype,url,page,line,text,status,reason,fix,deadSince,file,new,accepted,acceptedBecause,documentPage,archived,template,owner\r\n',
  );
});

test.each([
  ['=1+1', "'=1+1"],
  ['@SUM(A1)', "'@SUM(A1)"],
  ['+1', "'+1"],
  ['-1', "'-1"],
  ['＝1', "'＝1"],
  ['\t=1', "' =1"],
  ['a;=1', "a;'=1"],
  ['a,=1', `"a,'=1"`],
  ['a\r\n=1', 'a =1'],
  ['/map?at=40.1,-73.9', '"/map?at=40.1,-73.9"'],
])('the text %j becomes the cell %j', (text, cell) => {
  expect(textCell(text)).toBe(cell);
});

test('no word or title starts a formula or a row, whichever separator the spreadsheet expects', () => {
  const text = fc.string({ unit: fc.constantFrom(...'=@+-,;" \t\r\na') });
  fc.assert(
    fc.property(text, text, (word, title) => {
      const csv = urlsCsv.start({ words: [word] }) + urlsCsv.urls([urlRow({ title })], { words: [word] });
      expect(csv).not.toMatch(/(^|,)"?[=@]|(^|;)[ "]*[-=+@]/m);
      expect(csv.split(/\r\n|[\r\n]/)).toHaveLength(3);
    }),
    { numRuns: 2000 },
  );
});

test('a cell fits Excel', () => {
  expect(textCell('x'.repeat(50_000))).toHaveLength(32_000);
});

test('another reader gets each cell back, with nothing changed but what was disarmed', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a ,;"=-@\r\n\té'), maxLength: 6 });
  const bare = (text) => text.replace(/['\s]/g, '');
  fc.assert(
    fc.property(fc.array(fc.tuple(cell, cell), { minLength: 1 }), (rows) => {
      const read = parse(toCsv(rows));
      expect(read.map((cells) => cells.map(bare))).toEqual(rows.map((cells) => cells.map(bare)));
      for (const text of read.flat()) expect(text).not.toMatch(/(^|;)[\s"]*[-=@]/);
    }),
    { seed: 5, numRuns: 500 },
  );
});
