import { expect, test } from 'vitest';
import { formatSummary } from '../../cli/summary.ts';
import { documentRowSchema } from '../../shared/format/document-row.ts';
import { allRows, readDocumentRows } from '../../shared/format/read-rows.ts';
import { findStoredPage, localFolder } from '../../shared/index.ts';
import { census } from '../support/census.ts';
import { asPdf, describedPdf, lockedPdf, pdf } from '../support/documents.ts';
import { again, MAY } from '../support/next-crawl.ts';
import { ODT, openDocument, pptx, saved } from '../support/office.ts';
import { anchors, movedTo, range, serve, typed } from '../support/site.ts';
import { tagged } from '../support/validating.ts';

const BYTES = 'application/octet-stream';
const PLAIN = asPdf(pdf([{ lines: ['net'] }]));
const linesOf = ({ text }, name) => text(name).replace('\ufeff', '').trim().split('\r\n');

/** By path. */
async function documentsOf({ folder }) {
  const rows = [];
  for await (const some of allRows(readDocumentRows, localFolder(folder))) rows.push(...some);
  return Object.fromEntries(rows.map((row) => [new URL(row.url).pathname, documentRowSchema.strict().parse(row)]));
}

test('each PDF and office file has a row, and one that is not read is a gap', async () => {
  const files = {
    '/a.pdf': typed('application/pdf', describedPdf(), { 'last-modified': MAY }),
    '/locked.pdf': asPdf(lockedPdf()),
    '/fees.xls': typed('application/vnd.ms-excel', saved('fees.xlsx')),
    '/talk': typed(BYTES, saved('talk.odp')),
    '/get': typed(BYTES, 'name', { 'content-disposition': 'attachment; filename="old.ppt"' }),
    '/notes.rtf': typed('text/rtf', '{\\rtf1 net}'),
    '/data.csv': typed('text/csv', 'net'),
  };
  const site = await serve({ '/': anchors(...Object.keys(files)), ...files });
  const result = await census(site, { external: false, words: ['net'] });
  const documents = await documentsOf(result);
  expect(
    Object.entries(documents).map(([path, { format, hasText, reason }]) => [path, format, hasText, reason]),
  ).toEqual([
    ['/a.pdf', 'pdf', true, null],
    ['/locked.pdf', 'pdf', null, 'document-encrypted'],
    ['/fees.xls', 'xlsx', true, null],
    ['/talk', 'odp', true, null],
    ['/get', 'ppt', null, 'document-unsupported'],
    ['/notes.rtf', 'rtf', null, 'document-unsupported'],
  ]);
  expect(linesOf(result, 'documents.csv').slice(0, 2)).toEqual([
    'url,format,bytes,pages,title,language,tagged,hasText,hasForm,modified,inlinks,foundOn,reason',
    `${site.origin}/a.pdf,pdf,${describedPdf().length},1,Rules,cy-GB,true,true,true,2020-05-01T10:00:00.000Z,1,${site.origin}/,`,
  ]);
  expect(result.report).toMatchObject({
    documents: { total: 6 },
    documentWords: { net: 5 },
    sections: [{ documents: 6 }],
    gaps: [{ reason: 'document-unsupported', count: 2 }, { reason: 'document-encrypted' }],
  });
  expect(site.requestsFor('/data.csv').map(({ method }) => method)).toEqual(['HEAD']);
  const stored = await findStoredPage(localFolder(result.folder), `${site.origin}/talk`);
  expect(stored).toMatchObject({ body: saved('talk.odp'), isDocument: true });

  const unread = await documentsOf(await census(site, { documents: false }));
  expect(unread['/fees.xls']).toMatchObject({ format: 'xls', title: null, hasText: null, reason: null });
});

test("a slide's dead link has its slide, and a relative one is followed", async () => {
  const site = await serve({ '/': anchors('/a.pptx'), '/beside': anchors('/lost') });
  const related = { a: ['hyperlink', 'gone'], b: ['hyperlink', 'beside'] };
  site.pages['/a.pptx'] = typed(BYTES, pptx('<a:hlinkClick r:id="a"/><a:hlinkClick r:id="b"/>', related));
  const { problems } = await census(site);
  expect(problems.map(({ type, url, documentPage }) => [type, url, documentPage])).toEqual([
    ['dead', '/gone', 1],
    ['dead', '/lost', undefined],
  ]);
});

