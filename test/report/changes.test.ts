import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { anchors, answer, serve, typed } from '../support/site.ts';

const changesOf = (result) =>
  result
    .rows('changes.jsonl')
    .map(({ change, url }) => `${change} ${url}`)
    .sort();
const BUSY = answer(429, { 'retry-after': '86400' });

describe('changes since a baseline', () => {
  test('name what broke, was fixed, came and went, and since when each link is dead', async () => {
    const site = await serve({
      '/': anchors('/a', '/b', '/old', '/dropped'),
      '/a': 'net',
      '/dropped': anchors('/under'),
      '/under': 'x',
    });
    const first = await census(site, { words: ['net'] });
    Object.assign(site.pages, {
      '/': anchors('/a', '/b', '/old', '/fresh', '/typo'),
      '/a': answer(404),
      '/b': 'net net net',
      '/fresh': 'y',
    });
    const second = await census(site, { words: ['net', 'new'] }, { baseline: first.folder });
    expect(changesOf(second)).toEqual([
      'added /fresh',
      'added /typo',
      'fixed /b',
      'newlyDead /a',
      'newlyDead /typo',
      'removed /dropped',
      'removed /under',
    ]);
    expect(second.report.changes).toMatchObject({
      newlyDead: 2,
      fixed: 1,
      added: 2,
      removed: 2,
      counts: { dead: 1 },
      kinds: { html: -1 },
    });
    expect(second.report.changes.words).toEqual({ net: 2 });

    const third = await census(site, {}, { baseline: second.folder, out: second.folder });
    expect(['/old', '/a'].map((path) => third.row(path).deadSince)).toEqual([
      first.report.startedAt,
      second.report.startedAt,
    ]);
    expect([changesOf(third), third.report.trend.map(({ dead }) => dead)]).toEqual([[], [2, 3, 3]]);
  });

  test('leave out what this crawl cut off or is unsure about, and all that lies behind it', async () => {
    const site = await serve({
      '/': anchors('/a', '/dead', '/dropped'),
      '/a': anchors('/b'),
      '/b': anchors('/gone'),
      '/dropped': 'x',
      '/orphan': 'y',
      '/sitemap.xml': typed('text/xml', '<urlset><url><loc>/orphan</loc></url></urlset>'),
    });
    const options = { baseline: (await census(site)).folder };
    expect(changesOf(await census(site, { maxDepth: 1 }, options))).toEqual([]);
    expect(changesOf(await census(site, { exclude: ['/a'], sitemap: false }, options))).toEqual([]);
    Object.assign(site.pages, { '/': anchors('/a', '/dead'), '/a': BUSY, '/dead': BUSY });
    expect(changesOf(await census(site, {}, options))).toEqual(['removed /dropped']);
  });

  test('a baseline that was re-saved on Windows reads the same; a damaged or newer one is refused at once', async () => {
    const site = await serve({ '/': anchors('/gone') });
    const { folder, text } = await census(site);
    for (const name of ['report.json', 'urls.jsonl'])
      writeFileSync(join(folder, name), `\ufeff${text(name).replaceAll('\n', '\r\n\r\n')}`);
    expect(changesOf(await census(site, {}, { baseline: folder }))).toEqual([]);

    site.log.length = 0;
    writeFileSync(join(folder, 'urls.jsonl'), '{"url":');
    await expect(census(site, {}, { baseline: folder })).rejects.toThrow(/urls\.jsonl is damaged/);
    writeFileSync(join(folder, 'report.json'), '{"format":2}');
    await expect(census(site, {}, { baseline: folder })).rejects.toThrow(/newer sitecensus/);
    expect(site.log).toEqual([]);
  });
});

test('a likely fix is given only where one live URL clearly fits', async () => {
  const live = [
    '/papers/report.pdf',
    '/guide/',
    '/about.html',
    '/slides.pdf',
    '/new/handbook.pdf',
    '/2020/budget.pdf',
    '/en/contact.html',
    '/x/twice.png',
    '/y/twice.png',
    '/a/index.html',
    '/page2',
  ];
  const fixes = {
    '/Papers/Report.PDF': '/papers/report.pdf',
    '/guide': '/guide/',
    '/about': '/about.html',
    '/about.htm': '/about.html',
    '/about.html.': '/about.html',
    '/slides': '/slides.pdf',
    '/old/handbook.pdf': '/new/handbook.pdf',
    '/slides.doc': null,
    '/2019/budget.pdf': null,
    '/fr/contact.html': null,
    '/z/twice.png': null,
    '/b/index.html': null,
    '/page3': null,
    '/about.html#Getting_Started': '/about.html#getting-started',
    '/about.html#instalation': '/about.html#installation',
    '/about.html#section-3': null,
    '/about.html#set-value': null,
  };
  const ids = ['getting-started', 'installation', 'section-2', 'get-value'].map((id) => `<p id="${id}">`).join('');
  const site = await serve({
    '/': anchors(...live, ...Object.keys(fixes)),
    ...Object.fromEntries(live.map((path) => [path, ids])),
  });
  expect(Object.fromEntries((await census(site)).problems.map(({ url, fix }) => [url, fix]))).toEqual(fixes);
});
