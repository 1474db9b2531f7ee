import { randomBytes } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { countStoredWords, crawl, findArchivedFile, findStoredPage, localFolder } from '../../../shared/index.ts';
import { systemClock } from '../../../shared/model/clock.ts';
import { archivedBody, recordsIn } from '../../support/archive.ts';
import { census } from '../../support/census.ts';
import { runCommand, scratchFolder } from '../../support/command.ts';
import { anchors, answer, movedTo, serve, typed } from '../../support/site.ts';
import { archive, css, gets, images, png, times } from './files.ts';

async function twoHosts() {
  const other = await serve({
    '/a.css': css('@import "b.css";'),
    '/b.css': css('@import "a.css"; @font-face { src: url(/font) }'),
    '/font': movedTo('/f.woff2', 302),
    '/f.woff2': typed('font/woff2', 'their-font'),
    '/frame': `their net ${images('/in-frame.png')} ${anchors('/behind')}`,
    '/in-frame.png': png('in-frame'),
    '/article': 'their-article',
  });
  const site = await serve({
    '/': `net <link rel="stylesheet" href="${other.origin}/a.css"><iframe src="${other.origin}/frame"></iframe>
      <img alt="" src="/1.png" srcset="/2.png 2x, /3.png 3x"><img alt="" src="/gone.png">
      ${anchors('/data.zip', '/old', '/gone', `${other.origin}/article`)}`,
    '/1.png': png('one'),
    '/2.png': png('two'),
    '/3.png': png(gzipSync('three'), { 'content-encoding': 'gzip' }),
    '/data.zip': typed('application/zip', 'own-download'),
    '/old': movedTo('/'),
  });
  return { site, other };
}

test('the archive has all that a visitor needs, and the census is the same with it', async () => {
  const { site, other } = await twoHosts();
  const plain = await census(site, { words: ['net'] });
  expect([gets(site, '/1.png'), other.requestsFor('/b.css'), plain.report.archive]).toEqual([[], [], undefined]);
  expect(recordsIn(plain.warc()).map(({ Type }) => Type)).toEqual(['response']);

  const kept = await census(site, { words: ['net'], archive });
  const timeless = ({ urls }) => urls.map((row) => ({ ...row, milliseconds: 0, archived: '' }));
  expect(timeless(kept)).toEqual(timeless(plain));
  for (const key of ['counts', 'kinds', 'bytes', 'words', 'gaps', 'complete'])
    expect(kept.report[key]).toEqual(plain.report[key]);
  const urls = ['/1.png', '/2.png', '/3.png', '/data.zip'].map((path) => site.origin + path);
  urls.push(`${other.origin}/f.woff2`, `${other.origin}/in-frame.png`);
  const bodies = await Promise.all(urls.map((url) => archivedBody(kept, url)));
  expect(bodies.map(String)).toEqual(['one', 'two', 'three', 'own-download', 'their-font', 'in-frame']);
  expect(await findArchivedFile(localFolder(kept.folder), `${site.origin}/old`)).toMatchObject({
    status: 301,
    location: '/',
  });
  expect([kept.warc().includes('their-article'), other.requestsFor('/behind')]).toEqual([false, []]);
  expect(kept.report.archive).toMatchObject({ files: 12, pages: 1, incompletePages: 0, missing: {} });
  expect((await countStoredWords(localFolder(kept.folder), ['net'])).words[0].count).toBe(1);

  const [info, ...records] = recordsIn(kept.warc()).filter(({ Type }, at) => at === 0 || Type !== 'warcinfo');
  expect([info.Type, info.block]).toEqual(['warcinfo', expect.stringContaining('software: sitecensus/')]);
  expect(records).toHaveLength(24);
  for (let at = 0; at < records.length; at += 2)
    expect(records[at + 1]).toMatchObject({ Type: 'request', 'Concurrent-To': records[at]['Record-ID'] });

  const printed = (path) => runCommand(['page', kept.folder, path]).then(({ stdout }) => stdout);
  expect(await Promise.all([printed('/data.zip'), printed('/old')])).toEqual(['own-download', '301 /\n']);
});

test('a module brings what it imports, and one of the site also what it may import later', async () => {
  const js = (body) => typed('text/javascript', body);
  const other = await serve({ '/lib.js': js('export * from "/deep.js"; import("./rare.js")'), '/deep.js': js('deep') });
  const site = await serve({
    '/': 'A page that was served whole, and has quite enough to say for itself. <script type="module" src="/js/a.js"></script>',
    '/js/a.js': js(`import { b } from './b.js'; import 'bare'; import '${other.origin}/lib.js'; // import './no.js'`),
    '/js/b.js': js('export const b = () => import("../later.js")'),
    '/later.js': js('later'),
  });
  const kept = await census(site, { archive, render: 'never' });
  const asked = [site, other].map(({ log }) => [
    ...new Set(log.map(({ path }) => path).filter((path) => /js|bare/.test(path))),
  ]);
  expect(asked).toEqual([
    ['/js/a.js', '/js/b.js', '/later.js'],
    ['/lib.js', '/deep.js'],
  ]);
  expect(String(await archivedBody(kept, `${other.origin}/deep.js`))).toBe('deep');
});

