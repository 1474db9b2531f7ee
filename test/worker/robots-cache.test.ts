import { describe, expect, test } from 'vitest';
import { parseSettings } from '../../shared/settings/settings.ts';
import { readScratchValue } from '../../shared/storage/scratch-values.ts';
import { memoryVault } from '../../shared/worker/cookies.ts';
import { runLeasedBatch } from '../../shared/worker/leased-batch.ts';
import { memoryCloud } from '../simulation/cloud.ts';
import { census } from '../support/census.ts';
import { fakeClock } from '../support/clock.ts';
import { anchors, answer, movedTo, range, serve, typed } from '../support/site.ts';

const HOUR = 3600_000;
const PAGES = range(6, (n) => `/p${n}`);
const rules = (...lines) => typed('text/plain', ['User-agent: *', ...lines].join('\n'));

/** A clock whose date can leap, as a sleeping laptop's does. */
function leapingClock() {
  const clock = fakeClock();
  let leapt = 0;
  const leap = (hours) => {
    leapt += hours * HOUR;
  };
  return { ...clock, now: () => clock.now() + leapt, leap };
}

/** Crawls pages that all wait in line. While each of `leaps` is asked for, so many hours pass. */
async function crawlAcross(readings, { leaps = { '/p1': 24 }, links = PAGES, ...settings } = {}) {
  const clock = leapingClock();
  const site = await serve({
    '/': anchors(...links),
    '/robots.txt': (request) => {
      const reading = readings[Math.min(readings.length - 1, Object.keys(leaps).filter(wasAsked).length)];
      return reading === 'cut off' ? void request.socket.destroy() : reading;
    },
    '/loop': movedTo('/loop'),
    '*': ({ url }) => {
      clock.leap(leaps[url] ?? 0);
      return links.includes(url) ? `page ${url}` : answer(404);
    },
  });
  const wasAsked = (path) => site.requestsFor(path).length > 0;
  const { report } = await census(site, { concurrency: 1, ...settings }, { clock });
  return { site, report, asked: links.filter(wasAsked) };
}

const gapBefore = (site, path) => {
  const at = site.log.findIndex((entry) => entry.path === path);
  return site.log[at].time - site.log[at - 1].time;
};

