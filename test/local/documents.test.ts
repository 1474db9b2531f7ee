import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { crawl, findStoredPage, localFolder } from '../../shared/index.ts';
import { census } from '../support/census.ts';
import { readFolder, runCommand, scratchFolder } from '../support/command.ts';
import {
  asPdf,
  DOCX,
  describedPdf,
  doc,
  docx,
  lockedPdf,
  PICTURE,
  paragraph,
  pdf,
  run,
  uri,
} from '../support/documents.ts';
import { ODT, saved, unpacked } from '../support/office.ts';
import { seeded } from '../support/random.ts';
import { anchors, endless, movedTo, range, serve, typed } from '../support/site.ts';

const RULES = pdf([
  { lines: ['net'], links: [uri('/found#part')] },
  { lines: ['Old net'], links: [uri('/gone')] },
]);
const FORM = docx(paragraph(run('net '), `<w:hyperlink r:id="old">${run('Form')}</w:hyperlink>`), {
  old: ['hyperlink', '/gone'],
});
const FEED = '<rss><channel><item><link>/gone</link></item></channel></rss>';
const methods = (site, path) => site.requestsFor(path).map(({ method }) => method);
const gapsOf = ({ report }) => Object.fromEntries(report.gaps.map(({ reason, count }) => [reason, count]));

const department = () =>
  serve({
    '/': `net ${anchors('/a.pdf#page=3', '/a.pdf#intro', '/b.docx', '/download')}`,
    '/a.pdf': asPdf(RULES),
    '/b.docx': typed(DOCX, FORM),
    '/download': typed('application/octet-stream', gzipSync(doc(['net\r'])), {
      'content-encoding': 'gzip',
      'content-disposition': 'attachment; filename=c.doc',
    }),
    '/found': '<p id="part">',
  });