test('a document is linked also through a redirect, and not by a sitemap', async () => {
  const site = await serve({
    '/': anchors('/get/1', '/a.pdf', '/b'),
    '/b': anchors('/get/1'),
    '/get/1': movedTo('/a.pdf'),
    '/a.pdf': PLAIN,
    '/left.pdf': PLAIN,
  });
  site.pages['/sitemap.xml'] = typed(
    'application/xml',
    `<urlset><url><loc>${site.origin}/left.pdf</loc></url></urlset>`,
  );
  expect(await documentsOf(await census(site))).toMatchObject({
    '/a.pdf': { inlinks: 2 },
    '/left.pdf': { inlinks: 0 },
  });
});

test('advice that names most documents is one line, unless it fails the run', async () => {
  const files = Object.fromEntries([
    ...range(3, (index) => [`/${index}.pdf`, asPdf(pdf([{ lines: [`net ${index}`] }]))]),
    ...range(3, (index) => [`/${index}.odp`, typed(BYTES, Buffer.concat([saved('talk.odp'), Buffer.alloc(index)]))]),
    ['/good.pdf', asPdf(describedPdf())],
  ]);
  const site = await serve({ '/': `<title>Home</title>${anchors(...Object.keys(files))}`, ...files });
  const { report, text, folder } = await census(site, { external: false });
  expect(report.advice).toMatchObject({ 'untagged-pdf': 3, 'untitled-document': 3, 'no-document-language': 3 });
  expect(text('advice.jsonl').match(/untagged-pdf/g)).toHaveLength(3);
  expect(formatSummary(report, folder)).toMatch(
    / 6 {2}pieces of advice.*\n +3 {2}of 4 PDFs have no tags \(untagged-pdf\)\n/,
  );
  expect(text('report.html')).toContain('3 of 4 PDFs have no tags');
  expect(text('report.html')).not.toContain('Untagged PDFs');

  const failed = await census(site, { external: false, failOn: 'untagged-pdf' });
  expect(failed.report).toMatchObject({ gate: { failed: 3 }, documents: { widespread: [] } });
  expect(failed.text('report.html')).toContain('Untagged PDFs');
});

test('a copy that is reused gives the same rows', async () => {
  const body = openDocument('<text:p>old</text:p>', 'text', { 'meta.xml': '<meta><dc:title>Form</dc:title></meta>' });
  const headers = { 'last-modified': MAY };
  const site = await serve({
    '/': anchors('/a', '/b'),
    '/a': tagged(body, { type: ODT, headers }),
    '/b': tagged(describedPdf(), { type: 'application/pdf' }),
  });
  const first = await census(site);
  const next = await again(site, first);
  expect([next.report.unchanged, await documentsOf(next)]).toEqual([2, await documentsOf(first)]);
  expect((await documentsOf(next))['/a']).toMatchObject({ title: 'Form', modified: '2020-05-01T10:00:00.000Z' });
});

test('hosts.csv counts each page once for each other host, also through style sheets and redirects', async () => {
  const sheet = '<link rel="stylesheet" href="/a.css">';
  const site = await serve({
    '/': `${sheet}${anchors('/b', '/c', 'http://shop.test/1', 'http://shop.test/2')}<img src="http://shop.test/1">`,
    '/b': `${sheet}${anchors('/go', '/a.css')}<script src="http://cdn.test:8080/a.js"></script>`,
    '/c': anchors('/a.css', '/a.odt'),
    '/go': movedTo('http://shop.test/3'),
    '/a.css': typed('text/css', '@import "b.css";'),
    '/b.css': typed('text/css', '@import "a.css"; @font-face { src: url(http://fonts.test/a.woff) }'),
    '/a.odt': typed(ODT, openDocument('<text:p><text:a xlink:href="http://law.test/">Act</text:a></text:p>')),
  });
  expect(linesOf(await census(site, { external: false }), 'hosts.csv')).toEqual([
    'host,linkedFrom,loadedBy',
    'fonts.test,0,2',
    'shop.test,2,1',
    'cdn.test:8080,0,1',
    'law.test,1,0',
  ]);
});