describe('robots.txt in a crawl that lasts a day', () => {
  test('is read again, and its new rules hold for URLs that were waiting', async () => {
    const links = [...PAGES, '/p4.png'];
    const { site, report, asked } = await crawlAcross([rules(), rules('Disallow: /p2', 'Disallow: /p4')], { links });
    expect([asked, site.requestsFor('/robots.txt').length]).toEqual([['/p0', '/p1', '/p3', '/p5'], 2]);
    expect([report.counts.dead, report.gaps]).toEqual([
      0,
      [{ reason: 'robots', count: 3, example: `${site.origin}/p2` }],
    ]);
  });

  test.each([
    [0, 5],
    [2, 5],
    [5, 1],
    [5, 0],
  ])('changes the delay from %i s to %i s', async (...delays) => {
    const { site } = await crawlAcross(delays.map((delay) => rules(`Crawl-delay: ${delay}`)));
    expect([gapBefore(site, '/p1'), gapBefore(site, '/p4')]).toEqual(delays.map((delay) => delay * 1000));
  });

  test.each([
    ['a 500', answer(500)],
    ['a 503', answer(503)],
    ['a 429', answer(429)],
    ['a lost connection', 'cut off'],
    ['a redirect loop', movedTo('/loop')],
    ['a bot wall', answer(403, { 'cf-mitigated': 'challenge' })],
  ])('keeps its last rules through %s, and is tried again in an hour', async (_, failure) => {
    const readings = [rules('Disallow: /p2'), failure, rules('Disallow: /p5')];
    const { report, asked } = await crawlAcross(readings, { leaps: { '/p1': 24, '/p3': 1 } });
    expect(asked).toEqual(['/p0', '/p1', '/p3', '/p4']);
    expect(report).toMatchObject({ counts: { dead: 0, unsure: 0 }, gaps: [{ reason: 'robots', count: 2 }] });
  });

  /** A day passes, and `forbidden` comes into force, while `path` is asked for the `nth` time. */
  async function crawlUntilForbidden(pages, [path, nth], ...forbidden) {
    const clock = leapingClock();
    const site = await serve({ '/': anchors(...Object.keys(pages)), '/robots.txt': rules(), ...pages });
    let leaptAt = 0;
    site.pages[path] = () => {
      if (site.requestsFor(path).length === nth) {
        site.pages['/robots.txt'] = rules(...forbidden.map((one) => `Disallow: ${one}`));
        leaptAt = site.log.length;
        clock.leap(24);
      }
      return pages[path];
    };
    const result = await census(site, { concurrency: 1 }, { clock });
    const later = site.log.slice(leaptAt).map((entry) => entry.path);
    const outcomeOf = (path) => result.urls.find(({ url }) => url.endsWith(path)).outcome;
    return { later, outcomeOf };
  }

  test.each([
    ['a retry', '/a', answer(500)],
    ['the GET after a HEAD', '/a.png', answer(405)],
  ])('holds for %s', async (_, path, reply) => {
    const { later, outcomeOf } = await crawlUntilForbidden({ [path]: reply }, [path, 1], '/a');
    expect([later.includes(path), later.includes('/robots.txt'), outcomeOf(path)]).toEqual([false, true, 'skipped']);
  });

  test('holds for the pages that test whether the site is well', async () => {
    const pages = { '/a': 'a', '/b': 'b', '/c': answer(500) };
    const { later, outcomeOf } = await crawlUntilForbidden(pages, ['/c', 1], '/a', '/b');
    expect([later.filter((path) => /^\/[ab]$/.test(path)), outcomeOf('/c')]).toEqual([[], 'dead']);
  });

  test('that forbids every such page leaves a failure unproved', async () => {
    const { later, outcomeOf } = await crawlUntilForbidden({ '/a': 'a', '/c': answer(500) }, ['/c', 1], '/a', '/$');
    expect([later.filter((path) => /^\/a?$/.test(path)), outcomeOf('/c')]).toEqual([[], 'unsure']);
  });

  test('is not read again within hours, or where it is ignored', async () => {
    for (const settings of [{ leaps: { '/p1': 11 } }, { ignoreRobots: true }]) {
      const { site, asked } = await crawlAcross([rules(), rules('Disallow: /')], settings);
      expect([asked, site.requestsFor('/robots.txt').length]).toEqual([PAGES, 1]);
    }
  });
});

describe("a stack's workers", () => {
  async function workersOn(site) {
    const inner = leapingClock();
    // The fake clock would take a worker's deadline for a request under way, and stand still.
    const clock = { ...inner, setTimer: (wait, action) => (wait === HOUR ? () => {} : inner.setTimer(wait, action)) };
    site.clock = clock;
    const tuning = { partSize: 100, lingerMs: 1000 };
    const backend = { ...memoryCloud(), clock, workPrefix: 'work/', tuning };
    const { settings, secrets } = parseSettings({ urls: [site.origin], store: false });
    const spec = { id: 'x', startedAt: new Date().toISOString(), settings, allowedRanges: ['127.0.0.0/8'] };
    let tasks = 0;
    return (paths, share = { index: 0, of: 1 }) => {
      const batch = {
        id: ++tasks,
        lane: `site-${share.index}`,
        share,
        site: { hosts: [new URL(site.origin).host], origins: [site.origin], pages: [] },
        tasks: paths.map((path) => ({ taskId: ++tasks, url: site.origin + path })),
      };
      return runLeasedBatch(batch, backend, spec, secrets, { deadline: clock.now() + HOUR });
    };
  }

  test('share each reading, and one that finds the file gone allows everything', async () => {
    const site = await serve({ '*': 'ok' });
    const work = await workersOn(site);
    for (const [day, reading] of [rules('Disallow: /a'), rules('Disallow: /b'), answer(404)].entries()) {
      site.pages['/robots.txt'] = reading;
      for (const path of ['/a', '/b']) await work([path + day]);
      site.clock.leap(24);
    }
    const paths = site.log.map(({ path }) => path);
    expect(paths).toEqual(['/robots.txt', '/b0', '/robots.txt', '/a1', '/robots.txt', '/a2', '/b2']);
  });

  test('that divide a host keep a new delay between them', async () => {
    const site = await serve({ '/robots.txt': rules(), '*': 'ok' });
    const work = await workersOn(site);
    await work(['/']);
    site.pages['/robots.txt'] = rules('Crawl-delay: 3');
    site.clock.leap(24);
    await work(['/first']);
    site.log.length = 0;
    await Promise.all(range(3, (index) => work([`/${index}a`, `/${index}b`], { index, of: 3 })));
    const gaps = site.log.slice(1).map(({ path }) => gapBefore(site, path));
    expect([gaps.length, Math.min(...gaps)]).toEqual([5, 3000]);
  });
});

