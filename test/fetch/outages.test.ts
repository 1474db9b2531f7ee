import { describe, expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { anchors, answer, movedTo, range, serve, typed } from '../support/site.ts';

const PAGES = 41;
const drop = (request) => void request.socket.destroy();

/** A home page with 40 others. `fault` answers for `milliseconds`, from the 15th request on, for the paths that it `hits`. */
async function siteWithOutage(milliseconds, fault, hits = () => true) {
  let until = 0;
  const site = await serve({
    '*': (request) => {
      if (site.log.length === 15) until = site.clock.elapsed() + milliseconds;
      if (site.clock.elapsed() < until && hits(request.url))
        return typeof fault === 'function' ? fault(request) : fault;
      if (request.url === '/') return anchors(...range(PAGES - 1, (index) => `/p${index}`));
      return /^\/p\d+$/.test(request.url) ? 'text' : answer(404);
    },
  });
  return site;
}

const FAULTS = [
  ['502', answer(502)],
  ['500', answer(500)],
  ["a firewall's 403", answer(403)],
  ['a bot wall', answer(403, { 'cf-mitigated': 'challenge' })],
  ['dropped connections', drop],
  ['redirects to a maintenance page', movedTo('/maintenance.html', 302)],
];

describe.each(FAULTS)('an outage of %s', (_, fault) => {
  test('is waited out for twice the time-out, and what it touched is asked for again', async () => {
    const { report } = await census(await siteWithOutage(55_000, fault));
    expect(report).toMatchObject({
      complete: true,
      gaps: [],
      kinds: { html: PAGES },
      counts: { urls: PAGES, unsure: 0 },
    });
  });

  test('that lasts makes the audit inconclusive and nothing dead, and the site is then left alone', async () => {
    const site = await siteWithOutage(Infinity, fault);
    const { report } = await census(site);
    expect(report).toMatchObject({ complete: false, stoppedBy: 'unreachable', counts: { dead: 0 } });
    expect(report.gaps[0]).toMatchObject({ reason: 'host-down', count: PAGES - report.kinds.html });
    expect(site.log.length).toBeLessThan(15 + 50);
  });

  test('in which the time limit comes makes the audit inconclusive too', async () => {
    const site = await siteWithOutage(Infinity, (request) => {
      // The clock takes the time limit's timer for a request under way.
      if (site.log.length === 15) site.clock.hang();
      return typeof fault === 'function' ? fault(request) : fault;
    });
    const { report } = await census(site, { maxTime: 20 });
    expect(report).toMatchObject({
      stoppedBy: 'unreachable',
      counts: { dead: 0 },
      gaps: expect.arrayContaining([expect.objectContaining({ reason: 'host-down' })]),
    });
  });
});

test('a cached start page does not make the pages of a restarting server dead', async () => {
  const { report } = await census(await siteWithOutage(25_000, answer(502), (path) => path !== '/'));
  expect([report.kinds.html, report.gaps]).toEqual([PAGES, []]);
});

describe('the last URL of a site whose other pages answer', () => {
  async function crawlTo(last, others = {}) {
    const site = await serve({ '/': anchors('/a', ...Object.keys(others)), '/a': anchors('/last'), ...others });
    const since = () => site.clock.elapsed() - site.requestsFor('/last')[0].time;
    site.pages['/last'] = () => last({ since: since(), times: site.requestsFor('/last').length }) || 'well';
    const { urls } = await census(site);
    return { site, outcome: urls.find(({ url }) => url.endsWith('/last')).outcome };
  }

  test.each([
    ['says 500 for just under two seconds', ({ since }) => since < 2000 && answer(500)],
    ['says 500 six times', ({ times }) => times <= 6 && answer(500)],
    ['says 403 four times', ({ times }) => times <= 4 && answer(403)],
    ['says 500 and then 502 while it restarts', ({ since }) => since < 10_000 && answer(since < 1000 ? 500 : 502)],
  ])('is not dead if it %s', async (_, last) => expect((await crawlTo(last)).outcome).toBe('ok'));

  test('gets its two seconds though many others have failed alike for good', async () => {
    const others = Object.fromEntries(range(12, (index) => [`/failing${index}`, answer(500)]));
    expect((await crawlTo(({ since }) => since < 2000 && answer(500), others)).outcome).toBe('ok');
  });

  test('is not dead for a rate limit that another client uses up twice a second', async () => {
    const site = await serve({ '/': anchors('/a') });
    // One refused control makes the tries slow. The other client then comes just before the first of those.
    site.pages['/a'] = () => (site.requestsFor('/a').length === 2 ? answer(403) : anchors('/last'));
    site.pages['/last'] = () => {
      const slowTry = site.requestsFor('/last').find(({ time }) => time > 0);
      return !slowTry || (site.clock.elapsed() - slowTry.time) % 500 < 30 ? answer(403) : 'well';
    };
    expect((await census(site)).having('dead')).toEqual([]);
  });

  test('is dead after seven failures in two seconds, between controls', async () => {
    const { site, outcome } = await crawlTo(() => answer(500));
    const times = site.requestsFor('/last').map(({ time }) => time);
    expect([outcome, times.length, times.at(-1) - times[0]]).toEqual(['dead', 7, 2000]);
    expect(site.log.map(({ path }) => path).join('')).toMatch(/(\/a\/a\/last){5}\/a\/last\/a\/a$/);
  });
});

test.each([
  [9, 20, 'dead', null],
  [10, 100, 'dead', null],
  [10, 80, 'unsure', 'unreachable'],
])('%i lasting 503s beside %i pages are %s', async (failing, fine, outcome, stoppedBy) => {
  const paths = [...range(failing, (index) => `/app/${index}`), ...range(fine, (index) => `/p${index}`)];
  const page = ({ url }) => (url.startsWith('/app/') ? answer(503) : /^\/p\d/.test(url) ? 'text' : answer(404));
  const { report, having } = await census(await serve({ '/': anchors(...paths), '*': page }));
  expect([having(outcome).length, report.kinds.html, report.stoppedBy]).toEqual([failing, fine + 1, stoppedBy]);
});

test('a forbidden part is dead, and a part that wants a log-in is a gap, while the rest answers', async () => {
  const paths = ['forbidden', 'staff'].flatMap((part) => range(30, (index) => `/${part}/${index}`));
  const page = ({ url }) => answer({ forbidden: 403, staff: 401 }[url.split('/')[1]] ?? 404);
  const site = await serve({ '/': anchors(...paths), '*': page });
  const { report } = await census(site);
  expect(report).toMatchObject({
    complete: true,
    counts: { dead: 30, unsure: 30 },
    gaps: [{ reason: 'access-denied', count: 30 }],
  });
  expect(site.log.length).toBeLessThan(60 * 4);
});

test.for([{ server: 'AmazonS3' }, { 'x-amz-request-id': '1' }])(
  'a bucket that answers 403 for what it lacks is asked for nothing twice: %j',
  async (headers) => {
    const site = await serve({ '/': anchors('/a'), '/a': 'a page', '*': answer(403, headers) });
    expect((await census(site)).report).toMatchObject({ complete: true, gaps: [] });
    expect([site.requestsFor('/sitemap.xml').length, site.requestsFor('/a').length]).toEqual([1, 1]);
  },
);

test('a log-in that the whole site begins to refuse has run out', async () => {
  const { report } = await census(await siteWithOutage(Infinity, answer(401)), { headers: { cookie: 'id=made-up' } });
  expect([report.stoppedBy, report.gaps[0].reason, report.whyInconclusive]).toEqual([
    'unreachable',
    'logged-out',
    expect.stringContaining('log-in'),
  ]);
});

test('a site that allows four requests a second, and says 503, is read whole', async () => {
  let allowedAt = 0;
  const limited = () => {
    if (site.clock.elapsed() < allowedAt) return answer(503);
    allowedAt = site.clock.elapsed() + 250;
    return 'text';
  };
  const paths = range(100, (index) => `/p${index}`);
  const site = await serve({ '/': anchors(...paths), ...Object.fromEntries(paths.map((path) => [path, limited])) });
  expect((await census(site)).report).toMatchObject({ kinds: { html: 101 }, gaps: [] });
  expect(site.log.length).toBeLessThan(150);
});

test('a healthy site that refuses every HEAD is not doubted', async () => {
  const file = ({ method }) => (method === 'HEAD' ? answer(405) : typed('image/png'));
  const paths = range(30, (index) => `/${index}.png`);
  const site = await serve({ '/': anchors(...paths), ...Object.fromEntries(paths.map((path) => [path, file])) });
  await census(site);
  expect(site.log).toHaveLength(4 + 2 * 30);
});

test("another site's status is dead only for 404, 410 and a lasting 500", async () => {
  const statuses = [400, 404, 405, 406, 410, 418, 451, 500, 501, 502, 503, 504, 520];
  const other = await serve({ '*': ({ url }) => answer(Number(url.slice(1))) }, { host: '127.0.0.2' });
  const { urls, report } = await census(
    await serve({ '/': anchors(...statuses.map((status) => `${other.origin}/${status}`)) }),
  );
  expect(urls.filter(({ outcome }) => outcome === 'dead').map(({ status }) => status)).toEqual([404, 410, 500]);
  expect([report.counts.unsure, report.complete, report.gaps]).toEqual([10, true, []]);
});

test('an outage that meets only the sitemap and the probe makes the audit inconclusive', async () => {
  const site = await serve({ '*': () => (site.log.length > 2 ? answer(502) : 'text') });
  expect((await census(site)).report.stoppedBy).toBe('unreachable');
});

test.each([
  [2, 45_000],
  [30, 120_000],
])('a closed part that keeps asking for a wait of %i s does not keep holding up the rest', async (seconds, most) => {
  const paths = range(100, (index) => (index % 12 ? `/p${index}` : `/app/${index}`));
  const closed = answer(503, { 'retry-after': String(seconds) });
  const page = ({ url }) => (url.startsWith('/app/') ? closed : /^\/p\d/.test(url) ? 'text' : answer(404));
  const site = await serve({ '/': anchors(...paths), '*': page });
  expect((await census(site)).report.kinds.html).toBe(92);
  expect(site.clock.elapsed()).toBeLessThan(most);
});

test("a closed site's Retry-After is obeyed, and not over and over", async () => {
  const site = await siteWithOutage(Infinity, answer(503, { 'retry-after': '100' }));
  expect((await census(site, { concurrency: 1 })).report.stoppedBy).toBe('unreachable');
  const times = site.log.slice(14).map(({ time }) => time);
  expect(times).toEqual(range(times.length, (index) => 100_000 * index));
  expect(times.length).toBeLessThan(7);
});
