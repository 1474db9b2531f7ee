import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { census } from '../../support/census.ts';
import { crawlSite, readFolder, runCommand, scratchFolder } from '../../support/command.ts';
import { anchors, answer, movedTo, range, serve, typed } from '../../support/site.ts';

const OTHER = { host: '127.0.0.2' };
const TWO_PAGES = { '/': anchors('/a'), '/a': 'text' };
const NAMES_SITEMAP = { '/robots.txt': typed('text/plain', 'Sitemap: /map.xml') };
const gapsOf = ({ report }) =>
  report.gaps.map(({ reason, count, example }) => [reason, count, new URL(example).pathname]);
const framed = (html) => `<iframe srcdoc="${html.replaceAll('&', '&amp;').replaceAll('"', '&quot;')}"></iframe>`;

describe('a gap is named', () => {
  test.each([
    ['robots', '/a', { '/robots.txt': typed('text/plain', 'User-agent: *\nDisallow: /a') }],
    ['bot-wall', '/a', { '/a': answer(403, { 'cf-mitigated': 'challenge' }) }],
    ['damaged-body', '/a', { '/a': typed('text/html', 'x', { 'content-encoding': 'gzip' }) }],
    ['max-depth', '/a', {}, { maxDepth: 0 }],
    ['max-urls', '/a', {}, { maxUrls: 1 }],
    ['page-cut-short', '/a', { '/a': `<base href="/${'x'.repeat(250_000)}/">${'<a href=/></a>'.repeat(1001)}` }],
    ['page-cut-short', '/a', { '/a': framed(framed(framed(anchors('/deep')))) }],
    ['sitemap-unread', '/sitemap.xml', { '/sitemap.xml': answer(500) }],
    ['sitemap-unread', '/sitemap.xml', { '/sitemap.xml': typed('text/xml', '<urlset><url><loc>/a</loc></url><url>') }],
    ['sitemap-unread', '/sitemap.xml', { '/sitemap.xml': typed('text/xml', gzipSync('<urlset/>').subarray(0, 15)) }],
    ['sitemap-unread', '/map.xml', NAMES_SITEMAP],
    ['sitemap-unread', '/map.xml', { ...NAMES_SITEMAP, '/map.xml': '<html><p>Sorry' }],
    ['sitemap-unread', '/robots.txt', { '/robots.txt': typed('text/plain', `${'#\n'.repeat(260_000)}Sitemap: /m`) }],
    ['sitemap-unread', '/robots.txt', { '/robots.txt': answer(500) }, { ignoreRobots: true }],
  ])('%s at %s (%#)', async (reason, example, pages, settings = {}) => {
    const result = await census(await serve({ ...TWO_PAGES, ...pages }), settings);
    expect(gapsOf(result)).toEqual([[reason, 1, example]]);
    expect(result.text('report.html')).toMatch(
      /<h1><svg class="mark warn".*in the part that was checked <small>Not seen: /,
    );
    expect(result.text('junit.xml')).toContain(`classname="gaps" name="${reason}"`);
  });

  test('in the summary', async () => {
    const site = await serve({ ...TWO_PAGES, '/a': answer(401) });
    const { code, stdout } = await crawlSite(site);
    expect([code, stdout]).toEqual([
      0,
      expect.stringContaining(`Not seen: 1 URL behind a log-in, such as ${site.origin}/a`),
    ]);
  });
});

test.each([
  ['no sitemap', {}],
  ['403 for missing files', { '*': answer(403) }],
  ['its home page for missing files', { '*': movedTo('/', 302) }],
  ['an empty sitemap', { ...NAMES_SITEMAP, '/map.xml': typed('text/xml', '<urlset/>') }],
  [
    'stray bytes after its packed sitemap',
    { '/sitemap.xml': typed('application/gzip', Buffer.concat([gzipSync('<urlset/>'), Buffer.from('\n<!-- -->')])) },
  ],
  ['a part that the user left out', {}, { exclude: ['/a'] }],
])('a site with %s has no gap', async (_, pages, settings = {}) => {
  expect((await census(await serve({ ...TWO_PAGES, ...pages }), settings)).report.gaps).toEqual([]);
});

test('a crawl that read only its start page says so', async () => {
  const notesOf = async (pages) => (await census(await serve(pages))).report.notes.join();
  expect([await notesOf({ '/': 'text' }), await notesOf(TWO_PAGES)]).toEqual([
    expect.stringContaining('Only the start page'),
    '',
  ]);
  expect((await census(await serve(TWO_PAGES), { maxUrls: 1 })).report.notes.join()).not.toContain('Only the start');
});

