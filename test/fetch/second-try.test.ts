import { expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { fakeClock } from '../support/clock.ts';
import { anchors, serve } from '../support/site.ts';

/** Crawls a page that links to these paths of a host which ignores its first requests. */
async function crawlPast(ignored: number, paths = ['/a']) {
  const clock = fakeClock();
  const other = await serve(
    { '*': () => (other.log.length <= ignored ? clock.hang() : 'A page') },
    { host: '127.0.0.2' },
  );
  other.clock = clock;
  const site = await serve({ '/': anchors(...paths.map((path) => other.origin + path)) });
  const { urls } = await census(site, { timeout: 10 }, { clock });
  const verdicts = urls.slice(1).map(({ outcome, reason }) => [outcome, reason]);
  return { verdicts, askedAt: other.log.map(({ time }) => time), took: clock.elapsed() };
}

test('a silent host is asked twice within one time-out', async () => {
  expect(await crawlPast(Infinity)).toEqual({ verdicts: [['unsure', 'timeout']], askedAt: [0, 5000], took: 10_000 });
});

test('a host that ignores one request is well at half time', async () => {
  expect(await crawlPast(1)).toEqual({ verdicts: [['ok', null]], askedAt: [0, 5000], took: 5000 });
});

test('a host without a connection to spare gets its second tries after the first', async () => {
  const { verdicts, askedAt } = await crawlPast(2, ['/a', '/b']);
  expect([verdicts.flat(), askedAt]).toEqual([
    ['ok', null, 'ok', null],
    [0, 0, 10_500, 10_500],
  ]);
});
