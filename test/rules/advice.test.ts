import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { formatSummary } from '../../cli/summary.ts';
import { exitCodeOf } from '../../shared/index.ts';
import { ADVICE } from '../../shared/rules/rules.ts';
import { census } from '../support/census.ts';
import { checkFolder } from '../support/folder.ts';
import { anchors, answer, movedTo, serve, typed } from '../support/site.ts';

const rowsOf = (result, rule) => result.rows('advice.jsonl').filter((row) => row.rule === rule);
const named = (result, rule) =>
  rowsOf(result, rule)
    .map(({ url }) => url)
    .sort();
const titled = (title, body = '') => `<title>${title}</title>${body}`;

/** A home page that links to each of `pages`. */
const siteOf = (pages, more = {}) => serve({ '/': titled('Home', anchors(...Object.keys(pages))), ...pages, ...more });

test('a well-kept site gets no advice, and costs no request for it', async () => {
  const site = await siteOf({ '/a': titled('A', '<img src="/i.png" alt="">') }, { '/i.png': typed('image/png') });
  const { report, text, folder } = await census(site);
  expect(report.advice).toEqual(Object.fromEntries(ADVICE.map(({ id }) => [id, 0])));
  expect([text('advice.jsonl'), text('advice.csv').split('\n').length]).toEqual(['', 2]);
  expect(formatSummary(report, folder)).not.toContain('advice');
  expect(['/', '/a', '/i.png'].map((path) => site.requestsFor(path).length)).toEqual([1, 1, 1]);
});

test('advice is counted, listed and summed up, and is no problem', async () => {
  const site = await siteOf({ '/a': 'one', '/b': 'two<img src="=1+1">' }, { '/=1+1': typed('image/png') });
  const { report, problems, text, rows, folder } = await census(site);
  expect([problems, exitCodeOf(report), report.gate.passed]).toEqual([[], 0, 0]);
  expect(report.advice).toMatchObject({ 'missing-title': 2, 'missing-alt': 1 });
  expect(rows('advice.jsonl')).toContainEqual({
    rule: 'missing-alt',
    url: '/b',
    detail: '1 image has no alt text: =1+1',
    page: '/b',
    line: 1,
    text: '',
  });
  expect(text('advice.csv')).toContain(`\r\nmissing-alt,${site.origin}/b,1 image has no alt text: =1+1,`);
  expect(formatSummary(report, folder)).toContain(
    '3  pieces of advice, in advice.csv: 2 missing-title, 1 missing-alt\n',
  );
  expect(text('junit.xml')).not.toContain('title');
});

test('the manual has a row for each rule', () => {
  const manual = readFileSync(new URL('../../docs/reference/advice.md', import.meta.url), 'utf8');
  for (const { id } of ADVICE) expect(manual).toContain(`\n| \`${id}\` |`);
});

test('missing-title passes over what is no page to read', async () => {
  const site = await siteOf({
    '/none': 'text',
    '/blank': titled(' \n ', 'text'),
    '/drawing': '<svg><title>A chart</title></svg>',
    '/stub': '<meta http-equiv="refresh" content="0; url=/">',
    '/gone': answer(404),
    '/notes.txt': typed('text/plain'),
  });
  expect(named(await census(site), 'missing-title')).toEqual(['/blank', '/drawing', '/none']);
});

test('duplicate-title names distinct pages, and not their copies and views', async () => {
  const site = await siteOf({
    '/a': titled('Same', 'one'),
    '/b': titled('Same', 'two'),
    '/c': titled('Own', 'three'),
    '/c?copy': titled('Own', 'three'),
    '/c?print': titled('Own', '<link rel="canonical" href="/c">printed'),
    '/c?history': titled('Own', '<meta name="robots" content="noindex">old'),
  });
  expect(rowsOf(await census(site), 'duplicate-title').map(({ url, detail }) => [url, detail])).toEqual([
    ['/a', '2 pages have the title "Same". Another is /b'],
    ['/b', '2 pages have the title "Same". Another is /a'],
  ]);
});

