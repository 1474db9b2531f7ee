import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatSummary } from '../../../cli/summary.ts';
import { crawl, exitCodeOf } from '../../../shared/index.ts';
import { admit } from '../../../shared/service/admission.ts';
import { census } from '../../support/census.ts';
import { fakeClock } from '../../support/clock.ts';
import { readFolder, scratchFolder } from '../../support/command.ts';
import { anchors, answer, movedTo, range, serve } from '../../support/site.ts';

const BUSY = answer(429, { 'retry-after': '999' });
const pathOf = (url) => url.replace(/^http:\/\/127[^/]+/, '');

const failedCases = (text) =>
  [...text('junit.xml').matchAll(/name="([^"]+)" time="0">\s+<failure/g)].map(([, url]) => pathOf(url));

/** What fails a run, as `url on page`. Every format must say the same. */
function failures({ report, text }) {
  const found = report.gate.first.filter(({ fails }) => fails);
  const errors = JSON.parse(text('report.sarif')).runs[0].results.filter(({ level }) => level === 'error');
  expect(errors.map(({ properties }) => properties.url)).toEqual(found.map(({ url }) => url));
  expect([exitCodeOf(report), /sitecensus: failed/.test(text('summary.md'))]).toEqual(
    found.length > 0 ? [1, true] : [0, false],
  );
  for (const { url } of found) expect(failedCases(text)).toContain(pathOf(url));
  return found.map(({ url, page }) => `${pathOf(url)} on ${pathOf(page)}`).sort();
}

function only(names, { folder }) {
  const baseline = scratchFolder();
  for (const name of names) copyFileSync(join(folder, name), join(baseline, name));
  return { baseline };
}

const faultySite = () =>
  serve({ '/': anchors('/gone', '/a#nope', 'htp://a.example', '/busy'), '/a': 'a page', '/busy': BUSY });

describe('failOn', () => {
  test.each([
    [undefined, ['/gone on /']],
    ['none', []],
    ['Fragment, malformed', ['/a#nope on /', 'htp://a.example on /']],
    [
      ['dead', 'unsure'],
      ['/busy on /', '/gone on /'],
    ],
  ])('%j', async (failOn, expected) => {
    expect(failures(await census(await faultySite(), { failOn }))).toEqual(expected);
  });

  test('junit.xml fails each problem that is not accepted, so that it can be the gate', async () => {
    const { text } = await census(await faultySite(), { failOn: 'none', accept: ['htp://a.example'] });
    expect(failedCases(text)).toEqual(['/gone', '/a#nope']);
  });

  test.each(['fragments', 'none,dead', '', []])('%j is refused before any request', async (failOn) => {
    const site = await faultySite();
    await expect(census(site, { failOn })).rejects.toThrow(/failOn: takes any of dead, .*fragment.* or none alone/);
    expect(() => admit({ urls: [site.origin], failOn }, { maxUrls: 9, maxTime: 9 })).toThrow('takes any of');
    expect(site.log).toEqual([]);
  });

  test('a fault at the end of a redirect counts once, also if no page holds it', async () => {
    const site = await serve({
      '/': anchors('/a', '/b'),
      '/a': movedTo('/gone'),
      '/b': movedTo('/busy'),
      '/busy': BUSY,
    });
    const failOn = 'dead,unsure';
    expect(failures(await census(site, { failOn }))).toEqual(['/a on /', '/busy on /b']);
    for (const accept of [
      ['/a', '/b'],
      ['/gone', '/busy'],
    ])
      expect(failures(await census(site, { failOn, accept }))).toEqual([]);
  });

  test('a report of the first release has the exit code that it had', () => {
    const report = JSON.parse(readFileSync('test/stored/format-1/report/report.json', 'utf8'));
    const codeFor = (failOn, newlyDead) => exitCodeOf({ ...report, settings: { failOn }, changes: { newlyDead } });
    expect([codeFor('dead', 0), codeFor('none', 1), codeFor('new', 0), codeFor('new', 1)]).toEqual([1, 0, 0, 1]);
  });
});

