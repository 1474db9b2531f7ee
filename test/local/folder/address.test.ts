import { expect, test } from 'vitest';
import { crawl } from '../../../shared/index.ts';
import { checkFolder, folderOf } from '../../support/folder.ts';
import { anchors, serve } from '../../support/site.ts';

const HOST = 'https://docs.example';
const canonical = (url) => `<link rel="canonical" href="${url}">text`;
const sitemap = (...urls) => `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`;

test.each([
  ['a canonical link', { 'index.html': canonical(`${HOST}/repo/`) }, `${HOST}/repo/`],
  ['one without its slash', { 'index.html': canonical(`${HOST}/v1.2`) }, `${HOST}/v1.2/`],
  ['one that names the file', { 'index.html': canonical(`${HOST}/en/latest/index.html`) }, `${HOST}/en/latest/`],
  ['one that names a page', { 'index.html': canonical(`${HOST}/repo/en/`), 'en/index.html': 'x' }, `${HOST}/repo/`],
  [
    'a base that is also the name of a section',
    { 'index.html': canonical(`${HOST}/docs/`), 'docs/index.html': canonical(`${HOST}/docs/docs/`) },
    `${HOST}/docs/`,
  ],
  ['the first page below the top', { 'en/index.html': canonical(`${HOST}/repo/en/`) }, `${HOST}/repo/`],
  [
    'the redirect page at the top of a site with languages',
    {
      'index.html': `${canonical(`${HOST}/b/en/`)}<meta http-equiv=refresh content="0; url=${HOST}/b/en/">`,
      'en/index.html': canonical(`${HOST}/b/en/`),
    },
    `${HOST}/b/`,
  ],
  [
    'an index with clean URLs, whose sitemap is empty',
    { 'index.html': anchors('/v2/', '/v2/use'), 'use.html': 'x', 'sitemap.xml': sitemap() },
    'http://site.localhost/v2/',
  ],
  ['og:url', { 'index.html': `<meta property=og:url content="${HOST}/a/">x` }, `${HOST}/a/`],
  ['a sitemap', { 'a/index.html': 'x', 'sitemap.xml': sitemap(`${HOST}/r/gone/`, `${HOST}/r/a/`) }, `${HOST}/r/`],
  [
    'a sitemap index',
    {
      'sitemap-index.xml': `<sitemapindex><sitemap><loc>${HOST}/r/s0.xml</loc></sitemap></sitemapindex>`,
      's0.xml': sitemap(),
    },
    `${HOST}/r/`,
  ],
  ['CNAME', { CNAME: '\ufeffdocs.example\r\n' }, `${HOST}/`],
  ['links', { 'index.html': anchors('/', '/a/b/', '/a/b/c.css'), 'c.css': '' }, 'http://site.localhost/a/b/'],
  ['no link that is only the prefix', { 'index.html': anchors('/gone/') }, 'http://site.localhost/'],
  [
    'no link where another exists as written',
    { 'index.html': anchors('/old/a.css', '/a.css'), 'a.css': '' },
    'http://site.localhost/',
  ],
  [
    'no stale link among others',
    { 'index.html': anchors('/docs/guide.html', '/gone.html'), 'guide.html': 'x' },
    'http://site.localhost/',
  ],
  [
    "no stale link against other pages' links",
    { 'index.html': anchors('/docs/guide.html'), 'guide.html': anchors('/gone.html', '/lost.png') },
    'http://site.localhost/',
  ],
  ['no template', { 'index.html': canonical('https://{{host}}/') }, 'http://site.localhost/'],
])('the address is learnt from %s', async (name, files, address) => {
  const result = await checkFolder({ ...(!name.includes('below') && { 'index.html': 'x' }), ...files });
  expect(result.address).toBe(address);
  expect(result.notes[0]).toContain(`was checked at ${address}`);
});

const underBase = {
  'index.html':
    canonical(`${HOST}/repo/`) +
    anchors('/repo/a/', 'http://www.docs.example/repo/a/#no', '/repo', '/repo/gone', '/a/', '/other/', '/'),
  'a/index.html': 'a',
  'drafts/b.html': anchors('nope'),
  'robots.txt': 'User-agent: *\nDisallow: /',
};

