import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crawl } from '../../../shared/index.ts';
import { runCommand } from '../../support/command.ts';
import { checkFolder, folderOf, linkTo } from '../../support/folder.ts';
import { anchors, serve } from '../../support/site.ts';

const PAGES = { 'new.html': 'new', 'kept.html': 'kept', 'posts/a.html': 'a', 'docs/index.html': 'docs' };

/** What each path answers: its status, or where it redirects to. */
async function answersOf(files, paths) {
  const { row, notes } = await checkFolder({ 'index.html': anchors(...paths), ...PAGES, ...files });
  const answerOf = ({ status, redirectsTo: to }) =>
    to ? `${status} ${to.replace('http://site.localhost', '')}` : status;
  return { answers: Object.fromEntries(paths.map((path) => [path, answerOf(row(path))])), notes };
}

const moves = (...pairs) => pairs.map(([source, destination, more]) => ({ source, destination, ...more }));

test.each([
  [
    {
      redirects: moves(
        ['/old', '/new'],
        ['/kept.html', '/new', { permanent: false }],
        ['/blog/:slug', '/posts/:slug', { statusCode: 301 }],
        ['/v1/:path*', '/:path*'],
        ['/n/(\\d+)/(.*)', '/posts/$2'],
        ['/out', 'https://other.example:8443/'],
      ),
    },
    {
      ...{ '/old?a=1': '308 /new?a=1', '/old/': 404, '/OLD': 404, '/kept.html': '307 /new' },
      ...{ '/blog/a': '301 /posts/a', '/blog/a/b': 404, '/v1/posts/a': '308 /posts/a', '/v1': '308 /' },
      ...{ '/n/7/a': '308 /posts/a', '/n/x/a': 404, '/out': '308 https://other.example:8443/' },
    },
  ],
  [
    {
      redirects: moves(
        ['/uk', '/new', { has: [{ type: 'header', key: 'x-vercel-ip-country', value: 'GB' }] }],
        ['/guest', '/new', { missing: [{ type: 'cookie', key: 'session' }] }],
        ['/q', '/new', { has: [{ type: 'query', key: 'id', value: '\\d+' }] }],
        ['/(.*)', '/lost', { has: [{ type: 'host', value: 'old.example' }] }],
      ),
    },
    { '/uk': 404, '/guest': '308 /new', '/q?id=1': '308 /new?id=1', '/q?id=x': 404 },
  ],
  [
    { rewrites: moves(['/app/:rest*', '/new.html'], ['/kept', '/lost'], ['/bad', '/lost']) },
    { '/app/a/b': 200, '/kept': 200, '/bad': 404 },
  ],
  [
    { cleanUrls: true, trailingSlash: true, redirects: moves(['/old/', '/new/']) },
    { '/new.html': '308 /new/', '/new/': 200, '/old': '308 /old/', '/old/': '308 /new/', '/index.html': '308 /' },
  ],
  [{ trailingSlash: false }, { '/docs/': '308 /docs', '/docs': 200, '/posts': 404 }],
  [
    {
      routes: [
        { src: '/(.*)', headers: { 'x-a': 'b' }, continue: true },
        { src: '/old/(?<name>.*)', status: 301, headers: { Location: '/posts/$name' } },
        { handle: 'filesystem' },
        { src: '/ke.*', status: 410 },
      ],
    },
    { '/old/a': '301 /posts/a', '/kept': 200, '/keep': 410 },
  ],
])('vercel.json with %j', async (settings, wanted) => {
  const { answers } = await answersOf({ 'vercel.json': JSON.stringify(settings) }, Object.keys(wanted));
  expect(answers).toEqual(wanted);
});

const TOML = `[[redirects]]
  from = "/old"
  to = "/second"
[[redirects]]
  from = "/blog/*"
  to = "/posts/:splat"
  status = 302
[[redirects]]
  from = "/kept.html"
  to = "/new"
  force = true
[[redirects]]
  from = "/shop"
  to = "/posts/:id"
  query = { id = ":id" }
[[redirects]]
  from = "/de"
  to = "/new"
  conditions = { Language = ["de"] }
[[redirects]]
  from = "/typo"
`;

test.each([TOML, `\ufeff${TOML.replaceAll('\n', '\r\n')}`])('netlify.toml comes after _redirects', async (toml) => {
  const wanted = {
    '/old': '301 /new',
    '/blog/a': '302 /posts/a',
    '/kept.html': '301 /new',
    '/shop?id=a': '301 /posts/a',
    '/de': 404,
  };
  const { answers, notes } = await answersOf({ 'netlify.toml': toml, _redirects: '/old /new' }, Object.keys(wanted));
  expect(answers).toEqual(wanted);
  expect(notes).toContainEqual(expect.stringMatching(/^netlify.toml:20 is ignored: it has no destination/));
});

test.each([
  ['vercel.json', '{ "redirects": [', 'vercel.json is ignored: its syntax is wrong.'],
  ['netlify.toml', 'token = s3cret', 'netlify.toml is ignored: its syntax is wrong.'],
  ['vercel.json', '{"redirects": [null,\n{"source": "/(", "destination": "/"}]}', 'vercel.json:2 is ignored'],
])('a fault in %s gets a note', async (name, text, note) => {
  expect((await answersOf({ [name]: text }, ['/new'])).notes).toContainEqual(expect.stringContaining(note));
});

