import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { check, resume } from '../../shared/index.ts';
import { census } from '../support/census.ts';
import { fakeClock } from '../support/clock.ts';
import { readFolder, scratchFolder } from '../support/command.ts';
import { anchors, answer, movedTo, range, serve, typed } from '../support/site.ts';

/** Each row is "URL" or "URL target". A URL that is a path is on `site`. */
async function checked(site, rows, settings = {}, options = {}) {
  site.clock = fakeClock();
  const list = rows.map((row) => row.replace(/^\//, `${site.origin}/`)).join('\n');
  const out = join(scratchFolder(), 'out');
  // One in which nothing answered throws, and has a report all the same.
  await check({ file: 'old.txt', text: list }, settings, { out, clock: site.clock, ...options }).catch((error) => {
    if (!error.message.includes('The report is')) throw error;
  });
  const read = readFolder(out, site.origin);
  const ends = parse(read.text('list.csv').replaceAll(site.origin, ''), { bom: true, columns: true });
  return { ...read, ends, found: read.problems.map(({ type, url }) => `${type} ${url}`) };
}

const paths = (length) => range(length, (index) => `/p${index}`);

async function closedOrigin() {
  const gone = await serve();
  gone.close();
  return gone;
}

test('only the rows and their redirects are requested, and a dead first row is a finding', async () => {
  const site = await serve({ '/a': movedTo('/b'), '/b': movedTo('/c', 302), '/c': anchors('/deeper', 'htp://x') });
  const { report, problems, ends } = await checked(site, ['/gone', '/a /c']);
  expect(site.log.map(({ path }) => path).sort()).toEqual(['/a', '/b', '/c', '/gone', '/robots.txt']);
  expect(report).toMatchObject({ complete: true, gaps: [], notes: [], list: { file: 'old.txt', rows: 2 } });
  expect(problems).toMatchObject([{ type: 'dead', url: '/gone', file: 'old.txt', line: 1 }]);
  expect(ends).toMatchObject([
    { url: '/gone', status: '404', hops: '0', lastUrl: '/gone', result: 'dead' },
    { url: '/a', status: '301', hops: '2', lastUrl: '/c', lastStatus: '200', result: 'ok', line: '2' },
  ]);
});

test('list.csv has the mistyped rows in their places', async () => {
  const { ends } = await checked(await serve({ '/a': 'a' }), ['/a', 'htp://a.example/x', '/gone', 'http//b.example/']);
  expect(ends.map(({ line, result }) => `${line} ${result}`)).toEqual(['1 ok', '2 malformed', '3 dead', '4 malformed']);
  expect(ends[1]).toMatchObject({ url: 'htp://a.example/x', status: '', reason: 'malformed-url' });
});

test('--fail-on new takes in new wrong targets', async () => {
  const site = await serve({ '/a': 'a', '/b': 'b' });
  const { folder: baseline } = await checked(site, ['/a /x']);
  const { report } = await checked(site, ['/a /x', '/b /x'], { failOn: 'new' }, { baseline });
  expect(report.gate.first.filter(({ fails }) => fails)).toMatchObject([{ type: 'wrong-target', line: 2 }]);
});

test('a document is asked for, and not downloaded', async () => {
  const site = await serve({ '/a.pdf': typed('application/pdf', '%PDF-1.4 damaged') });
  const { report, ends } = await checked(site, ['/a.pdf']);
  expect([ends[0].result, report.gaps]).toEqual(['ok', []]);
  expect(site.log.filter(({ path }) => path === '/a.pdf').map(({ method }) => method)).toEqual(['HEAD']);
});

test('a crawl has no list.csv', async () => {
  expect(existsSync(join((await census(await serve({ '/': 'home' }))).folder, 'list.csv'))).toBe(false);
});

test('a row is compared with its target as a URL', async () => {
  const page = '<h2 id="part">text</h2>';
  const site = await serve({
    '/page': page,
    '/caf%c3%a9/~x': page,
    '/old': movedTo('/page'),
    '/escaped': movedTo('/caf%c3%a9/~x'),
    '/to-part': movedTo('/page#part'),
    '/alias': '<meta http-equiv="refresh" content="0; url=/page">',
    '/broken': movedTo('/missing'),
    '/loop': movedTo('/loop'),
    '/guarded': movedTo('/private'),
    '/private': answer(401),
  });
  const right = [
    `/old ${site.origin}/x/../page`,
    '/escaped /café/%7Ex',
    '/to-part /page',
    '/to-part /page#part',
    '/old#part /page#part',
    '/alias /page',
  ];
  const wrong = ['/old /page/', '/old /page#part', '/old /page?x', '/old http://other.invalid/page', '/page /old'];
  const { ends, found, problems, report } = await checked(site, [
    ...right,
    ...wrong,
    '/broken /missing',
    '/loop /page',
    '/guarded /page',
  ]);
  expect(ends.map(({ result }) => result)).toEqual([
    ...right.map(() => 'ok'),
    ...wrong.map(() => 'wrong-target'),
    'dead',
    'dead',
    'unsure',
  ]);
  expect(found.filter((one) => /broken|loop|guarded/.test(one))).toEqual([
    'dead /broken',
    'dead /loop',
    'wrong-target /loop',
  ]);
  expect(problems.find(({ line }) => line === 7).text).toBe('ends at /page, but should end at /page/');
  expect(report).toMatchObject({ counts: { wrongTargets: 6 }, gaps: [{ reason: 'access-denied', count: 1 }] });
});

test("an end on another host that wasn't seen is a gap, and no wrong target", async () => {
  const other = await serve({ '/wall': answer(403) });
  const site = await serve({ '/a': movedTo(`${other.origin}/wall`), '/b': 'fine' });
  const rows = [`/a ${other.origin}/new`, '/b'];
  const [asked, unasked] = [await checked(site, rows), await checked(site, rows, { external: false })];
  expect([asked.found, asked.report.gaps]).toMatchObject([[], [{ reason: 'access-denied', count: 1 }]]);
  expect([unasked.found, unasked.report.gaps]).toMatchObject([[], [{ reason: 'target-not-reached', count: 1 }]]);
});

describe('a 403 or 500 is dead', () => {
  test.each([
    ['/', { '/': 'home' }],
    ['a page further down, where / is forbidden', { '/p19': 'page' }],
    ['a file, where / is forbidden', { '/p13': typed('application/zip') }],
  ])('if %s answers', async (_, pages) => {
    const site = await serve({ '*': answer(403), '/p0': answer(500), ...pages });
    const { report } = await checked(site, paths(20), { concurrency: 1 });
    expect(report).toMatchObject({ complete: true, counts: { dead: '/' in pages ? 20 : 19, unsure: 0 } });
  });

  test('without a request for a / that robots.txt forbids', async () => {
    const robots = typed('text/plain', 'User-agent: *\nDisallow: /\nAllow: /p');
    const site = await serve({ '/robots.txt': robots, '/p0': answer(500), '/p1': movedTo('/p2'), '/p2': 'page' });
    const { found, report } = await checked(site, ['/p0', '/p1', '/kept-out'], { concurrency: 1 });
    expect([found, site.requestsFor('/'), site.requestsFor('/kept-out')]).toEqual([['dead /p0'], [], []]);
    expect(report).toMatchObject({ complete: true, gaps: [{ reason: 'robots', count: 1 }] });
  });
});

test.each([
  [500, 2, false],
  [403, 15, false],
  [503, 1, false],
  [500, 1, true],
])('an outage of %i from request %i on is waited out (robots.txt ignored: %s)', async (status, from, ignoreRobots) => {
  let until = 0;
  const site = await serve({
    '*': () => {
      if (site.log.length === from) until = site.clock.elapsed() + 20_000;
      return site.clock.elapsed() < until ? answer(status) : 'text';
    },
  });
  const { report } = await checked(site, paths(40), { ignoreRobots });
  expect(report).toMatchObject({ complete: true, gaps: [], kinds: { html: 40 } });
});

test.each([403, 429, 503])('a site that sheds load with %i has no dead row', async (status) => {
  let last = -Infinity;
  const site = await serve({
    '*': () => {
      if (site.clock.elapsed() - last < 100) return answer(status);
      last = site.clock.elapsed();
      return 'text';
    },
  });
  expect((await checked(site, paths(20))).report).toMatchObject({ complete: true, gaps: [], kinds: { html: 20 } });
});

describe('a list that could not be seen is inconclusive, with nothing dead', () => {
  test.each([
    ['a firewall', () => serve({ '*': answer(403) }), /status|stopped answering/],
    ['a log-in', () => serve({ '*': answer(401) }), /--header/],
    [
      'robots.txt',
      () => serve({ '/robots.txt': typed('text/plain', 'User-agent: *\nDisallow: /') }),
      /--ignore-robots/,
    ],
    ['a closed port', closedOrigin, /refused/],
  ])('behind %s', async (_, start, why) => {
    const { report, found } = await checked(await start(), ['/a /b', '/c']);
    expect([report.stoppedBy, found]).toEqual(['unreachable', []]);
    expect(report.whyInconclusive).toMatch(why);
  });

  test('where the rows lead to another host that is down', async () => {
    const other = await serve({ '*': answer(503), '/p0': 'up' });
    const site = await serve({ '*': ({ url }) => (url === '/robots.txt' ? answer(404) : movedTo(other.origin + url)) });
    const { report, found } = await checked(site, paths(12));
    expect([report.whyInconclusive, found]).toEqual([expect.stringContaining('11 of the 12 rows'), []]);
  });
});

test("a first row whose host is gone leaves the site unseen, whatever other hosts' rows answer", async () => {
  const other = await serve({ '/': 'home' });
  const { report, found } = await checked(await closedOrigin(), ['/a', `${other.origin}/`]);
  expect([report.stoppedBy, found, report.gaps[0].reason]).toEqual(['unreachable', [], 'connection-refused']);
});

test("an app's empty page needs no browser, and is named as a gap", async () => {
  const site = await serve({ '/a': movedTo('/app'), '/app': '<div id="app"></div><script src="/app.js"></script>' });
  const { report, ends } = await checked(site, ['/a /app']);
  expect([ends[0].result, report.gaps]).toMatchObject(['ok', [{ reason: 'needs-browser' }]]);
});

test('rows are never taken for a trap', async () => {
  const rows = [`/${'a/'.repeat(9)}`, ...range(3, (index) => `/page?jsessionid=${index}`)];
  const site = await serve({ '*': 'same' });
  expect((await checked(site, rows)).report.kinds.html).toBe(4);
});

test('a cancelled check is resumed, its secrets go only where they belong, and none is written', async () => {
  const cancelling = new AbortController();
  const other = await serve({ '/x?sig=other-s1g': 'signed' });
  const site = await serve({
    '*': ({ url, headers }) => {
      if (url === '/p20') cancelling.abort();
      return headers.authorization ? `You asked for ${url}` : answer(401);
    },
  });
  const [folder, headers] = [scratchFolder(), { 'x-key': 'head3r-value' }];
  const [file, out] = [join(folder, 'old.txt'), join(folder, 'out')];
  const rows = [...paths(60), '/q?api_key=s3cret-key'].map((path) => site.origin + path);
  writeFileSync(
    file,
    [site.origin.replace('//', '//me:hunter2@'), ...rows, `${other.origin}/x?sig=other-s1g`].join('\n'),
  );
  const written = () =>
    readdirSync(out, { recursive: true, withFileTypes: true })
      .flatMap((entry) => (entry.isFile() ? readFileSync(join(entry.parentPath, entry.name), 'latin1') : []))
      .join() + readFolder(out).warc();
  const secrets = /hunter2|bWU6aHVudGVyMg|s3cret-key|other-s1g|head3r/;

  const first = await check(file, { headers, concurrency: 1 }, { out, signal: cancelling.signal });
  expect(first.report.stoppedBy).toBe('cancelled');
  expect(written()).not.toMatch(secrets);
  await expect(resume(out, { headers, list: rows })).rejects.toThrow('Give it again, unchanged');
  const { report } = await resume(out, { headers });
  expect(report).toMatchObject({ complete: true, gaps: [], kinds: { html: 62 }, counts: { externalDead: 0 } });
  expect(written()).not.toMatch(secrets);
  expect(site.requestsFor('/q?api_key=s3cret-key')[0].headers['x-key']).toBe('head3r-value');
  expect(other.log.filter(({ headers }) => headers.authorization || headers['x-key'])).toEqual([]);
});

test('a baseline tells new faults from known ones', async () => {
  const site = await serve({ '/a': movedTo('/'), '/b': 'fine', '/': 'home' });
  const rows = ['/a /b', '/b /b', '/gone', '/mended'];
  const before = await checked(site, rows);
  Object.assign(site.pages, { '/b': movedTo('/'), '/mended': 'back' });
  const after = await checked(
    site,
    [...rows, '/fresh'],
    { failOn: 'new,dead,wrong-target' },
    { baseline: before.folder },
  );
  expect(after.report.changes).toMatchObject({ newlyDead: 1, fixed: 1, added: 1, removed: 0 });
  expect(
    after.report.gate.first
      .filter(({ fails }) => fails)
      .map(({ type, line }) => [type, line])
      .sort(),
  ).toEqual([
    ['dead', 5],
    ['wrong-target', 2],
  ]);
});

test('a document in a list is not downloaded', async () => {
  const site = await serve({ '/a.pdf': typed('application/pdf') });
  const { report } = await checked(site, ['/a.pdf']);
  expect([report.gaps, site.requestsFor('/a.pdf').map(({ method }) => method)]).toEqual([[], ['HEAD']]);
});