describe('documents', () => {
  test('are read with one request each, and counted apart from pages', async () => {
    const site = await department();
    const { report, problems, row, text } = await census(site, { words: ['net'] });
    expect(report).toMatchObject({
      kinds: { html: 2, pdf: 1, doc: 2 },
      words: { net: 1 },
      documentWords: { net: 4 },
      gaps: [],
    });
    expect(problems.map(({ url, page, documentPage, text }) => [url, page, documentPage, text])).toEqual([
      ['/gone', '/a.pdf', 2, 'Old net'],
      ['/gone', '/b.docx', undefined, 'Form'],
    ]);
    expect([row('/a.pdf').words, row('/a.pdf').documentWords, row('/found').depth]).toEqual([undefined, { net: 2 }, 2]);
    expect([methods(site, '/a.pdf'), methods(site, '/b.docx')]).toEqual([['GET'], ['GET']]);
    expect(text('report.html')).toContain('in 3 documents');
    expect(text('junit.xml')).toContain('/a.pdf page 2: Old net');
    expect(text('summary.md')).toContain('page 2: ');
    expect(text('report.sarif')).toContain(', on page 2');
  });

  test('are stored, and `words` keeps their total apart', async () => {
    const site = await department();
    const { folder, text } = await census(site);
    const types = text('pages/index-00000.cdxj').match(/(?<="mime":")application[^"]*/g);
    expect(types).toEqual(['application/pdf', DOCX, 'application/msword']);
    expect((await findStoredPage(localFolder(folder), `${site.origin}/a.pdf`)).body).toEqual(RULES);
    expect(await runCommand(['words', folder, 'net'])).toEqual({
      code: 0,
      stdout: '1\tnet\n4\tnet (in documents)\n',
      stderr: '',
    });
  });

  test('are only asked for with HEAD when they are turned off, or on another site', async () => {
    const site = await department();
    const off = await census(site, { documents: false });
    expect([off.dead, gapsOf(off), off.report.kinds.pdf, methods(site, '/a.pdf')]).toEqual([[], {}, 1, ['HEAD']]);
    const other = await serve({ '/': anchors(`${site.origin}/b.docx`) }, { host: '127.0.0.2' });
    await census(other);
    expect(methods(site, '/b.docx')).toEqual(['HEAD', 'HEAD']);
  });

  test('that cannot be read are counted, and are gaps', async () => {
    const huge = endless('application/pdf', { length: 5e9 });
    const files = {
      '/locked.pdf': asPdf(lockedPdf()),
      '/scan.pdf': asPdf(pdf([{ content: PICTURE }])),
      '/huge.pdf': huge,
      '/unsized.pdf': endless('application/pdf'),
      '/dropped.pdf': (_, response) =>
        void response
          .writeHead(200, { 'content-type': 'application/pdf', 'content-length': 99 })
          .write('%PDF-', () => response.destroy()),
      '/packed.pdf': typed('application/pdf', 'x', { 'content-encoding': 'gzip' }),
      ...Object.fromEntries(range(12, (index) => [`/${index}.pdf`, asPdf('.')])),
    };
    const result = await census(await serve({ '/': anchors(...Object.keys(files)), ...files }));
    expect(gapsOf(result)).toEqual({
      'document-encrypted': 1,
      'document-scanned': 1,
      'document-too-large': 2,
      'document-damaged': 14,
    });
    expect(result.report).toMatchObject({ complete: true, kinds: { pdf: 18 }, counts: { dead: 0, unsure: 0 } });
    expect(result.row('/huge.pdf')).toMatchObject({ outcome: 'ok', reason: 'document-too-large', bytes: 5e9 });
    expect(huge.sent).toBeLessThan(16e6);
  });

  test('that are no longer read do not make their dead links fixed', async () => {
    const site = await department();
    const { folder: baseline } = await census(site);
    const fixedAfter = async (settings) => (await census(site, settings, { baseline })).report.changes.fixed;
    site.pages['/b.docx'] = typed(DOCX, docx(paragraph(run('net'))));
    expect(await fixedAfter({ documents: false })).toBe(0);
    site.pages['/a.pdf'] = asPdf(lockedPdf());
    expect(await fixedAfter({})).toBe(0);
    site.pages['/a.pdf'] = asPdf(pdf([{ lines: ['net'] }]));
    expect(await fixedAfter({})).toBe(1);
  });

  test("that hold a start URL's secret are not stored", async () => {
    const linking = asPdf(pdf([{ lines: ['s3cr3tvalue'] }]));
    const site = await serve({ '*': ({ url }) => (url.startsWith('/a.pdf') ? linking : anchors('/a.pdf')) });
    const { text, row } = await census(site, {}, { path: '/?access_token=s3cr3tvalue' });
    expect([row('/a.pdf').kind, text('pages/index-00000.cdxj').includes('a.pdf')]).toEqual(['pdf', false]);
  });

  test('that answer under every path make no endless crawl', async () => {
    const site = await serve({ '*': asPdf(pdf([{ lines: ['net'], links: [uri('more/a.pdf')] }])) });
    expect(gapsOf(await census(site, { sitemap: false, maxUrls: 50 }, { path: '/a.pdf' }))).toEqual({ trap: 1 });
  });

  test('are read in a folder', async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'index.html'), anchors('a.pdf'));
    writeFileSync(join(folder, 'a.pdf'), RULES);
    const made = await crawl({ urls: [folder] }, { out: join(scratchFolder(), 'out') });
    expect(readFolder(made.folder).problems).toMatchObject([
      { documentPage: 1 },
      { documentPage: 2, file: expect.stringMatching(/a\.pdf$/) },
    ]);
  });
});