test("a page's own scripts and its import map bring their modules, and the census knows nothing of them", async () => {
  const modules = ['/js/mapped.js', '/scoped.js', '/js/inline.js', '/js/later.js', '/framed.js'];
  const files = Object.fromEntries(modules.map((path) => [path, typed('text/javascript', path)]));
  const other = await serve({ ...files, '/frame': '<script type=module>import "./framed.js"</script>' });
  const map = { imports: { lib: './mapped.js', 'all/': '/no/' }, scopes: { '/js/': { lib: '/scoped.js' } } };
  const site = await serve({
    ...files,
    '/': `<base href="/js/"><script type="importmap">${JSON.stringify(map)}</script><iframe src="${other.origin}/frame"></iframe>
      <SCRIPT type=Module>import 'lib'; import a from './inline.js'</SCRIPT><script>import('./later.js')</script>
      <script type="text/plain">import('./no.js')</script><pre>import('./no.js')</pre>`,
  });
  const kept = await census(site, { archive, render: 'never' });
  const bodies = modules.map((path) => archivedBody(kept, (path === '/framed.js' ? other : site).origin + path));
  expect((await Promise.all(bodies)).map(String)).toEqual(modules);
  expect(site.log.filter(({ path }) => /\/no[./]/.test(path))).toEqual([]);
  expect(kept.urls.filter(({ url }) => url.endsWith('.js'))).toEqual([]);
});

test('`external` and `include` do not stop what a page loads', async () => {
  const { site, other } = await twoHosts();
  const kept = await census(site, { archive, external: false, include: ['/'] });
  expect(String(await archivedBody(kept, `${other.origin}/f.woff2`))).toBe('their-font');
  expect(String(await archivedBody(kept, `${site.origin}/2.png`))).toBe('two');
  expect([site.requestsFor('/data.zip'), other.requestsFor('/article')]).toEqual([[], []]);
  expect(kept.report.gaps).toEqual([]);
});

test('a file that wants its page as referer gets it, and another host only the origin', async () => {
  const other = await serve({ '/a.png': ({ headers }) => (headers.referer ? png('theirs') : answer(403)) });
  const site = await serve({
    '/': anchors('/p?q'),
    '/p?q': images('/a.png', `${other.origin}/a.png`),
    '/a.png': png('ours'),
  });
  const kept = await census(site, { archive });
  expect(String(await archivedBody(kept, `${other.origin}/a.png`))).toBe('theirs');
  const referers = [site, other].map((host) => gets(host, '/a.png').at(-1).headers.referer);
  expect(referers).toEqual([`${site.origin}/p?q`, `${site.origin}/`]);
});

test('the same bytes are stored once, be they a page, a small file or a large one', async () => {
  const large = Buffer.concat([Buffer.from('large-bytes'), randomBytes(13_000_000)]);
  const site = await serve({
    '/': anchors('/a', '/b', '/1.png', '/2.png', '/1.mp4', '/2.mp4'),
    '/a': 'net page-bytes',
    '/b': 'net page-bytes',
    '/1.png': png('small-bytes'),
    '/2.png': typed('image/gif', 'small-bytes'),
    '*': ({ url }) => (url.endsWith('.mp4') ? typed('video/mp4', large) : answer(404)),
  });
  const kept = await census(site, { archive }, { clock: systemClock });
  const [warc, folder] = [kept.warc(), localFolder(kept.folder)];
  expect(['page-bytes', 'small-bytes', 'large-bytes'].map((part) => times(warc, part))).toEqual([1, 1, 1]);
  expect(recordsIn(warc).filter(({ Type }) => Type === 'revisit')).toHaveLength(3);
  for (const path of ['/1.mp4', '/2.mp4'])
    expect(large.equals(await archivedBody(kept, site.origin + path))).toBe(true);
  for (const path of ['/a', '/b'])
    expect(String((await findStoredPage(folder, site.origin + path)).body)).toBe('net page-bytes');
  expect((await findArchivedFile(folder, `${site.origin}/2.png`)).type).toBe('image/gif');
  expect((await countStoredWords(folder, ['net'])).words[0].count).toBe(2);

  // Each of its files is known as the report's own, so a new report takes their place.
  await crawl({ urls: [site.origin] }, { out: kept.folder });
  expect(readdirSync(join(kept.folder, 'pages')).sort()).toEqual(['00000.warc.gz', 'index-00000.cdxj']);
});

test("a folder's files are archived too", async () => {
  const [folder, video] = [scratchFolder(), randomBytes(14_000_000)];
  writeFileSync(join(folder, 'index.html'), 'A film <video src="a.mp4"></video>');
  writeFileSync(join(folder, 'a.mp4'), video);
  const kept = await crawl(
    { urls: [folder], baseUrl: 'https://a.example/', archive },
    { out: join(scratchFolder(), 'out') },
  );
  expect(video.equals(await archivedBody(kept, 'https://a.example/a.mp4'))).toBe(true);
});

test('it is refused where no page is stored', async () => {
  const { origin } = await serve();
  const out = join(scratchFolder(), 'out');
  await expect(crawl({ urls: [origin], archive, store: false }, { out })).rejects.toThrow('archive: needs the pages');
});
