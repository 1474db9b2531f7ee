import { expect, test } from 'vitest';
import { localFolder, query } from '../../shared/index.ts';
import { census } from '../support/census.ts';
import { checkFolder } from '../support/folder.ts';
import { anchors, serve, typed } from '../support/site.ts';

const MANIFEST = `\ufeff{ "name": "App", "start_url": "/?from=app",
  "icons": [{ "src": "gone.png" }, { "src": "data:image/png;base64,AA" }, { "src": 7 }, null, { "src": "/icon.png" }],
  "screenshots": [{ "src": "..\\/shots\\/wide.png" }],
  "shortcuts": [{ "url": "/new", "icons": [{ "src": "new.png" }] }], "other": { "src": "no.png" } }`;
const placesOf = ({ problems }) => problems.map(({ url, page, line }) => `${url} ${page}:${line}`).sort();

test.each([
  ['/app/site.webmanifest', 'application/manifest+json'],
  ['/app/site.webmanifest', 'application/octet-stream'],
  ['/app/site.webmanifest', 'text/plain'],
  ['/app/pwa.json', 'application/json'],
  ['/app/manifest', 'application/json'],
])('the icons and screenshots of %s, served as %s, are links', async (path, type) => {
  const site = await serve({
    '/': `<link rel=manifest href=${path}>Home`,
    [path]: typed(type, MANIFEST),
    '/icon.png': typed('image/png'),
  });
  const result = await census(site);
  expect(placesOf(result)).toEqual([`/app/gone.png ${path}:2`, `/app/new.png ${path}:4`, `/shots/wide.png ${path}:3`]);
  expect(result.text('pages/index-00000.cdxj')).toContain('"mime":"application/manifest+json"');
});

test("a manifest's links are in the report's index, also for a folder", async () => {
  const { dead, folder } = await checkFolder({
    'index.html': '<link rel=manifest href=manifest.json>',
    'manifest.json': MANIFEST,
    'icon.png': '.',
  });
  const rows = query(localFolder(folder), "SELECT sum(loaded) AS loaded FROM links WHERE page LIKE '%.json'");
  expect(dead).toHaveLength(3);
  for await (const row of rows) expect(row).toEqual({ loaded: 4 });
});

test('other JSON is not read, and a damaged manifest is a gap', async () => {
  const site = await serve({
    '/': `<link rel=manifest href=/a.webmanifest><link rel=preload as=fetch href=/data.json>${anchors('/sample.json')}`,
    '/a.webmanifest': typed('application/manifest+json', '{ "icons": [{ "src": "gone.png" },] }'),
    '/data.json': typed('application/json', '{ "items": [{ "src": "gone.png" }] }'),
    '/sample.json': typed('application/json', MANIFEST),
  });
  const { dead, report } = await census(site);
  expect([dead, report.gaps.map(({ reason, count }) => [reason, count])]).toEqual([[], [['document-damaged', 1]]]);
});

test("a sitemap's other languages are links, each once, also on another site", async () => {
  const [site, other] = [await serve({ '/': 'Home', '/de/': 'Start', '/it/': anchors('/it/gone') }), await serve()];
  const languages = { en: '/', de: '/de/', it: '/it/', fr: '/fr/', es: `${other.origin}/es/` };
  const alternates = Object.entries(languages).map(
    ([language, path]) => `<xhtml:link rel="alternate" hreflang="${language}" href="${new URL(path, site.origin)}"/>`,
  );
  const entries = ['/', '/de/'].map((path) => `<url><loc>${site.origin + path}</loc>\n${alternates.join('\n')}</url>`);
  site.pages['/sitemap.xml'] = typed('application/xml', `<urlset>${entries.join('\n')}</urlset>`);
  const result = await census(site);
  expect(placesOf(result)).toEqual(['/fr/ /sitemap.xml:5', '/it/gone /it/:1', `${other.origin}/es/ /sitemap.xml:6`]);
  expect([result.problems.map(({ text }) => text), result.report.notes]).toEqual([
    expect.arrayContaining(['hreflang fr']),
    [],
  ]);
});
