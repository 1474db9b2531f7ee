import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { localFolder } from '../../shared/local/report-places.ts';
import { census } from '../support/census.ts';
import { casesOf } from '../support/random.ts';
import { anchors, answer, movedTo, range, serve, typed } from '../support/site.ts';
import { generatedSite } from './generated-site.ts';
import { essentials, simulate } from './simulate.ts';

const CRAWLS_A_SITE = casesOf(50);
/** What a crawl meets when results or steps that it had relied on are gone. */
const LOST_COMMIT =
  /^(the results of batch \d+ are missing|the crawl hangs|the crawl is not finished|the record of \S+ is gone)$/;
const SETTINGS = [
  {},
  { maxUrls: 9 },
  { maxDepth: 2, owners: { web: ['/*'], law: ['/p1*'] } },
  { order: 'depth', maxUrls: 12 },
  { focus: ['net'], maxUrls: 40 },
];

/** A site, and the report of an undisturbed crawl of it on this machine. */
async function cleanRun(seed) {
  const other = await serve({ '/fine': 'fine' }, { host: '127.0.0.2' });
  const site = await serve(generatedSite(seed, other.origin));
  // Simulated time would run on while a real thread reads a document.
  const input = {
    documents: false,
    urls: [site.origin],
    words: ['net'],
    concurrency: 32,
    ...SETTINGS[seed % SETTINGS.length],
  };
  const { folder } = await census(site, input);
  return { input, expected: { ...essentials((name) => readFileSync(join(folder, name)), []), leases: 0 } };
}

test(`${10 * CRAWLS_A_SITE} crawls whose processes die and whose messages go astray all end with the clean report`, async () => {
  const killPoints = new Set();
  for (let siteSeed = 0; siteSeed < 10; siteSeed++) {
    const { input, expected } = await cleanRun(siteSeed);
    const seeds = range(CRAWLS_A_SITE, (index) => siteSeed * CRAWLS_A_SITE + index).values();
    const runAll = async () => {
      for (const seed of seeds) expect(await simulate(input, seed, { killPoints }), `seed ${seed}`).toEqual(expected);
    };
    await Promise.all(range(3, runAll));
  }

  const effects = {
    plan: ['create', 'send', 'write', 'remove'],
    worker: ['lease', 'count', 'recordVisit', 'write', 'create', 'release'],
    report: ['write', 'remove'],
  };
  for (const [role, names] of Object.entries(effects)) {
    for (const name of names)
      expect([...killPoints]).toEqual(
        expect.arrayContaining(['before', 'after'].map((when) => `${role} ${when} ${name}`)),
      );
  }
}, 900_000);