test('missing-alt passes over images that have a name, are decoration or are not shown', async () => {
  const excuses = [
    'alt',
    'alt=""',
    'title=x',
    'aria-label=x',
    'aria-labelledby=x',
    'role=presentation',
    'role=none',
    'aria-hidden=true',
    'hidden',
    'width=1',
  ];
  const site = await siteOf(
    {
      '/fine': `${excuses.map((excuse) => `<img src="/i.png" ${excuse}>`).join('')}<p hidden><img src="/i.png"></p><template><img src="/i.png"></template>`,
      '/bad':
        '<p>\n<img src="/i.png" title="">\n<img src="/i.png" aria-hidden="false"><img src="//u:secret@a.invalid/j.png?key=k">',
    },
    { '/i.png': typed('image/png') },
  );
  expect(rowsOf(await census(site, { external: false }), 'missing-alt')).toMatchObject([
    { url: '/bad', line: 2, detail: '3 images have no alt text: /i.png, //a.invalid/j.png?…' },
  ]);
});

test('redirect-chain and moved-link name each linked URL once, if its redirects end well', async () => {
  const other = await serve(
    { '/doi': movedTo('/via', 302), '/via': movedTo('/paper', 302), '/paper': 'x', '/old': movedTo('/paper', 308) },
    { host: '127.0.0.2' },
  );
  const site = await siteOf(
    {
      '/old': movedTo('/new'),
      '/older': movedTo('/between'),
      '/for-now': movedTo('/new', 302),
      '/folder': movedTo('/folder/'),
      '/lost': movedTo('/lost-too'),
      '/new': titled('New', anchors('/old', `${other.origin}/doi`, `${other.origin}/old`)),
    },
    { '/between': movedTo('/latest'), '/latest': movedTo('/new', 307), '/folder/': 'x', '/lost-too': movedTo('/gone') },
  );
  const result = await census(site);
  expect(rowsOf(result, 'redirect-chain')).toMatchObject([
    { url: '/older', detail: 'It takes 3 redirects: /between → /latest → /new' },
  ]);
  expect(rowsOf(result, 'moved-link')).toMatchObject([
    { url: '/old', detail: 'It has moved to /new', page: '/', line: 1, text: 'go' },
    { url: '/older', detail: 'It has moved to /latest' },
    { url: `${other.origin}/old`, page: '/new' },
  ]);
  expect(result.report.advice).toMatchObject({ 'redirect-chain': 1, 'moved-link': 3, 'local-link': 0 });
});

test('mixed-content names what an https page or style sheet loads over http, and not what it links to', async () => {
  const at = (name) => `http://cdn.invalid/${name}`;
  const files = {
    'index.html': `<a href="${at('linked')}" style="background: url(${at('1')})">go</a><link rel="alternate" href="${at('feed')}">
      <meta property="og:image" content="${at('preview')}"><img src="https://cdn.invalid/safe" srcset="${at('2')} 2x"><script src="${at('3')}"></script>
      <link rel="stylesheet" href="${at('4')}"><link rel="stylesheet" href="s.css"><style>p { background: url(${at('5')}) }</style>
      <iframe srcdoc="<a href='${at('framed')}'>go</a><img src='${at('6')}'>"></iframe>`,
    's.css': `@import "${at('7')}";`,
  };
  expect(named(await checkFolder(files, { baseUrl: 'https://site.invalid/' }), 'mixed-content')).toEqual(
    [...'1234567'].map(at),
  );
  expect(named(await checkFolder(files, { baseUrl: 'http://site.invalid/' }), 'mixed-content')).toEqual([]);
});

test('local-link names hosts that a visitor cannot reach, without a request to them', async () => {
  const local = [
    'http://10.1.2.3/',
    'http://127.0.0.1:8000/',
    'http://[::1]/',
    'http://localhost:1313/a',
    'http://nas.local/',
  ];
  const result = await checkFolder({ 'index.html': anchors(...local, 'http://localhost.invalid/', '/') });
  expect([named(result, 'local-link'), result.report.reasons.skipped]).toEqual([local, { external: 6 }]);
});