describe('a Crawl-delay that outlasts a worker', () => {
  const WORKER_MS = 870_000;

  /** Runs each lane's batch by one worker after another, until it is done. */
  async function relay(site, lanes, role = undefined) {
    const inner = fakeClock();
    const setTimer = (wait, action) => {
      if (wait !== WORKER_MS) return inner.setTimer(wait, action);
      const calledOff = new AbortController();
      inner.sleep(wait, calledOff.signal).then(action, () => {});
      return () => calledOff.abort();
    };
    // Looking for a stop every 2 s would make the test slow.
    const sleep = (wait, signal) => inner.sleep(wait === 2000 ? HOUR : wait, signal);
    const clock = { ...inner, setTimer, sleep };
    site.clock = clock;
    const backend = { ...memoryCloud(), clock, workPrefix: 'work/', tuning: { partSize: 100, lingerMs: 1000 } };
    const { settings, secrets } = parseSettings({ urls: [site.origin], store: false });
    const spec = { id: 'x', startedAt: new Date().toISOString(), settings, allowedRanges: ['127.0.0.0/8'] };
    const vault = memoryVault();
    const known = { hosts: [new URL(site.origin).host], origins: [site.origin], pages: [] };
    const runLane = async (paths, index) => {
      const tasks = paths.map((path, at) => ({ taskId: 10 * index + at, url: site.origin + path, role }));
      const batch = { id: index, lane: `site-${index}`, share: { index, of: lanes.length }, site: known, tasks };
      const work = () => runLeasedBatch(batch, backend, spec, secrets, { deadline: clock.now() + WORKER_MS, vault });
      for (let workers = 0; (await work()) !== 'done'; workers++) expect(workers).toBeLessThan(60);
    };
    await Promise.all(lanes.map(runLane));
    const keys = await backend.store.list('work/results/');
    const parts = await Promise.all(keys.map((key) => readScratchValue(backend.store, key)));
    const ends = parts.flatMap(({ results }) => results).sort((a, b) => a.taskId - b.taskId);
    const times = site.log.filter(({ path }, at) => path !== '/robots.txt' || at === 0).map(({ time }) => time);
    const gaps = times.slice(1).map((time, at) => time - times[at]);
    return { outcomes: ends.map(({ visits }) => visits.at(-1).outcome), leastGap: Math.min(...gaps) / 1000 };
  }

  test.each([
    [900, [['/a', '/b', '/gone.png']], ['ok', 'ok', 'dead']],
    [5000, [['/a', '/b']], ['ok', 'ok']],
    [300, [['/a', '/b'], ['/c'], ['/d'], ['/e']], range(5, () => 'ok')],
    [900, [['/failing', '/a']], ['unsure', 'ok']],
  ])('is kept at %i s for %j', async (delay, lanes, outcomes) => {
    const pages = { '/gone.png': answer(404), '/failing': answer(500), '*': 'ok' };
    const site = await serve({ '/robots.txt': rules(`Crawl-delay: ${delay}`), ...pages });
    expect(await relay(site, lanes)).toEqual({ outcomes, leastGap: delay });
  });

  test("lets a start URL's redirects end", async () => {
    const hops = { '/': movedTo('/en'), '/en': movedTo('/en/'), '/en/': 'ok' };
    const site = await serve({ '/robots.txt': rules('Crawl-delay: 900'), ...hops });
    expect(await relay(site, [['/']], 'start')).toEqual({ outcomes: ['ok'], leastGap: 900 });
    expect(site.log).toHaveLength(4);
  });
});