describe('feeds and SVG files', () => {
  test('a feed is known by its root, and other data is not downloaded', async () => {
    const data = endless('application/xml');
    const site = await serve({
      '/': anchors('/feed.xml', '/rss', '/dump.xml', '/a.json', '/a.png'),
      '/feed.xml': typed('text/xml', `<?xml version="1.0"?><!-- <svg> -->${FEED}`),
      '/rss': typed('application/rss+xml', Buffer.from(`\ufeff${FEED}`, 'utf16le')),
      '/dump.xml': data,
      '/a.json': typed('application/json'),
      '/a.png': typed('image/png'),
    });
    const result = await census(site);
    expect([result.problems.map(({ page }) => page), gapsOf(result)]).toEqual([['/feed.xml', '/rss'], {}]);
    expect(['/feed.xml', '/a.json', '/a.png'].map((path) => methods(site, path))).toEqual([
      ['GET'],
      ['HEAD'],
      ['HEAD'],
    ]);
    expect(data.sent).toBeLessThan(16e6);
  });

  test('a feed can be the start, unless it is empty', async () => {
    const site = await serve({
      '/feed': typed('application/rss+xml', FEED),
      '/empty': typed('application/rss+xml', '<rss/>'),
    });
    expect(await census(site, {}, { path: '/feed' })).toMatchObject({ dead: ['/gone'], report: { complete: true } });
    expect((await census(site, {}, { path: '/empty' })).report.stoppedBy).toBe('unreachable');
  });

  test("a picture's fragment, or one in a page's CSS, need not be an id", async () => {
    const site = await serve({
      '/': `<img src="a.svg#only-dark" data-src="a.svg#center" srcset="a.svg#left 2x" style="mask: url(a.svg#m)">
        <style>@font-face { src: url(a.svg#regular) }</style><object data="a.svg#lost"></object>`,
      '/a.svg': typed('image/svg+xml', '<svg/>'),
    });
    expect((await census(site)).problems.map(({ url }) => url)).toEqual(['/a.svg#lost']);
  });

  test('a fragment that leads into an SVG file names one of its ids, or a view', async () => {
    const views = ['svgView(viewBox(0,0,9,9))', 'svgView%28x%29', 'xywh=0,0,9,9', 't=2', 'home', 'Home'];
    const site = await serve({
      '/': `<svg><use href="/old.svg#lost"/></svg>${anchors(...views.map((view) => `/a.svg#${view}`), '/a.png#x', '/b.xml#x')}`,
      '/old.svg': movedTo('/a.svg'),
      '/a.svg': typed(
        'image/svg+xml',
        '<svg><g id="home"/><use href="#home"/><use href="#own"/><use href="#svgView(x)"/><a href="/gone"/></svg>',
      ),
      '/a.png': typed('image/png'),
      '/b.xml': typed('application/xml', '<data/>'),
    });
    const { problems } = await census(site);
    expect(problems.map(({ url, page, fix }) => [url, page, fix])).toEqual([
      ['/old.svg#lost', '/', null],
      ['/a.svg#Home', '/', '/a.svg#home'],
      ['/a.svg#own', '/a.svg', null],
      ['/gone', '/a.svg', null],
    ]);
  });
});

test('no mutation of a file crashes the crawl, or is more than a gap', async () => {
  const originals: [string, Buffer][] = [
    ['application/pdf', RULES],
    ['application/pdf', pdf([{ lines: ['网络'], links: [uri('/a')] }, { content: PICTURE }])],
    ['application/msword', saved('rules.doc')],
    ['application/msword', doc(['net \x13HYPERLINK "/a"\x14', '网络\x15'])],
    [DOCX, saved('rules.docx')],
    [ODT, saved('rules.odt')],
    // Unpacked, so that the changes reach the XML. The content tells each format, whatever its type.
    ...['rules.odt', 'fees.ods', 'talk.odp', 'fees.xlsx', 'talk.pptx'].map((name): [string, Buffer] => [
      ODT,
      unpacked(name),
    ]),
    ['application/pdf', describedPdf()],
    [DOCX, docx(paragraph(run('net'), '<w:hyperlink r:id="a"/>'), { a: ['hyperlink', '/a'] }, {}, 0)],
    [
      'application/rss+xml',
      Buffer.from(
        '<rss xml:base="/a/"><channel><item><guid>http://a</guid><description>&lt;a href=b&gt;</description></item></channel></rss>',
      ),
    ],
    [
      'image/svg+xml',
      Buffer.from('<svg><style>@import "a";</style><a href="b"><![CDATA[c]]></a><use href="#d"/></svg>'),
    ],
  ];
  const mutations = range(Number(process.env.MUTATIONS ?? 300), (seed) => {
    const random = seeded(seed);
    const [type, original] = originals[seed % originals.length];
    const body = Buffer.from(original.subarray(0, random.chance(0.1) ? random.below(original.length) : undefined));
    // Runs of zeros are padding, and changing them tries nothing.
    const places = [...body.keys()].filter((at) => body[at] !== 0);
    for (let left = 1 + random.below(12); left > 0 && places.length > 0; left--)
      body[random.pick(places)] = random.pick([0, 0xff, 0x7f, 0x39, random.below(256), body[random.pick(places)]]);
    return [`/file-${seed}`, typed(type, body)] as const;
  });
  const paths = mutations.map(([path]) => path);
  const site = await serve({ '/': anchors(...paths), ...Object.fromEntries(mutations) });
  const { row, report } = await census(site, { external: false, maxDepth: 1 });
  expect(paths.map(row).filter(({ outcome, reason }) => outcome !== 'ok' || reason === 'document-too-complex')).toEqual(
    [],
  );
  expect(report.gaps.map(({ reason }) => reason)).toContain('document-damaged');
});