test('without the condition on the commit, one attempt overwrites what another committed, and the crawl goes wrong', async () => {
  const { input, expected } = await cleanRun(0);
  const overwritten = [];
  const onOverwrite = (key) => overwritten.push(key);
  let outcome = expected;
  for (let seed = 0; seed < 200 && isDeepStrictEqual(outcome, expected); seed++) {
    expect(await simulate(input, seed, { overlaps: true }), `seed ${seed}`).toEqual(expected);
    overwritten.length = 0;
    outcome = await simulate(input, seed, { overlaps: true, onOverwrite }).catch((error) => {
      if (!LOST_COMMIT.test(error.message)) throw error;
      return error.message;
    });
  }
  expect(outcome).not.toEqual(expected);
  expect(overwritten.join()).toMatch(/work\/(results|steps)\//);
}, 300_000);

test('a URL that kills every worker is given up, and the rest of its batch is not', async () => {
  const paths = range(12, (index) => `/p${index}`);
  const site = await serve({ '/': anchors(...paths), ...Object.fromEntries(paths.map((path) => [path, path])) });
  const { report, files } = await simulate({ urls: [site.origin] }, 3, { poison: `${site.origin}/p5` });
  expect([report.kinds.html, report.reasons.unsure, report.complete]).toEqual([12, { 'crawler-error': 1 }, true]);
  expect(files[0]).toContain('/p5","internal":true,"outcome":"unsure"');
});

test('a comparison that is saved and taken up again at any point ends as an undisturbed one', async () => {
  const site = await serve({
    '/': anchors('/a', '/b', '/typo', '/c'),
    '/a': anchors('/x', '/y'),
    '/b': anchors('/y'),
    '/c': 'c',
  });
  const { folder } = await census(site);
  Object.assign(site.pages, { '/': anchors('/a', '/b', '/fresh'), '/fresh': 'fresh' });
  // The simulated crawl is given the baseline only to compare with.
  const input = { urls: [site.origin], exclude: ['/a'], fresh: true };
  const clean = await census(site, input, { baseline: folder });
  expect(clean.report.changes).toMatchObject({ fixed: 1, added: 1, removed: 1 });
  expect(clean.row('/').unreachedDead).toMatchObject([{ url: '/x', foundOn: '/a' }]);
  const expected = { ...essentials((name) => readFileSync(join(clean.folder, name)), []), leases: 0 };
  for (let seed = 0; seed < 10; seed++)
    expect(await simulate(input, seed, { baseline: localFolder(folder) }), `seed ${seed}`).toEqual(expected);
});

test('a crawl that begins again, since a copy was stale, ends as a fresh one wherever it is killed', async () => {
  // The file keeps its size and time, so its tag hides the edit.
  const validators = { etag: '"5eabf2a0-15"', 'last-modified': 'Fri, 01 May 2020 09:57:52 GMT' };
  const file =
    (link) =>
    ({ headers }) =>
      headers['if-none-match'] ? answer(304, validators) : typed('text/html', anchors(link), validators);
  const site = await serve({
    '/': anchors('/a', '/b'),
    '/a': file('/old'),
    '/b': anchors('/c'),
    '/c': 'c',
    '/old': 'x',
  });
  const { folder } = await census(site);
  Object.assign(site.pages, { '/a': file('/new'), '/old': undefined, '/new': anchors('/c', '/gone') });
  const input = { urls: [site.origin] };
  const fresh = await simulate(input, 0);
  for (let seed = 0; seed < 15; seed++) {
    site.log.length = 0;
    const next = await simulate(input, seed, { copies: localFolder(folder) });
    expect(site.requestsFor('/old'), `seed ${seed}`).not.toEqual([]);
    expect(next, `seed ${seed}`).toEqual({ ...fresh, report: { ...fresh.report, unchanged: 0 } });
  }
});

test.each(['urls.jsonl', 'advice.jsonl'])(
  'a baseline whose %s proves damaged in Report is given up for good',
  async (name) => {
    const site = await serve({ '/': anchors('/a', '/gone'), '/a': 'a page' });
    const { folder } = await census(site);
    writeFileSync(join(folder, name), '{', { flag: 'a' });
    site.pages['/'] = anchors('/typo');
    const input = { urls: [site.origin] };
    const alone = await simulate(input, 0);
    for (let seed = 0; seed < 3; seed++) {
      const { report, ...files } = await simulate(input, seed, { baseline: localFolder(folder) });
      expect(report.notes).toContainEqual(expect.stringContaining(`${name} is damaged`));
      expect({ ...files, report: { ...report, notes: alone.report.notes } }).toEqual(alone);
    }
  },
);

test('distinct pages and sections are the same, wherever Report stops and goes on', async () => {
  const site = await serve({
    '/': anchors('/a/1', '/a/2', '/b/1', '/b/2'),
    '/a/1': `net ${anchors('/gone')}`,
    '/a/2': `net ${anchors('/gone')}`,
    '/b/1': '<link rel=canonical href=/b/2>net',
    '/b/2': '<link rel=canonical href=/b/1>net, too',
  });
  const input = { urls: [site.origin], words: ['net'] };
  const { folder, report } = await census(site, input);
  expect([report.distinct, report.sections.length]).toEqual([{ pages: 3, words: { net: 2 } }, 3]);
  const expected = { ...essentials((name) => readFileSync(join(folder, name)), []), leases: 0 };
  for (let seed = 0; seed < 5; seed++) expect(await simulate(input, seed), `seed ${seed}`).toEqual(expected);
});

test('the URLs that a trap holds back are the same, wherever Plan dies', async () => {
  const site = await serve({
    '*': ({ url }) => (/robots|sitemap|probe/.test(url) ? answer(404) : `A loop ${anchors('a/', 'b/')}`),
  });
  const input = { urls: [site.origin], concurrency: 32 };
  const { folder, report } = await census(site, input);
  const expected = { ...essentials((name) => readFileSync(join(folder, name)), []), leases: 0 };
  expect(report.reasons.skipped.trap).toBeGreaterThan(0);
  for (let seed = 0; seed < 8; seed++) expect(await simulate(input, seed), `seed ${seed}`).toEqual(expected);
}, 120_000);

test("other sites' suspected links and lost anchors are the same, wherever Plan and the workers die", async () => {
  const pages = { '/': '<h2 id="here">Home</h2>', '/soft': 'Page not found', '/notes/a': 'Page not found' };
  const other = await serve({ ...pages, '/notes/sitecensus-missing-page-probe': 'Page not found', '*': movedTo('/') });
  const outward = (...paths) => anchors(...paths.map((path) => other.origin + path));
  const site = await serve({ '/': anchors('/a') + outward('/', '/x', '/soft'), '/a': outward('/#gone', '/notes/a') });
  const input = { urls: [site.origin] };
  const { folder, report } = await census(site, input);
  expect([report.counts.suspected, report.advice['lost-anchor']]).toEqual([2, 1]);
  const expected = { ...essentials((name) => readFileSync(join(folder, name)), []), leases: 0 };
  for (let seed = 0; seed < 15; seed++) expect(await simulate(input, seed), `seed ${seed}`).toEqual(expected);
});
