import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatSummary } from '../../../cli/summary.ts';
import { census } from '../../support/census.ts';
import { anchors, answer, movedTo, range, serve, typed } from '../../support/site.ts';

const changesOf = (result) =>
  result
    .rows('changes.jsonl')
    .filter(({ change }) => change !== 'edited')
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

  test('a corrected link is fixed only once every page that held it was read', async () => {
    const site = await serve({
      '/': anchors('/a', '/b', '/c', '/moved'),
      '/a': anchors('/shared', '/alone'),
      '/b': anchors('/shared'),
      '/c': anchors('/on-dropped-page'),
      '/moved': movedTo('/moved-away'),
    });
    const first = await census(site);
    Object.assign(site.pages, { '/': anchors('/a', '/b'), '/a': 'corrected', '/b': BUSY });
    const second = await census(site, {}, { baseline: first.folder });
    expect(changesOf(second)).toEqual(['fixed /alone', 'fixed /moved', 'fixed /moved-away', 'removed /c']);
    expect([second.urls.length, second.report.counts.urls, second.dead]).toEqual([3, 3, []]);

    rmSync(join(second.folder, 'problems.jsonl'));
    site.pages['/b'] = anchors('/shared');
    const third = await census(site, {}, { baseline: second.folder });
    expect(changesOf(third)).toEqual(['removed /on-dropped-page']);
    expect(third.row('/shared')).toMatchObject({ deadSince: first.report.startedAt, holders: 1 });
    site.pages['/b'] = 'corrected';
    expect(changesOf(await census(site, {}, { baseline: second.folder }))).toContain('fixed /shared');
  });

  test('a dead URL keeps its count of pages through runs that see fewer of them, or cannot judge it', async () => {
    const site = await serve({
      '/': anchors('/a', '/b', '/gone', '/gone'),
      '/a': anchors('/gone'),
      '/b': anchors('/gone'),
    });
    let run = await census(site);
    const { startedAt } = run.report;
    expect(run.row('/gone')).toHaveProperty('holders', 3);
    for (const exclude of [['/a'], ['/a', '/gone'], ['/b'], []]) {
      run = await census(site, { exclude }, { baseline: run.folder });
      expect([changesOf(run), run.row('/gone')]).toMatchObject([[], { deadSince: startedAt, holders: 3 }]);
    }
  });

  test('a dead redirect is not fixed by an end that has no verdict', async () => {
    const site = await serve({ '/': anchors('/moved'), '/moved': movedTo('/gone') });
    const first = await census(site);
    const second = await census(site, { exclude: ['/gone'] }, { baseline: first.folder });
    const third = await census(site, {}, { baseline: second.folder });
    expect([changesOf(second), changesOf(third)]).toEqual([[], []]);
  });

  test('the figures of a cut crawl, or against a cut baseline, move only by what both checked', async () => {
    const site = await serve({ '/': `net ${anchors('/a')}`, '/a': `net ${anchors('/b', '/gone')}`, '/b': 'net' });
    const whole = await census(site, { words: ['net'] });
    Object.assign(site.pages, { '/': `net net ${anchors('/a', '/fresh')}`, '/fresh': 'net' });
    const cut = await census(site, { words: ['net'], maxDepth: 1 }, { baseline: whole.folder });
    const moved = ({ report: { changes } }) =>
      Object.entries({ ...changes.counts, ...changes.kinds, ...changes.words }).filter(([, change]) => change !== 0);
    expect([changesOf(cut), Object.fromEntries(moved(cut))]).toEqual([['added /fresh'], { urls: 1, html: 1, net: 2 }]);

    const start = await census(site, { words: ['net'], maxDepth: 0 }, { baseline: cut.folder });
    const again = await census(site, { words: ['net'] }, { baseline: start.folder });
    expect([changesOf(again), moved(again)]).toEqual([[], []]);
  });

  test('one row hands on more dead URLs than one read holds', async () => {
    const gone = range(700, (index) => `/${index}?${'x'.repeat(7000)}`);
    const site = await serve({ '/': anchors('/a'), '/a': anchors(...gone) });
    const first = await census(site);
    const second = await census(site, { exclude: ['/a'], maxUrls: 1 }, { baseline: first.folder });
    const rows = second.rows('urls.jsonl').map((row) => row.unreachedDead);
    const merged = { ...JSON.parse(second.text('urls.jsonl').split('\n')[0]), unreachedDead: rows.flat() };
    const lines = [merged, ...second.urls.slice(1).map((row) => ({ ...row, unreachedDead: undefined }))].map(
      (row) => `${JSON.stringify(row)}\n`,
    );
    writeFileSync(join(second.folder, 'urls.jsonl'), lines.join('').replaceAll('":"/', `":"${site.origin}/`));
    const third = await census(site, {}, { baseline: second.folder });
    expect([first.dead.length, third.report.changes.newlyDead]).toEqual([700, 0]);
    expect(second.text('report.json').length).toBeLessThan(5000);
  });

  test('new breakage is named first, even where it is the last of many problems', async () => {
    const old = range(50, (index) => `/old${index}`);
    const pages = range(60, (index) => `/page${index}`);
    const site = await serve({
      '/': anchors(...pages),
      ...Object.fromEntries(pages.map((page) => [page, page + anchors(...old)])),
    });
    const first = await census(site);
    site.pages['/page59'] += anchors('/fresh', '/zzz');
    site.pages['/fresh'] = 'new page';
    const { report, folder, text, problems, rows } = await census(site, {}, { baseline: first.folder });
    expect([problems.length, problems.at(-1).url]).toEqual([3001, '/zzz']);
    expect(rows('changes.jsonl')[0]).toEqual({ change: 'newlyDead', url: '/zzz' });
    const summary = formatSummary(report, folder);
    expect(summary).toContain(
      `new since the baseline:\n  ${site.origin}/page59\n    line 51: new dead link ${site.origin}/zzz`,
    );
    const deadSection = text('report.html').split('id="dead"')[1];
    for (const shown of [summary, text('junit.xml'), text('report.html'), deadSection])
      expect(/\/(zzz|old\d+)/.exec(shown)[0]).toBe('/zzz');
  });

  test('a secret in a baseline of the first release is not handed on with its dead URLs', async () => {
    const path = '/?access_token=made0up0value';
    const site = await serve({
      [path]: anchors('/a?access_token=made0up0value'),
      '/a?access_token=made0up0value': anchors('/gone'),
    });
    const first = await census(site, {}, { path });
    for (const name of ['report.json', 'urls.jsonl', 'problems.jsonl'])
      writeFileSync(join(first.folder, name), first.text(name).replaceAll('__redacted1__', 'made0up0value'));
    const second = await census(site, { maxDepth: 0 }, { path, baseline: first.folder });
    expect(second.urls[0].unreachedDead).toMatchObject([{ url: '/gone', foundOn: '/a?access_token=__redacted1__' }]);
  });

  test('a baseline whose problems.jsonl is damaged serves as one without it', async () => {
    const site = await serve({ '/': anchors('/gone') });
    const { folder } = await census(site);
    writeFileSync(join(folder, 'problems.jsonl'), readFileSync(join(folder, 'problems.jsonl')).subarray(0, 20));
    site.pages['/'] = 'corrected';
    expect(changesOf(await census(site, {}, { baseline: folder }))).toEqual(['fixed /gone']);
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
