import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { casesOf } from '../support/random.ts';
import { anchors, answer, endless, movedTo, range, serve, typed } from '../support/site.ts';

test('a site is counted exactly, with one request a URL, on few connections', async () => {
  const files = [
    ...range(3, (index) => [`/notes/${index}.doc`, typed('application/msword')]),
    ...range(200, (index) => [`/papers/${index}.pdf`, typed('application/pdf', 'four')]),
    ...range(40, (index) => [`/old/${index}.html`, answer(index % 2 ? 404 : 410)]),
  ];
  const path = (index) => (index === 0 ? '/' : `/page/${index}`);
  const pages = range(300, (index) => {
    const children = range(3, (child) => 3 * index + child + 1).filter((child) => child < 300);
    const text = `Page ${index} of the network.${index % 10 ? '' : ' NET, net.example'}`;
    return [path(index), `<p>${text}</p>${anchors('/', ...children.map(path), files[index % files.length][0])}`];
  });
  const site = await serve(Object.fromEntries([...pages, ...files]));
  const { report, dead } = await census(site, { words: ['net'], concurrency: 16 });

  expect(report).toMatchObject({ format: 1, complete: true, stoppedBy: null, words: { net: 60 } });
  expect(report.kinds).toEqual({ html: 300, doc: 3, pdf: 200 });
  expect([report.counts.urls, report.counts.dead, report.bytes.pdf]).toEqual([543, 40, 800]);
  expect(dead).toEqual(range(40, (index) => `/old/${index}.html`).sort());
  // Beside the URLs: robots.txt, the sitemap and the probe for missing pages.
  expect(site.log).toHaveLength(543 + 3);
  expect(site.connections).toBeLessThanOrEqual(16);
});

test('the content type decides the kind; where it says nothing, the first bytes or the name', async () => {
  const bytes = 'application/octet-stream';
  const kinds = {
    '/get?id=1': [typed('Application/PDF; qs=0.9'), 'pdf'],
    '/viewer.pdf': [anchors('/behind'), 'html'],
    '/a.docx': [typed('application/vnd.openxmlformats-officedocument.wordprocessingml.document'), 'doc'],
    '/b.DOC': [typed(bytes), 'doc'],
    '/x.xhtml': [typed('application/xhtml+xml', '<html/>'), 'html'],
    '/untyped-page': [answer(200, {}, `<!DOCTYPE html>${anchors('/beyond')}`), 'html'],
    '/untyped-pdf': [answer(200, { 'content-type': '' }, '%PDF-1.4'), 'pdf'],
    '/download': [typed(bytes, 'x', { 'content-disposition': 'attachment; filename="Minutes.doc"' }), 'doc'],
    '/twice': [typed(['text/plain', 'text/html']), 'html'],
    '/talk': [typed('application/vnd.ms-powerpoint'), 'slides'],
    '/blob': [typed(bytes, '\0\0'), 'other'],
  };
  const pages = Object.fromEntries(Object.entries(kinds).map(([path, [page]]) => [path, page]));
  const result = await census(
    await serve({ '/': anchors(...Object.keys(kinds)), '/behind': '1', '/beyond': '2', ...pages }),
  );
  for (const [path, [, kind]] of Object.entries(kinds)) expect(result.row(path).kind, path).toBe(kind);
  expect(result.having('ok')).toEqual(expect.arrayContaining(['/behind', '/beyond']));
});

test('a huge file is measured, not downloaded', async () => {
  const [video, download] = [endless('video/mp4', { length: 5e9 }), endless('application/zip', { length: 5e9 })];
  const site = await serve({ '/': anchors('/film.mp4', '/download'), '/film.mp4': video, '/download': download });
  const { row } = await census(site);
  expect([row('/film.mp4'), row('/download')]).toMatchObject([
    { outcome: 'ok', bytes: 5e9 },
    { kind: 'archive', bytes: 5e9 },
  ]);
  expect(site.requestsFor('/film.mp4').map(({ method }) => method)).toEqual(['HEAD']);
  expect(download.sent).toBeLessThan(16e6);
});

