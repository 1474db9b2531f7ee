import { expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { anchors, answer, range, serve, typed } from '../support/site.ts';

test.each([
  [10_000, 0],
  [Infinity, 12],
])('where a cache keeps the controls up, and 12 pages say 500 for %d ms, %i are dead', async (milliseconds, dead) => {
  const paths = range(12, (index) => `/p${index}`);
  const page = ({ url }) => (site.clock.elapsed() < milliseconds ? answer(500) : `the page ${url}`);
  const site = await serve({ '/': anchors(...paths), ...Object.fromEntries(paths.map((path) => [path, page])) });
  expect((await census(site)).report.counts).toMatchObject({ dead, unsure: 0 });
});

test.each([
  [{ age: '0' }, 9000, 'ok'],
  [{ 'x-cache': 'Hit from cloudfront' }, 9000, 'ok'],
  [{ 'x-cache': 'TCP_MEM_HIT' }, 9000, 'ok'],
  [{ 'cache-status': 'Edge; hit; ttl=30' }, 9000, 'ok'],
  [{ 'x-cache-status': 'STALE' }, 9000, 'ok'],
  [{ age: '40' }, Infinity, 'dead'],
  [{ 'cf-cache-status': 'DYNAMIC', 'cache-control': 'stale-if-error=60' }, 9000, 'dead'],
])('where the controls have %j, one page that says 500 for %d ms is %s', async (headers, milliseconds, outcome) => {
  const site = await serve({
    '/': typed('text/html', anchors('/a'), headers),
    '/a': () => (site.clock.elapsed() < milliseconds ? answer(500) : 'well'),
  });
  expect((await census(site)).row('/a').outcome).toBe(outcome);
});

test.each([
  ['403', () => answer(403)],
  ['a dropped connection', (request) => void request.socket.destroy()],
])('a rate limit that refuses with %s hides no lasting 500, and makes no short one dead', async (_, refuse) => {
  for (const [milliseconds, outcome] of [
    [Infinity, 'dead'],
    [2000, 'ok'],
  ]) {
    let [allowedAt, since] = [0, undefined];
    const limited = (page) => (request) => {
      if (site.clock.elapsed() < allowedAt) return refuse(request);
      allowedAt = site.clock.elapsed() + 200;
      return page();
    };
    const site = await serve({
      '/': limited(() => anchors('/a')),
      '/a': limited(() => anchors('/last')),
      '/last': limited(() => {
        since ??= site.clock.elapsed();
        return site.clock.elapsed() - since < milliseconds ? answer(500) : 'well';
      }),
    });
    const { urls } = await census(site);
    expect(urls.find(({ url }) => url.endsWith('/last')).outcome).toBe(outcome);
  }
});
