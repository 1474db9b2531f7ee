import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { fakeClock } from '../support/clock.ts';
import { seeded } from '../support/random.ts';
import { anchors, answer, movedTo, range, serve, typed } from '../support/site.ts';
import { withoutTiming } from '../support/timing.ts';

function flatSite(size, page, extra = {}) {
  const paths = range(size, (index) => `/p${index}`);
  return serve({ '/': anchors(...paths), ...Object.fromEntries(paths.map((path) => [path, page])), ...extra });
}
const averageGap = (log) => (log.at(-1).time - log[0].time) / (log.length - 1);
const urlset = (...urls) => `<urlset>${urls.map((url) => `\n<url><loc>${url}</loc></url>`).join('')}</urlset>`;

describe('politeness', () => {
  test('the concurrency limit is used and never passed, and is lower for other sites', async () => {
    const slow = () => sleep(60, 'x');
    const other = await serve({ '*': slow }, { host: '127.0.0.2' });
    const site = await flatSite(60, slow);
    site.pages['/'] += anchors(...range(10, (index) => `${other.origin}/${index}`));
    await census(site, { concurrency: 6 });
    expect([site.mostInFlight, other.mostInFlight]).toEqual([6, 2]);
  });

  test('the rate holds', async () => {
    const site = await flatSite(20, 'x');
    await census(site, { rate: 20, concurrency: 16 });
    expect(averageGap(site.log)).toBeGreaterThanOrEqual(50);
  });

  test('Crawl-delay is obeyed', async () => {
    const site = await flatSite(6, 'x', { '/robots.txt': typed('text/plain', 'User-agent: *\nCrawl-delay: 0.2') });
    await census(site);
    expect(averageGap(site.log)).toBeGreaterThanOrEqual(200);
  });
});

describe('robots.txt', () => {
  test('is read once and obeyed, unless the owner says otherwise', async () => {
    const site = await flatSite(3, 'x', {
      '/robots.txt': movedTo('/rules'),
      '/rules': typed('text/plain', 'User-agent: sitecensus\nDisallow: /p\nAllow: /p1'),
    });
    expect((await census(site, { maxUrls: 4 })).having('skipped')).toEqual(['/p0', '/p2']);
    expect([site.requestsFor('/p0').length, site.requestsFor('/robots.txt').length]).toEqual([0, 1]);
    expect(site.log[0].headers).toMatchObject({
      'user-agent': expect.stringMatching(/^sitecensus\/\d/),
      accept: expect.stringContaining('text/html'),
    });
    expect((await census(site, { ignoreRobots: true })).having('skipped')).toEqual([]);
  });

  test('a client error allows everything, and a server error forbids it', async () => {
    expect((await census(await flatSite(1, 'x', { '/robots.txt': answer(403) }))).having('ok')).toEqual(['/', '/p0']);
    await expect(census(await flatSite(1, 'x', { '/robots.txt': answer(500) }))).rejects.toThrow(
      /could not be read \(status 500\)/,
    );
  });
});

describe('sitemaps', () => {
  test('add the pages that nothing links to', async () => {
    const site = await serve({
      '/': anchors('/a'),
      '/a': 'a',
      '/alone': anchors('/beside'),
      '/beside': 'b',
      '/robots.txt': typed('text/plain', 'Sitemap: /index.xml\nSitemap: /lost.xml'),
      '/index.xml': typed(
        'text/xml',
        '<sitemapindex><sitemap><loc>/s.gz</loc></sitemap><sitemap><loc>/index.xml</loc></sitemap></sitemapindex>',
      ),
      '/s.gz': typed('application/gzip', gzipSync(urlset('/a', '/alone', '/gone', 'http://other.invalid/'))),
    });
    const { urls, problems, report } = await census(site);
    expect(Object.fromEntries(urls.map(({ url, depth }) => [url, depth]))).toEqual({
      '/': 0,
      '/a': 1,
      '/alone': null,
      '/gone': null,
      '/beside': null,
    });
    expect(problems).toMatchObject([{ url: '/gone', page: '/s.gz', line: 4 }]);
    expect(report.notes.join()).toMatch(/lost\.xml was not read/);
  });

  test('/sitemap.xml is the default; a depth limit requests no orphan; they can be turned off', async () => {
    const site = await serve({ '/': 'x', '/alone': 'y', '/sitemap.xml': typed('text/xml', urlset('/alone')) });
    expect((await census(site)).row('/alone').outcome).toBe('ok');
    expect((await census(site, { maxDepth: 5 })).row('/alone').reason).toBe('max-depth');
    expect((await census(site, { sitemap: false })).urls).toHaveLength(1);
  });
});

