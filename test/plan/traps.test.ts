import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { seriesOf } from '../../shared/plan/traps/templates.ts';
import { census } from '../support/census.ts';
import { RUNS_ALL_CASES, seeded } from '../support/random.ts';
import { anchors, answer, movedTo, range, serve, typed } from '../support/site.ts';
import { ENDLESS, HONEST } from './trap-sites.ts';

const generated = (page) => serve({ '*': ({ url }) => (/robots|sitemap|probe/.test(url) ? answer(404) : page(url)) });
const month = (index) => `${Math.floor(index / 12)}/${String((index % 12) + 1).padStart(2, '0')}`;
const numberIn = (url) => Number(url.match(/\d+/) ?? 0);
const THIS_MONTH = new Date().getFullYear() * 12;
const monthIn = (url) => {
  const [year, number] = url.match(/\d+/g)?.map(Number) ?? [];
  return year ? year * 12 + number - 1 : THIS_MONTH;
};

describe('an endless URL space is cut off', () => {
  let visitors = 0;
  test.each([
    ['a relative link that every path answers', 10, () => anchors('www.example.test/a/')],
    ['several such links, on pages that differ', 200, (url) => `At ${url.length} ${anchors('a/', 'b/', 'c/')}`],
    ['a relative menu on every path', 200, () => anchors('docs/intro.html', 'blog/news.html', 'shop/cart.html')],
    ['a cursor that is always new', 200, () => `No results ${anchors(`/list?cursor=${randomUUID()}`)}`],
    ['a path that doubles back', 20, (url) => anchors(`${url}up/down/`)],
    ['a parameter that is appended again', 10, (url) => anchors(`${url}${url.includes('?') ? '&' : '?'}sort=up`)],
    [
      "a framework's session id",
      20,
      () => `${randomUUID()} ${anchors(...['/a', '/b'].map((path) => `${path};jsessionid=${randomUUID()}`))}`,
    ],
    ['a session number', 20, () => anchors(`/a?sid=${visitors++}`, `/b?sid=${visitors++}`)],
    ['a random token of any name', 20, () => anchors(`/a?x=${randomUUID()}`, `/b?x=${randomUUID()}`)],
    [
      'a calendar',
      250,
      (url) =>
        `Nothing in ${month(monthIn(url))} ${anchors(...[-1, 1].map((step) => `/on/${month(monthIn(url) + step)}`))}`,
    ],
  ])('%s', async (_, most, page) => {
    const { report } = await census(await generated(page), { maxUrls: 1000 });
    expect(report.counts.urls).toBeLessThan(most);
    expect([Object.keys(report.reasons.skipped), report.complete]).toEqual([['trap'], true]);
  });

  // With one link a page, each is a round of its own.
  test.for(RUNS_ALL_CASES ? [1, 20] : [20])('a pager that always shows %i more', { timeout: 240_000 }, async (more) => {
    const pager = (url) => anchors(...range(more, (index) => `/list?page=${numberIn(url) + 1 + index}`));
    const site = await generated((url) => `No results ${pager(url)}`);
    const { report } = await census(site, { maxUrls: 12_000, store: false });
    expect([Object.keys(report.reasons.skipped), report.complete]).toEqual([['trap'], true]);
    // A real list may have thousands of pages that look alike.
    expect(report.counts.urls).toBeGreaterThan(9000);
  });

  test('but for the files of its pages, and what a sitemap lists', async () => {
    const listed = `/${'a/'.repeat(30)}`;
    const site = await serve({
      '/sitemap.xml': () => typed('application/xml', `<urlset><url><loc>${site.origin}${listed}</loc></url></urlset>`),
      '*': ({ url }) => (/robots|probe|png/.test(url) ? answer(404) : `<img src="logo.png">${anchors('a/')}`),
    });
    const { urls, row } = await census(site);
    const skipped = urls.filter(({ reason }) => reason === 'trap').map(({ url }) => url.at(-1));
    expect([new Set(skipped), row(listed).outcome, row(`${listed}logo.png`).outcome]).toEqual([
      new Set('/'),
      'ok',
      'dead',
    ]);
  });

  test('redirects that never end', async () => {
    const site = await generated((url) => (url === '/' ? anchors('/r0') : movedTo(`/r${Number(url.slice(2)) + 1}`)));
    const { row, report } = await census(site);
    expect([row('/r0').outcome, row('/r0').reason, report.counts.urls]).toEqual(['dead', 'redirect-loop', 23]);
  });

  test('a huge URL', async () => {
    const site = await serve({ '/': anchors(`/${'x'.repeat(1e6)}`, `/${'y'.repeat(7000)}`) });
    const { urls } = await census(site);
    expect(urls.map(({ reason }) => reason)).toEqual([null, 'http-error', 'url-too-long']);
  });
});

