import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { recheckLines } from '../../../cli/repair/summaries.ts';
import { formatSummary } from '../../../cli/summary.ts';
import { crawl, resume } from '../../../shared/index.ts';
import { census } from '../../support/census.ts';
import { fakeClock } from '../../support/clock.ts';
import { scratchFolder } from '../../support/command.ts';
import { anchors, movedTo, range, serve, typed } from '../../support/site.ts';

const placesIn = ({ problems }) => problems.map(({ url, page }) => `${url} on ${page}`);
const words = (number) => `<p>The story of w${[...String(number)].map((digit) => 'abcdefghij'[digit]).join('')}.</p>`;

describe('copies and feeds', () => {
  const post = `<link rel=canonical href="/post">${anchors('/gone', '#nowhere')}`;
  const blog = () =>
    serve({
      '/': anchors('/feed', '/post?print', '/post?amp', '/post'),
      '/post': post,
      '/post?print': post + anchors('/only-in-copies'),
      '/post?amp': post + anchors('/only-in-copies'),
      '/feed': typed(
        'application/rss+xml',
        `<rss><channel><item><description><![CDATA[${anchors('/gone', '/only-in-feed')}]]></description></item></channel></rss>`,
      ),
    });

  test('hold only the problems that the page has not', async () => {
    const result = await census(await blog());
    expect(placesIn(result)).toEqual([
      '/only-in-feed on /feed',
      '/only-in-copies on /post?print',
      '/gone on /post',
      '/post#nowhere on /post',
    ]);
    expect(result.text('junit.xml')).not.toMatch(/linked from [2-9]/);
  });

  test("do not repeat the page's link to a fragment of a copy", async () => {
    const page = anchors('?q=1#nowhere');
    expect(placesIn(await census(await serve({ '/': page, '/?q=1': page })))).toEqual(['/?q=1#nowhere on /']);
  });

  test('do not keep a problem open that is accepted on its page', async () => {
    const { report } = await census(await blog(), { accept: [{ url: '/gone', page: '/post' }] });
    expect(report.links.dead).toEqual({ internal: 2, external: 0, accepted: 1, places: 2 });
  });
});

test('a list that shows a post holds only the problems that the post has not', async () => {
  const article = (path, ...links) =>
    `<article><h2><a href="${path}">Title</a></h2>${anchors(...links)}<img src="${path}.png"></article>`;
  const site = await serve({
    '/': article('/a', '/gone', '/only-in-list') + article('/b', '/in-both-quotes') + anchors('/after'),
    '/a': `<article><h1>A</h1>${anchors('/gone', '/after')}<img src="/a.png"></article>${article('/b', '/in-both-quotes')}`,
    '/b': article('/a', '/in-both-quotes'),
    '/b.png': typed('image/png'),
  });
  expect(placesIn(await census(site))).toEqual([
    ...['/only-in-list', '/in-both-quotes', '/after'].map((url) => `${url} on /`),
    ...['/gone', '/after', '/a.png', '/in-both-quotes'].map((url) => `${url} on /a`),
    '/in-both-quotes on /b',
  ]);
});

describe('the template', () => {
  const siteOf = (pages, own, head = '') => {
    const paths = range(pages - 1, (number) => `/p${number + 1}`);
    const page = (number) => head + words(number) + own(number);
    return serve({
      '/': page(0) + anchors(...paths),
      ...Object.fromEntries(paths.map((path, n) => [path, page(n + 1)])),
    });
  };
  const on = (count, link) => (number) => (number < count ? link : '');

  test.for([
    ['5 of 10 pages', 10, on(5, anchors('/gone')), '', true],
    ['5 of 11 pages', 11, on(5, anchors('/gone')), '', undefined],
    ['all of 4 pages', 4, on(4, anchors('/gone', '/gone')), '', undefined],
    ['each page in other words', 6, (number) => `<a href="/gone">see ${number}</a>`, '', undefined],
    ['each page, as its own fragment', 6, on(6, anchors('#main')), '', true],
    ['each page of a staging site', 6, on(6, anchors('/gone')), '<meta name=robots content=noindex>', true],
  ])('with a problem on %s', async ([, pages, own, head, template]) => {
    const { problems } = await census(await siteOf(pages, own, head));
    expect([...new Set(problems.map((row) => row.template))]).toEqual([template]);
  });

  test("is one thing to fix in every output, and puts no page on an editor's list", async () => {
    const result = await census(
      await siteOf(8, (number) => anchors('/menu-item') + (number === 3 ? anchors('/typo') : '')),
    );
    const summary = formatSummary(result.report, result.folder);
    for (const text of [summary, result.text('summary.md')]) {
      expect(text.match(/menu-item.*/g)).toEqual([expect.stringContaining('in the template (8 places)')]);
      expect(text).not.toMatch(/\/p[^3]|more in/);
    }
    expect(JSON.parse(result.text('report.sarif')).runs[0].results).toHaveLength(2);
    expect(result.text('junit.xml')).toContain('in the template of 8 pages');
    expect(result.text('report.html')).toMatch(/Pages to edit(<[^>]*>|\s)*1</);
    const rechecked = recheckLines({ fixed: [], remaining: result.problems, unseen: [], unreadPages: [] });
    expect(rechecked.join('\n')).toMatch(/2 remaining.*in the template/s);
    expect(result.report.sections).toMatchObject([{ deadLinks: 1 }]);
  });
});