describe('an audit is inconclusive', () => {
  test.each([
    ['is empty', { '/': '' }, /is empty, or is not HTML/],
    ['is plain text', { '/': typed('text/plain', anchors('/a')) }, /is empty, or is not HTML/],
    ['is forbidden by robots.txt', { '/robots.txt': typed('text/plain', 'User-agent: *\nDisallow: /') }, /forbids it/],
    ['has a robots.txt that fails', { '/robots.txt': answer(503) }, /could not be read \(status 503\)/],
    ['is refused', { '/': answer(403) }, /status 403/],
    ['is missing', { '/': answer(404) }, /status 404/],
  ])('if the start page %s', async (_, pages, why) => {
    const out = join(scratchFolder(), 'out');
    await census(await serve({ ...TWO_PAGES, ...pages }), {}, { out }).catch((error) =>
      expect(error.message).toMatch(why),
    );
    expect(readFolder(out).report).toMatchObject({
      complete: false,
      stoppedBy: 'unreachable',
      whyInconclusive: expect.stringMatching(why),
    });
  });

  test.each([
    ['forbids crawling', { '/robots.txt': typed('text/plain', 'User-agent: *\nDisallow: /') }],
    ['has a robots.txt that fails', { '/robots.txt': answer(500) }],
    ['has no start page', { '/': answer(404) }],
  ])('if a second site %s', async (_, pages) => {
    const [first, second] = [await serve(TWO_PAGES), await serve({ ...TWO_PAGES, ...pages }, OTHER)];
    const { report } = await census(first, { urls: [first.origin, second.origin] });
    expect([report.stoppedBy, report.kinds.html, report.whyInconclusive]).toEqual([
      'unreachable',
      2,
      expect.stringContaining(second.origin),
    ]);
  });

  test('but not for a dead start URL on a site that was seen, or an empty one beside a sitemap', async () => {
    const site = await serve({ '/': '', '/a': 'text', '/sitemap.xml': typed('text/plain', '/a') });
    const result = await census(site, { urls: [site.origin, `${site.origin}/gone`] });
    expect([result.report.complete, result.dead, gapsOf(result)]).toEqual([
      true,
      ['/gone'],
      [['start-not-a-page', 1, '/']],
    ]);
  });

  test.each([
    [9, 20, null],
    [10, 100, null],
    [10, 80, 'unreachable'],
  ])('with %i unsure URLs beside %i pages: %s', async (unsure, fine, stoppedBy) => {
    const paths = [...range(fine, (index) => `/p${index}`), ...range(unsure, (index) => `/cut${index}`)];
    const page = ({ url }) => (url.startsWith('/cut') ? typed('text/html', 'x', { 'content-encoding': 'gzip' }) : url);
    const site = await serve({ '/': anchors(...paths), ...Object.fromEntries(paths.map((path) => [path, page])) });
    expect((await census(site)).report.stoppedBy).toBe(stoppedBy);
  });

  test('and then exits 2 whatever --fail-on says, fails in JUnit, and is no default baseline', async () => {
    const [site, cwd] = [await serve({ '/': '' }), scratchFolder()];
    const { code, stdout, stderr } = await runCommand(['crawl', site.origin, '--fail-on', 'none'], { cwd });
    expect([code, stdout, stderr]).toEqual([
      2,
      expect.stringContaining('inconclusive'),
      expect.stringContaining('is empty'),
    ]);
    const folder = join(cwd, /Report: (.*)report\.html/.exec(stdout)[1]);
    expect(readFileSync(join(folder, 'junit.xml'), 'utf8')).toMatch(/<testsuites [^>]*failures="1"/);
    site.pages['/'] = 'text';
    expect((await runCommand(['crawl', site.origin], { cwd })).stdout).not.toContain('Since');
  });
});

test("a reader's exception is a gap, and SITECENSUS_DEBUG shows it", async () => {
  const site = await serve({ ...TWO_PAGES, '/sitemap.xml': typed('text/xml', gzipSync('<urlset/>').subarray(0, 15)) });
  expect((await crawlSite(site)).stderr).toBe('');
  const { stderr } = await crawlSite(site, [], { env: { SITECENSUS_DEBUG: '1' } });
  expect(stderr).toMatch(/Could not read \S+sitemap\.xml:\n.*damaged gzip file.*\n +at /);
});