describe('an honest site is no trap', () => {
  test('long pagination', async () => {
    const next = (url) => numberIn(url) + 1;
    const { report } = await census(
      await generated((url) => (next(url) > 400 ? 'End' : anchors(`/list?page=${next(url)}`))),
    );
    expect([report.kinds.html, report.counts.skipped, report.depths['20+']]).toEqual([401, 0, 381]);
  });

  test('a long list whose pages differ only in the items that they lead to', async () => {
    const site = await generated((url) => {
      if (url.startsWith('/list/')) return 'An item';
      const page = numberIn(url);
      return anchors(`/list?page=${Math.min(800, page + 1)}`, ...(page % 100 === 0 ? [`/list/${5000 + page}`] : []));
    });
    expect((await census(site, { store: false })).report.counts).toMatchObject({ urls: 810, skipped: 0 });
  });

  test('many short series of pages that look alike', async () => {
    const site = await generated((url) =>
      url === '/' ? anchors(...range(20, (index) => `/p${index}`)) : anchors(`/p${(numberIn(url) + 20) % 1400}`),
    );
    expect((await census(site, { store: false })).report.counts).toMatchObject({ urls: 1401, skipped: 0 });
  });

  test('pages under random ids, of which most are empty', async () => {
    const ids = range(30, () => `7a${randomUUID()}`);
    const site = await generated((url) => {
      const index = ids.indexOf(url.split('=')[1]);
      if (url.startsWith('/reviews')) return index === 29 ? anchors('/reviewer') : 'No reviews';
      return `Item ${index} ${anchors(`/item?id=${ids[(index + 1) % 30]}`, `/reviews?id=${ids.at(index)}`)}`;
    });
    const { report, row } = await census(site);
    expect([report.counts.skipped, row('/reviewer').outcome]).toEqual([0, 'ok']);
  });

  test('a monthly archive of 20 years, whose months lead to posts', async () => {
    const site = await generated((url) => {
      if (url.startsWith('/post')) return 'A post';
      const index = monthIn(url);
      return index === THIS_MONTH - 240 ? 'End' : anchors(`/on/${month(index - 1)}`, `/post-${index}`);
    });
    expect((await census(site)).report.counts).toMatchObject({ urls: 481, skipped: 0 });
  });

  test('pages that are told apart by random ids, map tiles and nested folders', async () => {
    const ids = range(40, () => randomUUID());
    const site = await generated((url) => {
      const index = ids.indexOf(url.split('=')[1]);
      return `Item ${index} ${anchors(`/item?id=${ids[(index + 1) % 40]}`, '/0/0/0/0/0/0/0/0.png', '/api/v1/api/v2/api/')}`;
    });
    expect((await census(site)).report.counts).toMatchObject({ urls: 43, skipped: 0 });
  });
});

test.each([
  ['/list?page=21', '/list?page=31', '/list?page=#'],
  ['/shelf/7/page/9', '/shelf/7/page/10', '/shelf/7/page/#'],
  ['/shelf/8/page/8', '/shelf/8/page/9', '/shelf/8/page/#'],
  ['/list?from=20&to=40&size=20', '/list?from=40&to=60&size=20', '/list?from=#&to=#&size=20'],
])('the step from %s to %s is one of the series %s', (before, path, series) => {
  const origin = 'http://127.0.0.1:8080';
  expect(seriesOf(origin + path, origin + before)).toBe(origin + series);
});

describe('generated sites', () => {
  const SEEDS = Number(process.env.TRAP_SEEDS ?? 1);
  const cases = (kinds) =>
    Object.keys(kinds).flatMap((name, index) => range(SEEDS, (seed) => [name, 100 * seed + index]));
  /** Serves the parts side by side, each under a folder of its own. */
  const siteOf = (...parts) =>
    generated((url) => {
      if (url === '/') return anchors(...parts.map(({ start }) => start));
      return parts.find(({ start }) => url.startsWith(start.match(/^\/\w+/)[0]))?.page(url) ?? answer(404);
    });
  const unread = (site, { paths }) => {
    const requested = new Set(site.log.map(({ path }) => path));
    return paths.filter((path) => !requested.has(path));
  };

  test.each(cases(HONEST))('%s: read whole (seed %i)', async (name, seed) => {
    const part = HONEST[name](seeded(seed));
    const site = await siteOf(part);
    const { report } = await census(site, { store: false });
    expect([unread(site, part).slice(0, 3), report.counts.skipped]).toEqual([[], 0]);
  });

  test.each(cases(ENDLESS))('%s: ends, and hides nothing (seed %i)', async (name, seed) => {
    const random = seeded(seed);
    const [trap, beside] = [ENDLESS[name](random), HONEST[random.pick(Object.keys(HONEST))](random)];
    const site = await siteOf(trap, beside);
    const { report } = await census(site, { store: false, maxUrls: 6000 });
    const { view, ...others } = report.reasons.skipped;
    expect([report.stoppedBy, Object.keys(others)]).toEqual([null, ['trap']]);
    expect([...unread(site, trap), ...unread(site, beside)].slice(0, 3)).toEqual([]);
    expect(site.log.length - beside.paths.length).toBeLessThan(trap.most);
  });

  test('what is skipped does not depend on how many requests run at once', async () => {
    const site = await siteOf(ENDLESS['filters in the query'](seeded(1)), HONEST['a regular tree'](seeded(1)));
    const rows = async (concurrency) =>
      (await census(site, { concurrency, store: false })).urls.map(({ url, reason }) => [url, reason]);
    expect(await rows(1)).toEqual(await rows(32));
  });

  test.each([
    [{ maxUrls: 40 }, 'max-urls'],
    [{ maxDepth: 3 }, 'max-depth'],
  ])('a URL that only waited for its turn is no trap (%o)', async (settings, reason) => {
    const { report } = await census(await siteOf(HONEST['a catalogue of numbers'](seeded(1))), settings);
    expect(Object.keys(report.reasons.skipped)).toEqual([reason]);
  });
});