const RULE = '[[redirects]]\nfrom = "/old"\nto = "/"';
const vercel = (more) => JSON.stringify({ redirects: moves(['/old', '/']), ...more });

test.each([
  [{ 'web/netlify.toml': RULE }, true],
  [{ 'netlify.toml': `[build]\nbase = "web"\npublish = "dist/"\n${RULE}` }, true],
  [{ 'netlify.toml': RULE }, false],
  [{ 'web/netlify.toml': `[build]\npublish = "other"\n${RULE}` }, false],
  [{ 'web/vercel.json': vercel({}) }, true],
  [{ 'vercel.json': vercel({ outputDirectory: 'web/dist' }) }, true],
  [{ 'web/vercel.json': vercel({ outputDirectory: 'other' }) }, false],
])('settings above the folder count if they are for it: %j', async (files, isObeyed) => {
  const project = { '.git/HEAD': '', 'web/dist/index.html': anchors('/old'), ...files };
  const { dead, notes } = await checkFolder(project, {}, { starts: ['web/dist'] });
  expect([dead, notes.some((note) => note.endsWith('were obeyed.'))]).toEqual([isObeyed ? [] : ['/old'], isObeyed]);
});

test("Vercel's functions and its own paths are not dead", async () => {
  const page = anchors('/api/hello', '/hi', '/_vercel/insights/script.js', '/gone');
  const files = { 'api/hello.js': '', 'vercel.json': JSON.stringify({ rewrites: moves(['/hi', '/api/hello']) }) };
  expect((await checkFolder({ ...files, 'dist/index.html': page }, {}, { starts: ['dist'] })).dead).toEqual(['/gone']);
});

const refresh = (url, seconds = 0) => `<meta http-equiv="Refresh" content="${seconds}; URL=${url}">`;
const canonical = (url) => `<link rel="canonical" href="${url}">`;
const TOOL = 'https://docs.example.com/tool/';

test.each([
  [{ 'index.html': refresh('v1/'), 'v1/index.html': canonical(`${TOOL}v1/`) }, TOOL],
  [{ 'index.html': refresh("'/tool/v1/'", 2), 'v1/index.html': canonical(`${TOOL}v1/`) }, TOOL],
  [
    {
      'index.html': `<noscript>${refresh('latest/')}</noscript>`,
      latest: linkTo('1.2'),
      '1.2/index.html': canonical(`${TOOL}latest/`),
    },
    TOOL,
  ],
  [
    {
      'index.html': refresh('latest/'),
      'latest/index.html': refresh('../v1/'),
      'v1/index.html': canonical(`${TOOL}v1/`),
    },
    TOOL,
  ],
  [
    {
      'index.html': refresh('v1/'),
      'v1/index.html': 'a',
      'v1/sitemap.xml': `<urlset><url><loc>${TOOL}v1/</loc></url></urlset>`,
    },
    TOOL,
  ],
  [
    { 'index.html': refresh('v1/'), 'v1/index.html': anchors('/tool/v1/a.html'), 'v1/a.html': 'a' },
    'http://site.localhost/tool/',
  ],
  [
    { 'index.html': refresh('v1/'), 'v1/index.html': canonical(`${TOOL}stable/`) + refresh('../') },
    'http://site.localhost/',
  ],
])('a top page that refreshes lets the next one give the address: %j', async (files, address) => {
  expect((await checkFolder(files)).address).toBe(address);
});

test('a file that exists is never taken for a host', async () => {
  const cwd = folderOf({ 'links.csv': '', 'site.localhost': '' });
  await expect(crawl({ urls: [join(cwd, 'links.csv')] })).rejects.toThrow(/is a file\..* sitecensus check /);
  const said = await Promise.all(
    [['site.localhost'], ['links.csv', '--remote', (await serve()).origin]].map((args) =>
      runCommand(['crawl', ...args], { cwd }),
    ),
  );
  expect(said.map(({ code, stderr }) => [code, stderr])).toEqual([
    [2, expect.stringMatching(/site.localhost is a file.*give http:\/\/site.localhost\//)],
    [2, expect.stringContaining('links.csv is a file on this machine')],
  ]);
});

test('a file that links to itself with a query has the problem once', async () => {
  const { faults } = await checkFolder({ 'index.html': anchors('?q=1#nope') });
  expect(faults).toEqual(['fragment /?q=1#nope index.html:1']);
});

test('the fragment that a redirect gives a plain link must exist', async () => {
  const { faults } = await checkFolder({
    'index.html': anchors('/old', '/older', '/fine', '/app', '/plain'),
    'new.html': '<h1 id=here>New</h1>',
    _redirects: '/older /old\n/old /new#nope\n/fine /new#here\n/app /new#/route\n/plain /new',
  });
  expect(faults).toEqual(['fragment /old#nope index.html:1', 'fragment /older#nope index.html:2']);
});