describe('new', () => {
  const failOn = 'new,dead,fragment,malformed,unsure';

  test('is what the baseline lacks, for every type', async () => {
    const site = await faultySite();
    const { folder: baseline } = await census(site);
    expect(failures(await census(site, { failOn }, { baseline }))).toEqual([]);
    Object.assign(site.pages, { '/a': anchors('/gone2', '/#nope', 'htp://b.example', '/busy2'), '/busy2': BUSY });
    const after = await census(site, { failOn }, { baseline });
    expect(failures(after)).toEqual(['/#nope on /a', '/busy2 on /a', '/gone2 on /a', 'htp://b.example on /a']);
    expect(after.problems.filter((row) => row.new).map(({ page }) => page)).toEqual(['/a', '/a', '/a']);
  });

  test.each(['/holder', '/target'])('is no known problem that runs could not see while %s was busy', async (path) => {
    const site = await serve({
      '/': anchors('/holder', '/target'),
      '/holder': `<meta charset=utf-8>${anchors('/target#old', 'htp://bücher.example/网')}`,
      '/target': 'text',
    });
    const pages = { ...site.pages };
    let baseline = (await census(site)).folder;
    const next = async (changed) => {
      Object.assign(site.pages, pages, changed);
      const result = await census(site, { failOn: 'new,fragment,malformed' }, { baseline });
      baseline = result.folder;
      return failures(result);
    };
    for (const _ of [1, 2]) await next({ [path]: BUSY });
    expect(await next({ '/holder': pages['/holder'] + anchors('/target#new') })).toEqual(['/target#new on /holder']);
    await next({ '/target': '<p id="old">text' });
    expect(await next({})).toEqual(['/target#old on /holder']);
  });

  test('is a new link to an old dead URL, but not a new page with the old template', async () => {
    const [paths, template] = [range(4, (index) => `/p${index}`), anchors('/footer', '#main')];
    const site = await serve({
      '/': anchors(...paths, '/gone', '/footer'),
      '/footer': answer(404),
      '/gone': answer(404),
    });
    for (const path of paths) site.pages[path] = path + template;
    const first = await census(site);
    const since = { baseline: first.folder };
    Object.assign(site.pages, { '/p0': template + anchors('/fresh'), '/fresh': template });
    expect(failures(await census(site, { failOn }, since))).toEqual([]);

    site.pages['/fresh'] += anchors('/gone');
    expect(failures(await census(site, { failOn }, since))).toEqual(['/gone on /fresh']);
    expect(failures(await census(site, { failOn, accept: [{ url: '/gone', page: '/fresh' }] }, since))).toEqual([]);

    const small = only(['report.json', 'urls.jsonl'], first);
    expect(failures(await census(site, { failOn: 'new' }, small))).toEqual(['/gone on /', '/gone on /fresh']);
    writeFileSync(join(small.baseline, 'urls.jsonl'), first.text('urls.jsonl').replace(/,"holders":\d+/g, ''));
    expect(failures(await census(site, { failOn: 'new' }, small))).toEqual([]);
  });

  test('says so if the baseline cannot tell', async () => {
    const site = await faultySite();
    const small = only(['report.json', 'urls.jsonl'], await census(site));
    expect(failures(await census(site, { failOn: 'new,dead,unsure,suspected' }, small))).toEqual([]);
    site.log.length = 0;
    await expect(census(site, { failOn }, small)).rejects.toThrow(
      'cannot tell which broken fragments are new. The baseline holds no problems.jsonl.',
    );
    expect(site.log).toEqual([]);

    const { folder: baseline } = await census(site, { fragments: false });
    rmSync(join(baseline, 'problems.jsonl'));
    const after = await census(site, { failOn: 'new,fragment' }, { baseline });
    expect(failures(after)).toEqual(['/a#nope on /']);
    expect(after.report.notes).toContain(
      'All broken fragments count as new, since the baseline did not look for them.',
    );
  });
});