describe('limits and order', () => {
  /** A random graph with redirects, and the fewest clicks to each of its pages. */
  function tangle(seed) {
    const random = seeded(seed);
    const path = (index) => (index === 0 ? '/' : `/n${index}`);
    const nodes = range(70, (index) =>
      index % 5 === 4 ? { to: random.below(14) * 5 } : { links: range(3, () => random.below(70)) },
    );
    const depths = { '/': 0 };
    for (const _ of nodes) {
      for (const [index, { to, links }] of nodes.entries()) {
        const depth = (depths[path(index)] ?? Infinity) + (links ? 1 : 0);
        for (const target of links ?? [to])
          if (depth < (depths[path(target)] ?? Infinity)) depths[path(target)] = depth;
      }
    }
    const page =
      ({ to, links }) =>
      () =>
        sleep(random.below(20), links ? anchors(...links.map(path)) : movedTo(path(to)));
    return { depths, pages: Object.fromEntries(nodes.map((node, index) => [path(index), page(node)])) };
  }

  test.each([{}, { order: 'depth', maxUrls: 80 }, { order: 'best', maxUrls: 80 }])(
    'depth is the fewest clicks: %o',
    async (settings) => {
      const { pages, depths } = tangle(1);
      const { urls } = await census(await serve(pages), settings);
      expect(Object.fromEntries(urls.map(({ url, depth }) => [url, depth]))).toEqual(depths);
    },
  );

  test.each([2, 3, 4])('a depth limit requests exactly what is within it: site %i', async (seed) => {
    const { pages, depths } = tangle(seed);
    const site = await serve(pages);
    const { report } = await census(site, { maxDepth: 3, sitemap: false });
    const requested = site.log.map(({ path }) => path).filter((path) => path in pages);
    expect(requested.sort()).toEqual(
      Object.keys(depths)
        .filter((path) => depths[path] <= 3)
        .sort(),
    );
    expect([report.complete, report.stoppedBy]).toEqual([false, 'max-depth']);
  });

  test.each(['breadth', 'depth', 'best'])(
    'a URL limit cuts at the same place whatever the timing: %s',
    async (order) => {
      const site = await serve(tangle(1).pages);
      const [first, second] = [
        await census(site, { order, maxUrls: 41 }),
        await census(site, { order, maxUrls: 41, concurrency: 1 }),
      ];
      expect(withoutTiming(second.text('urls.jsonl'))).toBe(withoutTiming(first.text('urls.jsonl')));
      expect([first.report.counts.urls - first.report.counts.skipped, first.report.stoppedBy]).toEqual([
        41,
        'max-urls',
      ]);
    },
  );

  test('a limit that cuts nothing leaves the census complete', async () => {
    expect((await census(await flatSite(3, 'x'), { maxUrls: 4, maxDepth: 1 })).report.complete).toBe(true);
  });

  test('a time limit reports what is known', async () => {
    const site = await flatSite(2, 'x', { '/p0': () => undefined });
    const clock = fakeClock();
    // Once /p1 has answered, only the limit and the request for /p0 are left to wait for.
    const onProgress = ({ done }) => done === 2 && range(2, clock.hang);
    const { report, row } = await census(site, { maxTime: 2 }, { clock, onProgress });
    expect([report.stoppedBy, row('/p0').reason, row('/p1').outcome]).toEqual(['max-time', 'max-time', 'ok']);
  });

  test('a focused crawl spends its budget on the topic and stores only that; depth order goes down', async () => {
    const site = await serve({
      '/': `${anchors(...range(50, (index) => `/a${index}`))}<a href="/t0">About bees</a>`,
      ...Object.fromEntries(range(8, (index) => [`/t${index}`, `<p>Bees fly.</p>${anchors(`/t${(index + 1) % 8}`)}`])),
      '*': ({ url }) => (url.startsWith('/a') ? `<p>Cooking.</p>${anchors(`${url}x`)}` : answer(404)),
    });
    const focused = await census(site, { focus: ['bees'], maxUrls: 30 });
    expect(focused.having('ok').filter((path) => path.startsWith('/t'))).toHaveLength(8);
    expect([focused.warc().includes('Bees fly.'), focused.warc().includes('Cooking.')]).toEqual([true, false]);
    const deepest = ({ urls }) => Math.max(...urls.map(({ outcome, depth }) => (outcome === 'ok' ? depth : 0)));
    expect(deepest(await census(site, { maxUrls: 30 }))).toBe(1);
    expect(deepest(await census(site, { maxUrls: 30, order: 'depth' }))).toBe(29);
  });
});

describe('patterns', () => {
  test('exclude wins; include narrows only the site, and never a start URL', async () => {
    const other = await serve({ '*': 'x' }, { host: '127.0.0.2' });
    const links = ['/docs/a/b', '/docs/old?v=1', '/docs/é', '/blog', `${other.origin}/in`, `${other.origin}/out`];
    const site = await serve({ '/': anchors(...links), '*': 'x' });
    const { having } = await census(site, { include: ['/docs/*'], exclude: ['/*?v=*', '*.2:*/out', '/docs/é'] });
    expect(having('ok')).toEqual(['/', '/docs/a/b', `${other.origin}/in`]);
  });

  test('dropped parameters make variants one URL', async () => {
    const site = await serve({
      '/': anchors('/a?utm_source=x', '/a', '/a?id=%7e&amp;utm_medium=y', '/b'),
      '/b': movedTo('/b?utm_x=1'),
      '*': 'x',
    });
    expect((await census(site, { dropParams: ['utm_*'] })).having('ok')).toEqual([
      '/',
      '/a',
      '/a?id=%7e',
      '/b?utm_x=1',
    ]);
  });
});