test('under a base path, the rest of the host is another site, unless the base was forgotten', async () => {
  const { faults, problems, row, notes } = await checkFolder(underBase, { exclude: ['/drafts/*'] });
  expect(faults).toEqual([
    'dead /a/ index.html:5',
    'dead /repo/gone index.html:4',
    'fragment http://www.docs.example/repo/a/#no index.html:2',
  ]);
  expect(problems.find(({ url }) => url === '/a/')).toMatchObject({ reason: 'base-forgotten', fix: '/repo/a/' });
  expect([row('/other/').reason, row('/').internal, row('/repo/drafts/b.html').reason]).toEqual([
    'external',
    false,
    'excluded',
  ]);
  expect(notes).toEqual([expect.stringContaining('taken from the canonical link in index.html')]);
});

test.each([`${HOST}/*`, '*docs.example*'])('excluding %s leaves the folder checked', async (pattern) => {
  const { dead, row } = await checkFolder(underBase, { exclude: [pattern], external: true });
  expect([dead, row('/other/').reason]).toEqual([['/repo/drafts/nope', '/repo/gone'], 'excluded']);
});

test("the address is never requested, the rest of its host only if it was given, and without the user's headers", async () => {
  const live = await serve({ '/other': 'x', '/repo/gone': 'x' });
  const root = folderOf({ 'index.html': canonical(`${live.origin}/repo/`) + anchors('gone', '/other') });
  const settings = { external: true, headers: { authorization: 'a secret' } };
  const learnt = await checkFolder(root, settings);
  expect([learnt.dead, learnt.row('/other').reason, live.log]).toEqual([['/repo/gone'], 'private-address', []]);
  const given = await checkFolder(root, { ...settings, baseUrl: `${live.origin}/repo` });
  expect([given.dead, given.row('/other').outcome]).toEqual([['/repo/gone'], 'ok']);
  expect(live.log.map(({ path, headers }) => [path, headers.authorization])).toEqual([['/other', undefined]]);
});

test('a baseline is compared by path within the folder', async () => {
  const site = (...links) => ({ 'index.html': anchors('a.html', 'old', ...links), 'a.html': 'a', 'b.html': 'b' });
  const first = await checkFolder(site('mended'));
  const second = await checkFolder(site('new', '/a.html'), { baseUrl: `${HOST}/v2/` }, { baseline: first.folder });
  expect(second.rows('changes.jsonl').map(({ change, url }) => `${change} ${url}`)).toEqual([
    'newlyDead /v2/new',
    'newlyDead /a.html',
    'fixed /v2/mended',
    'edited /v2/',
    'added /v2/new',
    'added /a.html',
  ]);
  const baseUrl = 'https://preview.example/pr/7/';
  const third = await checkFolder(site('new', '/a.html'), { baseUrl }, { baseline: second.folder });
  expect([third.rows('changes.jsonl'), third.row('/pr/7/old').deadSince]).toEqual([[], first.report.startedAt]);
});

test.each([
  [1, 'ftp://a.example/', 'must be an http or https URL'],
  [1, 'https://me:secret@a.example/', 'must have no user name'],
  [0, HOST, 'is the address of one folder, and 0 were given'],
  [2, HOST, 'is the address of one folder, and 2 were given'],
])('with %i folders, the base URL %s is refused', async (count, baseUrl, message) => {
  const folders = Array.from({ length: count }, () => folderOf({ 'index.html': 'x' }));
  await expect(crawl({ urls: count ? folders : ['http://a.invalid/'], baseUrl })).rejects.toThrow(message);
});

test('of two folders on one host, the fix for a forgotten base names the one that holds the path', async () => {
  const files = {
    'one/index.html': canonical(`${HOST}/one/`) + anchors('/only.png'),
    'one/both.png': 'x',
    'two/index.html': canonical(`${HOST}/two/`) + anchors('/both.png'),
    'two/both.png': 'x',
    'two/only.png': 'x',
  };
  const { problems } = await checkFolder(files, {}, { starts: ['one', 'two'] });
  expect(problems.map(({ fix }) => fix.replace(HOST, '')).sort()).toEqual(['/two/both.png', '/two/only.png']);
});
