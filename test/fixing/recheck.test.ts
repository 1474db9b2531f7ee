import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check, recheck } from '../../shared/index.ts';
import { filesIn, stored } from '../stored/fixtures.ts';
import { hasNoBrowser, renderedCensus, routedApp } from '../support/app.ts';
import { census } from '../support/census.ts';
import { fakeClock } from '../support/clock.ts';
import { scratchFolder } from '../support/command.ts';
import { checkFolder, folderOf } from '../support/folder.ts';
import { anchors, answer, movedTo, serve, typed } from '../support/site.ts';

async function rechecked(folder, options = {}) {
  const result = await recheck(folder, { clock: fakeClock(), ...options });
  const short = (rows) => rows.map(({ page, url }) => `${page} ${url}`.replace(/http:\/\/[^/]+/g, '')).sort();
  return { ...result, lists: [result.fixed, result.remaining, result.unseen].map(short) };
}

test('only the pages with problems and their links are asked for, and the report stays', async () => {
  const site = await serve({
    '/': anchors('/a', '/b', '/c'),
    '/a': anchors('/gone', '/d#x', 'htp://x'),
    '/b': anchors('/D', '/back', '/d#y'),
    '/c': 'Cherries',
    '/d': anchors('/deep'),
    '/deep': 'Deep',
  });
  const { folder } = await census(site);
  const files = filesIn(folder);
  Object.assign(site.pages, { '/a': anchors('/d#x', '/worse'), '/d': `<p id=x>${anchors('/deep')}`, '/back': 'Back' });
  site.log.length = 0;
  const { lists, remaining, exitCode } = await rechecked(folder);
  expect(lists).toEqual([['/a /d#x', '/a /gone', '/a htp://x', '/b /back'], ['/a /worse', '/b /D', '/b /d#y'], []]);
  expect(remaining).toMatchObject([{ new: true }, { fix: `${site.origin}/d` }, { type: 'fragment' }]);
  expect([exitCode, site.requestsFor('/c'), site.requestsFor('/deep'), filesIn(folder)]).toEqual([1, [], [], files]);
  expect((await rechecked(folder, { pages: ['/c'] })).exitCode).toBe(0);
  expect((await rechecked(folder, { pages: ['/back'] })).lists[0]).toEqual(['/b /back']);
});

test.each([
  ['fails', { '/a': answer(500) }],
  ['is gone', { '/a': answer(404) }],
  ['wants a log-in', { '/a': answer(401) }],
  ['redirects home', { '/a': movedTo('/') }],
  ['is no page any more', { '/a': typed('text/plain') }],
  ['links to what gives no clear answer', { '/gone': answer(401) }],
  ['links to a page for missing URLs', { '*': '<title>Not found</title>Page not found' }],
])('a page that %s is neither fixed nor passed', async (_, change) => {
  const site = await serve({ '/': anchors('/a'), '/a': anchors('/gone') });
  const { folder } = await census(site);
  Object.assign(site.pages, change);
  expect(await rechecked(folder)).toMatchObject({ lists: [[], [], ['/a /gone']], exitCode: 2 });
});

test('a site that is down is neither', async () => {
  const site = await serve({ '/': anchors('/gone') });
  const { folder } = await census(site);
  site.close();
  expect(await rechecked(folder)).toMatchObject({ lists: [[], [], ['/ /gone']], exitCode: 2 });
});

test('a page that has moved is read where it is now', async () => {
  const site = await serve({ '/': anchors('/a'), '/a': anchors('/gone', '/other') });
  const { folder } = await census(site);
  Object.assign(site.pages, { '/a': movedTo('/b'), '/b': anchors('/gone') });
  expect((await rechecked(folder)).lists).toEqual([['/a /other'], ['/b /gone'], []]);
});

test('a copy or a feed that keeps the link is found', async () => {
  const feed = typed('application/rss+xml', '<rss><channel><item><link>/lost</link></item></channel></rss>');
  const text = `Some words ${anchors('/gone', '/lost')}`;
  const site = await serve({ '/': anchors('/a', '/copy', '/feed.xml'), '/a': text, '/copy': text, '/feed.xml': feed });
  const { folder } = await census(site);
  site.pages['/a'] = 'Mended';
  expect((await rechecked(folder)).lists[1]).toEqual(expect.arrayContaining(['/copy /gone']));
  site.pages['/copy'] = 'Mended too';
  expect((await rechecked(folder)).lists[1]).toEqual(['/feed.xml /lost']);
});