test('the terminal, the page, the trend and the news give one figure for dead links', async () => {
  const home = anchors('/old', '/gone', '/known');
  const site = await serve({ '/': home, '/old': 'a', '/gone': 'b', '/known': 'c' });
  const [accept, clock] = [[{ url: '/known' }], fakeClock()];
  const first = await census(site, { accept });
  site.pages = { '/': home, '/old': movedTo('/older'), '/older': movedTo('/oldest') };
  const { report, folder, news } = await crawl(
    { urls: [site.origin], accept, quiet: true },
    { out: join(scratchFolder(), 'out'), baseline: first.folder, clock },
  );
  expect([report.counts.dead, report.changes.newlyDead]).toEqual([5, 5]);
  expect(formatSummary(report, folder)).toMatch(
    / 2 {2}dead links: 2 on the site.* 1 {2}accepted.* 2 newly dead.*: 2 dead links/s,
  );
  expect([report.trend.at(-1).dead, news.items[0].headline, news.items[0].details.length]).toEqual([
    2,
    '2 newly dead links',
    2,
  ]);

  site.pages = { '/': words(1) };
  const mended = await census(site, { accept }, { baseline: folder });
  expect([mended.report.changes.fixed, mended.report.changes.links.fixed]).toEqual([5, 3]);
});

test('a baseline that read the views and knew no marks shows no change', async () => {
  const [red, history] = ['/index.php?title=VPN&action=edit', '/index.php?title=A&action=history'];
  const revisions = range(8, (number) => `/index.php?title=A&oldid=${number}`);
  const home = `<a href="${red}" class="new">VPN</a>${anchors(history, '/gone')}`;
  const site = await serve({
    '/': home,
    [red]: `Write it. ${anchors('/only-on-the-form')}`,
    [history]: anchors(...revisions),
    ...Object.fromEntries(revisions.map((path, number) => [path, words(number) + anchors('/removed', '/gone')])),
  });
  const old = await census(site);
  writeFileSync(join(old.folder, 'report.json'), JSON.stringify({ ...old.report, links: undefined }));
  site.pages['/'] = `<meta name=generator content=MediaWiki>${home}`;
  const now = await census(site, { failOn: ['new'] }, { baseline: old.folder });
  expect([now.dead, now.rows('changes.jsonl'), now.report.gaps, now.report.gate.failed]).toEqual([
    ['/gone', red],
    [],
    [],
    0,
  ]);
  expect(now.report.changes.lostPages).toBeUndefined();
  expect(now.urls.filter((row) => row.blindSpot || row.unreachedDead)).toEqual([]);
});

test('resume goes on after the time limit, and says why it cannot after another', async () => {
  const [clock, out] = [fakeClock(), join(scratchFolder(), 'out')];
  const site = await serve({ '/': anchors('/slow', '/b'), '/slow': () => undefined, '/b': words(1) });
  // Once /b has answered, only the limit and the request for /slow are left to wait for.
  const onProgress = ({ done }) => done === 2 && range(2, clock.hang);
  const cut = await crawl({ urls: [site.origin], maxTime: 2 }, { out, clock, onProgress });
  site.pages['/slow'] = anchors('/gone');
  expect([cut.report.stoppedBy, cut.resumeFrom]).toEqual(['max-time', out]);
  const { report, resumeFrom } = await resume(out);
  expect([report.complete, report.counts.dead, resumeFrom]).toEqual([true, 1, null]);

  await crawl({ urls: [site.origin], maxUrls: 2 }, { out });
  await expect(resume(out)).rejects.toThrow(/stopped at its URL limit.*higher --max-urls/);
});