test('spellings of one URL are one URL, and different URLs stay apart', async () => {
  const segment = fc.stringMatching(/^[a-zA-Z0-9é]{1,3}$/);
  const target = fc.record({
    segments: fc.array(segment, { minLength: 1, maxLength: 3 }),
    tail: fc.constantFrom('', '/', '?a=1&b=2', '?b=2&a=1'),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(target, { minLength: 1, maxLength: 6 }), async (targets) => {
      const site = await serve({ '*': typed('text/plain') });
      const paths = targets.map(({ segments, tail }) => `/${segments.join('/')}${tail}`);
      const spellings = (path) => [
        path,
        `.${path}#part`,
        `/x/..${path}`,
        ` ${encodeURI(path)}\n`,
        site.origin.toUpperCase() + path,
        site.origin.replace('http:', '') + path.replace('/', '\\'),
        site.origin.replace('127.0.0.1', 'user:word@127.1') + path,
      ];
      site.pages['/'] = anchors(...paths.flatMap(spellings).map((href) => href.replaceAll('&', '&amp;')));
      const expected = [...new Set(['/', ...paths.map((path) => encodeURI(path))])].sort();
      expect((await census(site)).urls.map(({ url }) => url).sort()).toEqual(expected);
      for (const path of expected) expect(site.requestsFor(path)).toHaveLength(1);
    }),
    { seed: 11, numRuns: casesOf(15) },
  );
});

test('words are counted alike wherever the network cuts a page', async () => {
  const page = Buffer.from(
    '<p>net N&#69;T n<b>e</b>t 访问net网站 network 计算机网络</p><p>web&nbsp;\r\n crawler</p><!-- net -->',
  );
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(fc.nat(page.length), { maxLength: 12 }), async (cuts) => {
      const inPieces = async (_, response) => {
        response.writeHead(200, { 'content-type': 'text/html' });
        const edges = [0, ...cuts.sort((a, b) => a - b), page.length];
        for (const [index, start] of edges.slice(0, -1).entries()) {
          response.write(page.subarray(start, edges[index + 1]));
          await sleep(1);
        }
        response.end();
      };
      const { report } = await census(await serve({ '/': inPieces }), {
        words: ['net', '网络', 'web crawler', '__proto__'],
      });
      expect(Object.entries(report.words)).toEqual([
        ['net', 4],
        ['网络', 1],
        ['web crawler', 1],
        ['__proto__', 0],
      ]);
    }),
    { seed: 12, numRuns: casesOf(20) },
  );
});

test('relative links start from the page, its base, or the end of a redirect', async () => {
  const site = await serve({
    '/': anchors('/a/b/page', '/based', '/dir'),
    '/a/b/page': anchors('next', '../up', '?p=2'),
    '/based': `<base href="/lib/">${anchors('x')}`,
    '/dir': movedTo('/dir/'),
    '/dir/': typed('text/html', `${anchors('inside')}<link rel=stylesheet href=/css/a.css>`, {
      refresh: '3; url=later',
    }),
    '/css/a.css': typed('text/css', '@import "b.css"; p { background: url(../bg.png) }'),
  });
  const expected = [
    '/a/b/next',
    '/a/b/page?p=2',
    '/a/up',
    '/bg.png',
    '/css/b.css',
    '/dir/inside',
    '/dir/later',
    '/lib/x',
  ];
  expect((await census(site)).dead).toEqual(expected);
});

test('a redirect is a URL of its own at the same depth, and dead when its end is', async () => {
  const site = await serve({
    '/': anchors('/old', '/lost', '/ping', '/far', '/app', '/broken', '/accent'),
    '/old': movedTo('/new#top'),
    '/new': anchors('/below'),
    '/far': anchors('/new'),
    '/below': 'x',
    '/lost': movedTo('/gone', 302),
    '/ping': movedTo('/pong'),
    '/pong': movedTo('/ping'),
    '/app': movedTo('mailto:a@example.test'),
    '/broken': movedTo('http://[x'),
    '/accent': movedTo(Buffer.from('/é').toString('latin1')),
    '/%C3%A9': 'y',
  });
  const { row, dead } = await census(site);
  expect(dead).toEqual(['/broken', '/gone', '/lost', '/ping', '/pong']);
  expect(row('/old')).toMatchObject({ outcome: 'redirect', status: 301, redirectsTo: '/new', depth: 1 });
  expect([row('/new').depth, row('/below').depth, site.requestsFor('/new').length]).toEqual([1, 2, 1]);
  expect(['/lost', '/ping', '/app'].map((path) => row(path).reason)).toEqual([
    'redirect-to-dead',
    'redirect-loop',
    'other-scheme',
  ]);
  expect(row('/%C3%A9').outcome).toBe('ok');
});