test('of a sitemap, only the faulty URLs are asked for', async () => {
  const site = await serve({ '/': 'Home', '/fine': 'Fine' });
  const list = (...paths) =>
    typed(
      'application/xml',
      `<urlset>${paths.map((path) => `<url><loc>${site.origin}${path}</loc></url>`).join('')}</urlset>`,
    );
  site.pages['/sitemap.xml'] = list('/fine', '/x', '/y');
  const { folder } = await census(site);
  site.pages['/sitemap.xml'] = list('/fine', '/y');
  expect((await rechecked(folder)).lists).toEqual([['/sitemap.xml /x'], ['/sitemap.xml /y'], []]);
  expect(site.requestsFor('/fine')).toHaveLength(1);
});

test("the report's settings hold, and its log-in is needed again", async () => {
  const headers = { cookie: 'id=s3cret-value' };
  const site = await serve({
    '/': `${anchors('/a')}<a rel=nofollow href=/leave>x</a>`,
    '/a': anchors('/known', '/skip/x', '/leave'),
  });
  const { folder } = await census(site, { headers, exclude: ['/skip/*'], accept: ['/known'], userAgent: 'mine' });
  await expect(rechecked(folder)).rejects.toThrow('logged in');
  expect(await rechecked(folder, { headers })).toMatchObject({ remaining: [{ accepted: true }], exitCode: 0 });
  expect([site.requestsFor('/skip/x'), site.requestsFor('/leave')]).toEqual([[], []]);
  expect(site.requestsFor('/a').at(-1).headers).toMatchObject({ ...headers, 'user-agent': 'mine' });
});

test('a route of an app is read in the browser again', { skip: hasNoBrowser }, async () => {
  const app = (link) => routedApp({ '/': anchors('#/a'), '/a': `A page of the app ${anchors(link, '/lost')}` });
  const site = await serve({ '/': app('/gone') });
  const { folder } = await renderedCensus(site);
  site.pages['/'] = app('/');
  expect((await rechecked(folder, { clock: undefined })).lists).toEqual([['/#/a /gone'], ['/#/a /lost'], []]);
});

test('a start URL with a secret is given again', async () => {
  const site = await serve({ '/?token=abcdef123456': anchors('/gone') });
  const { folder } = await census(site, {}, { path: '/?token=abcdef123456' });
  await expect(rechecked(folder)).rejects.toThrow('--start');
  site.pages['/gone'] = 'Back';
  expect((await rechecked(folder, { starts: [`${site.origin}/?token=abcdef123456`] })).fixed).toHaveLength(1);
});

test.each([
  ['a built folder', { 'index.html': anchors('a.html'), 'a.html': anchors('b.html', 'c.html') }, 'b.html', ''],
  ['Markdown', { 'README.md': '[a](a.md)', 'a.md': '[b](b.md) [c](c.md)' }, 'b.md', ''],
  ['one Markdown file', { 'd/a.md': '[b](b.md) [c](c.md)' }, 'd/b.md', 'd/a.md'],
])('%s is read again', async (_, files, missing, start) => {
  const root = folderOf(files);
  const { folder } = await checkFolder(root, {}, { starts: [start] });
  writeFileSync(join(root, missing), 'Here');
  expect(await rechecked(folder)).toMatchObject({
    fixed: [{ url: expect.stringContaining('/b.') }],
    remaining: [{ url: expect.stringContaining('/c.') }],
  });
});

test("a check's faulty rows are asked for again", async () => {
  const site = await serve({ '/ok': 'Fine', '/fine': 'Fine', '/to': 'There', '/from': 'Here' });
  const rows = [`${site.origin}/ok`, '/fine', '/a', '/b', { url: '/from', target: '/to' }];
  const { folder } = await check(rows, {}, { out: join(scratchFolder(), 'out') });
  Object.assign(site.pages, { '/a': 'Back', '/from': movedTo('/to') });
  expect((await rechecked(folder)).lists).toEqual([['the list /a', 'the list /from'], ['the list /b'], []]);
  expect(site.requestsFor('/fine')).toHaveLength(1);
});

test.each(['800cd96', 'c372565'])('a report of %s is rechecked where its folder lies now', async (release) => {
  const root = folderOf({ 'index.html': anchors('news.html'), 'news.html': 'News' });
  await expect(rechecked(stored('report', release))).rejects.toThrow('--start');
  expect(await rechecked(stored('report', release), { starts: [root] })).toMatchObject({
    lists: [['/ /news.html'], [], []],
    exitCode: 0,
  });
});
