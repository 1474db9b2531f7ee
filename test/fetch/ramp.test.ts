import { expect, test } from 'vitest';
import { Fetcher } from '../../shared/fetch/fetcher.ts';
import { connectionsFor } from '../../shared/fetch/ramp.ts';
import { Semaphore } from '../../shared/fetch/semaphore.ts';
import { fakeClock } from '../support/clock.ts';
import { crawlSite } from '../support/command.ts';
import { seeded } from '../support/random.ts';
import { anchors, range, serve } from '../support/site.ts';

/** Asks a server for its start page and then for 2,000 more, and gives how many were under way at each request. */
async function loadsOn(reply: (load: number, index: number) => { ms: number; status?: number }, workers = Infinity) {
  const pool = new Semaphore(workers);
  const clock = fakeClock({ isSimulated: true });
  const loads = [];
  let underWay = 0;
  const get = (path) => ({ url: new URL(`http://site.test/${path}`), method: 'GET', headers: {}, need: () => 'all' });
  const send = async (_, exchange) => {
    loads.push(++underWay);
    const { ms, status = 200 } = reply(underWay, loads.length - 1);
    await pool.enter();
    await clock.sleep(ms);
    pool.leave();
    underWay--;
    exchange.takeHead({ status, statusText: '', headers: { 'content-type': 'text/html' } });
    exchange.end();
  };
  const fetcher = new Fetcher({
    transport: { send },
    clock,
    timeoutMs: 30_000,
    toOtherSites: 1,
    signal: new AbortController().signal,
    allowance: () => ({ steps: connectionsFor({ concurrency: 'auto' }).steps, spacingMs: 0, lastStart: 0 }),
    hasAnswered: () => true,
    controlsFor: () => (loads.length > 0 ? [get('')] : []),
    brake: () => undefined,
  });
  await fetcher.fetch(get(''), { isSite: true });
  await Promise.all(range(2000, (page) => fetcher.fetch(get(page), { isSite: true })));
  return loads;
}

const shareOver = (loads, most) => loads.filter((load) => load > most).length / loads.length;

test('a server that keeps its pace soon gets 64 requests at once, and never more', async () => {
  const random = seeded(1);
  const loads = await loadsOn(() => ({ ms: 100 + random.below(16) }));
  expect(Math.max(...loads)).toBe(64);
  expect(loads.indexOf(64)).toBeLessThan(250);
});

test('a server that slows with each request is asked no harder than by default, but for short tests', async () => {
  const loads = await loadsOn((load) => ({ ms: 20 + 10 * load }));
  expect(Math.max(...loads.slice(0, 200))).toBe(8);
  expect(shareOver(loads, 8)).toBeLessThan(0.06);
});

test.each([
  [4, 8],
  [8, 8],
  [24, 24],
])('a server with %i workers is seldom asked for more than %i at once', async (workers, most) => {
  const random = seeded(workers);
  const loads = await loadsOn(() => ({ ms: 95 + random.below(10) }), workers);
  expect(shareOver(loads, most)).toBeLessThan(0.15);
  expect(Math.max(...loads)).toBeLessThanOrEqual(2 * most);
});

test('a start page from a cache only delays the rise', async () => {
  expect(Math.max(...(await loadsOn((_, index) => ({ ms: index === 0 ? 2 : 100 }))))).toBe(64);
});

test('a server that sheds load is taken back to 8', async () => {
  const loads = await loadsOn((load) => ({ ms: 100, status: load > 16 ? 503 : 200 }));
  expect(shareOver(loads, 8)).toBeLessThan(0.2);
});

test('auto is a value of the flag, and gives the same census', async () => {
  const paths = range(100, (page) => `/p${page}`);
  const site = await serve({ '/': anchors(...paths), ...Object.fromEntries(paths.map((path) => [path, path])) });
  const { report } = await crawlSite(site, ['--concurrency', 'Auto']);
  expect([report.settings.concurrency, report.kinds.html]).toEqual(['auto', 101]);
});