describe('accept', () => {
  test('an accepted problem is listed, and fails nothing', async () => {
    const accept = [{ url: '/gone', reason: 'being rewritten' }, '*#*', 'htp:*', '/busy', '/a'];
    const result = await census(await faultySite(), { failOn: 'dead,fragment,malformed,unsure', accept });
    expect([failures(result), result.dead, result.report.gate.accepted]).toEqual([[], ['/gone'], 4]);
    expect(result.problems.map(({ accepted }) => accepted)).toEqual([true, true, true]);
    expect(result.report.notes).toEqual(['The accept entry /a matched nothing.']);
    expect(result.text('problems.csv')).toContain('being rewritten');
    expect(result.text('report.html')).not.toContain('[object');
  });

  test('only on its page, with its status, and until the end of its day', async () => {
    const site = await serve({ '/': anchors('/a', '/gone'), '/a': anchors('/gone') });
    const today = Math.floor(fakeClock().now() / 86_400_000) * 86_400_000;
    const left = async (entry) => failures(await census(site, { accept: [{ url: '/gone', ...entry }] }));
    expect(await left({ page: '/a' })).toEqual(['/gone on /']);
    expect([await left({ status: 404, until: new Date(today) }), (await left({ status: 410 })).length]).toEqual([
      [],
      2,
    ]);
    const late = await census(site, { accept: [{ url: '/gone', until: new Date(today - 1), reason: 'soon' }] });
    expect([failures(late).length, late.report.notes]).toEqual([
      2,
      [expect.stringMatching(/^The accept entry \/gone expired after \d{4}-\d\d-\d\d \(soon\)\.$/)],
    ]);
  });

  test('what is accepted wherever it stands is no news, and makes no audit inconclusive', async () => {
    const busy = range(12, (index) => `/busy/${index}`);
    const site = await serve({ '/': anchors('/a'), '/a': 'a page' });
    const { folder: baseline } = await census(site);
    Object.assign(site.pages, { '/': anchors('/a', '/old', '/both', ...busy), '/a': anchors('/both') });
    Object.assign(site.pages, { '/old': movedTo('/gone') }, ...busy.map((path) => ({ [path]: BUSY })));
    const { report, rows } = await census(site, { accept: [{ url: '*', page: '/' }] }, { baseline });
    expect([report.stoppedBy, report.changes.newlyDead, report.changes.accepted]).toEqual([null, 3, 2]);
    const news = rows('changes.jsonl').filter(({ change, accepted }) => change === 'newlyDead' && !accepted);
    expect(news.map(({ url }) => url)).toEqual(['/both']);
    expect((await census(site, { accept: [{ url: '*', page: '/a' }] })).report.stoppedBy).toBe('unreachable');
  });

  test('in a folder, a pattern also matches the path within it, and a page its file', async () => {
    const root = join(scratchFolder(), 'public');
    mkdirSync(root);
    writeFileSync(join(root, 'index.html'), anchors('gone.html', 'lost.html', '#x'));
    writeFileSync(join(root, 'draft.html'), anchors('none.html'));
    const { folder } = await crawl(
      {
        ...{ urls: [root], baseUrl: 'https://docs.example/repo/', external: false, failOn: 'dead,fragment' },
        accept: ['/gone.html', '/#x', { url: '/repo/lost.html', page: '*public/index.html' }],
        exclude: ['/draft.html'],
      },
      { out: join(root, '../out') },
    );
    const result = readFolder(folder);
    expect([failures(result), result.report.notes.filter((note) => note.includes('matched'))]).toEqual([[], []]);
  });
});

describe('the summary', () => {
  test('lists failures by page up to a number, each URL before any repeat, and counts the rest', async () => {
    const paths = range(60, (index) => `/p${index}`);
    const site = await serve({ '/': anchors(...paths, '#nope') });
    // In other words on each page, or they would be the template's.
    for (const path of paths) site.pages[path] = anchors('/footer', '/header').replaceAll('>go<', `>go ${path}<`);
    site.pages['/p59'] += `\n${anchors('/rare')}`;
    const { report, folder } = await census(site);
    const summary = formatSummary(report, folder).replaceAll(site.origin, '');
    expect(summary).toContain(
      'Failures:\n  /p0\n    line 1: dead link /footer (404 Not found)  "go /p0"\n    line 2: ',
    );
    expect(summary).toContain('  /p59\n    line 3: dead link /rare');
    expect(summary).toContain('  Those are the first 100. 21 more in problems.csv.\n');
    expect(summary).toContain('Warnings:\n  /\n    line 61: broken fragment /#nope');
    expect(summary).toContain('Failed (--fail-on dead): 3 dead links in 121 places.');
  });

  test('warns of a pattern that matched nothing', async () => {
    const site = await serve({ '/': anchors('/docs/a', '/docs/old/b'), '/docs/a': 'a page' });
    const { report } = await census(site, {
      include: ['/docs/*', '/blog/*'],
      exclude: ['*/old/*', '/docs', 'old', '/sitemap.xml'],
    });
    expect(report.notes).toEqual([
      "--include '/blog/*' matched nothing.",
      "--exclude '/docs' matched nothing. A pattern must match the whole path or URL, so it may need a *.",
      "--exclude 'old' matched nothing. A pattern starts with /, * or http.",
    ]);
  });
});