test('local-link also sees through a redirect, on a preview server', async () => {
  const site = await siteOf({ '/app': movedTo('http://localhost:3000/', 302) });
  expect(rowsOf(await census(site, { external: false }), 'local-link')).toMatchObject([
    { url: '/app', detail: "It leads to localhost:3000, on the visitor's own computer." },
  ]);
});

test('noindex-in-sitemap takes the tag and the header', async () => {
  const tagged = '<meta name="robots" content="noindex">';
  const site = await siteOf(
    { '/unlisted': tagged },
    { '/tag': tagged, '/header': typed('text/html', 'x', { 'x-robots-tag': 'noindex' }), '/open': 'x' },
  );
  const listed = ['/tag', '/header', '/open'].map((path) => `<url><loc>${site.origin}${path}</loc></url>`);
  site.pages['/sitemap.xml'] = typed('application/xml', `<urlset>${listed.join('')}</urlset>`);
  expect(named(await census(site), 'noindex-in-sitemap')).toEqual(['/header', '/tag']);
});

test('slow-page starts at two seconds', async () => {
  const after = (milliseconds) => async () => {
    site.clock.hang();
    await site.clock.sleep(milliseconds);
    return 'late';
  };
  const site = await siteOf({ '/slow': after(2500), '/fair': after(1900) });
  expect(rowsOf(await census(site, { concurrency: 1 }), 'slow-page')).toMatchObject([
    { url: '/slow', detail: 'It took 2.5 s to arrive.' },
  ]);
});

test('large-file has a limit for each kind', async () => {
  // The body never comes, and the crawl would wait for it until the connection's end.
  const sized = (type, megabytes) => typed(type, '', { 'content-length': megabytes * 1e6, connection: 'close' });
  const site = await siteOf({
    '/fair.png': sized('image/png', 2),
    '/large.png': sized('image/png', 2.5),
    '/fair.pptx': sized('application/vnd.ms-powerpoint', 9),
    '/large.pptx': sized('application/vnd.ms-powerpoint', 11),
    '/fair.zip': sized('application/zip', 49),
    '/large.zip': sized('application/zip', 51),
  });
  expect(named(await census(site), 'large-file')).toEqual(['/large.png', '/large.pptx', '/large.zip']);
});

test('duplicate-file and damaged-file look at the bytes, stored or not', async () => {
  const pdf = readFileSync(new URL('../../demo/files/survey.pdf', import.meta.url));
  const site = await siteOf({
    '/a.pdf': typed('application/pdf', pdf),
    '/copy.pdf': typed('application/pdf', gzipSync(pdf), { 'content-encoding': 'gzip' }),
    '/cut.pdf': typed('application/pdf', pdf.subarray(0, 100)),
    '/empty.pdf': typed('application/pdf', ''),
    '/empty.doc': typed('application/msword', ''),
  });
  const result = await census(site, { store: false });
  expect(rowsOf(result, 'duplicate-file')).toMatchObject([
    { url: '/a.pdf', detail: '2 URLs have these same bytes. Another is /copy.pdf' },
    { url: '/copy.pdf', detail: '2 URLs have these same bytes. Another is /a.pdf' },
  ]);
  expect(named(result, 'damaged-file')).toEqual(['/cut.pdf', '/empty.doc', '/empty.pdf']);
});

test("a folder's file has its advice once, and Markdown needs no title", async () => {
  const built = await checkFolder({ 'index.html': anchors('index.html', '/') });
  expect(built.rows('advice.jsonl')).toMatchObject([
    { rule: 'missing-title', file: expect.stringMatching(/index\.html$/) },
  ]);
  const repository = await checkFolder({
    'README.md': 'text\n\n<img src="a.md">',
    'a.md': '# Notes\n1',
    'b.md': '# Notes\n2',
  });
  expect(repository.rows('advice.jsonl')).toMatchObject([{ rule: 'missing-alt', line: 3 }]);
});