test("other sites' URLs are checked, never crawled, and counted apart", async () => {
  const site = await serve({ '/back': 'reached only from outside' });
  const other = await serve(
    { '/fine': `net${anchors('/deeper')}`, '/hop': movedTo(`${site.origin}/back`) },
    { host: '127.0.0.2' },
  );
  site.pages['/'] = anchors(`${other.origin}/fine#unchecked`, `${other.origin}/gone`, `${other.origin}/hop`);
  const { report, dead, row } = await census(site, { words: ['net'] });
  expect(report.counts).toMatchObject({ urls: 2, dead: 0, external: 3, externalDead: 1, brokenFragments: 0 });
  expect([report.words.net, dead, row('/back').depth]).toEqual([0, [], 1]);
  expect(other.log.map(({ path }) => path).sort()).toEqual([
    '/fine',
    '/gone',
    '/hop',
    '/sitecensus-missing-page-probe',
  ]);

  other.log.length = 0;
  expect((await census(site, { external: false })).report.reasons.skipped).toEqual({ external: 3 });
  expect(other.log).toEqual([]);
});

test('every place that holds a faulty link is named once, with its line and text', async () => {
  const site = await serve({
    '/': '<p>x</p>\n<a href="/gone">Old <b>notes</b></a>\n<a href="/b">b</a> <a href="/gone#x">Again</a>\n<a href="http://[x">Bad</a>',
    '/b': '\r\n\r\n<img src="/gone" srcset="/gone 2x" alt="Logo">',
  });
  const { problems } = await census(site);
  expect(problems.map(({ type, url, page, line, text, status }) => [type, url, page, line, text, status])).toEqual([
    ['dead', '/gone', '/', 2, 'Old notes', 404],
    ['dead', '/gone', '/', 3, 'Again', 404],
    ['malformed', 'http://[x', '/', 4, 'Bad', null],
    ['dead', '/gone', '/b', 3, 'Logo', 404],
  ]);
});

test('fragments are checked after redirects, whichever page comes first', async () => {
  const fine = ['intro', 'caf%C3%A9', 'café', 'old', 'top', '', ':~:text=x', '/route', '!route'].map(
    (name) => `/doc#${name}`,
  );
  const site = await serve({
    '/': anchors('/doc', '/later', '/a.pdf#page=3', '#missing', '/last#end'),
    '/doc': '<h1 id="intro">x</h1><h2 id="café">y</h2><a name="old"></a>',
    '/later': anchors('/last', '/doc#Intro'),
    '/last': `${anchors(...fine, '/moved#intro', '/moved#none', '/doc#Intro', '#end')}<p id="end">`,
    '/moved': movedTo('/doc'),
    '/a.pdf': typed('application/pdf'),
  });
  const { problems, report } = await census(site);
  expect(problems.map(({ url, page }) => `${url} on ${page}`).sort()).toEqual([
    '/#missing on /',
    '/doc#Intro on /last',
    '/doc#Intro on /later',
    '/moved#none on /last',
  ]);
  expect(report.counts.brokenFragments).toBe(3);
  expect((await census(site, { fragments: false })).problems).toEqual([]);
});

test('a start URL that moves to another host takes the site with it', async () => {
  const moved = await serve({ '/': anchors('/a'), '/a': anchors('/gone') }, { host: '127.0.0.2' });
  const { report, dead } = await census(await serve({ '/': movedTo(`${moved.origin}/`) }), { external: false });
  expect([report.kinds.html, dead, moved.requestsFor('/').length]).toEqual([2, [`${moved.origin}/gone`], 1]);
});

test('links to a page that the site gives for missing URLs are suspected', async () => {
  const pages = { '/': `Home ${anchors('/real', '/typo', '/index.html')}`, '/real': 'Real' };
  const echoing = await census(
    await serve({ ...pages, '/index.html': 'Home', '*': ({ url }) => `Sorry, ${url} is not here` }),
  );
  expect(echoing.rows('suspected.jsonl')).toEqual([{ url: '/typo', page: '/', line: 2, text: 'go' }]);
  expect([echoing.row('/typo').outcome, echoing.report.counts.suspected, echoing.dead]).toEqual(['ok', 1, []]);

  const redirecting = await census(await serve({ ...pages, '*': movedTo('/', 302) }));
  expect(redirecting.rows('suspected.jsonl').map(({ url }) => url)).toEqual(['/typo']);
});
