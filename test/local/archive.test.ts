import { hash, randomBytes } from 'node:crypto';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import {
  compare,
  countStoredWords,
  crawl,
  findArchivedFile,
  findStoredPage,
  localFolder,
  resume,
} from '../../shared/index.ts';
import { systemClock } from '../../shared/model/clock.ts';
import { archivedBody, lacksOf, recordsIn } from '../support/archive.ts';
import { census } from '../support/census.ts';
import { readFolder, runCommand, scratchFolder } from '../support/command.ts';
import { anchors, answer, endless, movedTo, serve, typed } from '../support/site.ts';

const archive = true;
const png = (body: string | Buffer, headers = {}) => typed('image/png', body, headers);
const css = (body) => typed('text/css', body);
const images = (...urls) => `Pictures ${urls.map((url) => `<img alt="" src="${url}">`).join('')}`;
const gets = (site, path) => site.requestsFor(path).filter(({ method }) => method === 'GET');
const times = (text, part) => text.split(part).length - 1;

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

test('what only the copy lacks does not put a comparison of two sites in doubt', async () => {
  const site = await serve({ '/': images('/large.png'), '/large.png': png(Buffer.alloc(1_100_000)) });
  const [kept, plain] = [await census(site, { archive, maxFileMb: 1 }), await census(site)];
  expect(kept.report.gaps.map(({ reason }) => reason)).toEqual(['not-archived']);
  expect((await compare(kept.folder, plain.folder)).notes).toEqual([]);
});

test('the copy lacks a linked file of the site that the census was not given', async () => {
  const site = await serve({ '/': anchors('/busy.zip', '/gone.zip'), '/busy.zip': answer(429) });
  const kept = await census(site, { archive });
  expect(lacksOf(kept, site)).toEqual([',/busy.zip,rate-limited']);
  expect(kept.report.archive).toMatchObject({ incompletePages: 0, missing: { 'rate-limited': 1 } });
});

test('`external` and `include` do not stop what a page loads', async () => {
  const { site, other } = await twoHosts();
  const kept = await census(site, { archive, external: false, include: ['/'] });
  expect(String(await archivedBody(kept, `${other.origin}/f.woff2`))).toBe('their-font');
  expect(String(await archivedBody(kept, `${site.origin}/2.png`))).toBe('two');
  expect([site.requestsFor('/data.zip'), other.requestsFor('/article')]).toEqual([[], []]);
  expect(kept.report.gaps).toEqual([]);
});

test("each host's robots.txt and `exclude` hold, and the report names the pages that lack something", async () => {
  const robots = typed('text/plain', 'User-agent: *\nDisallow: /closed');
  const other = await serve({
    '/robots.txt': robots,
    '/a.css': css('a { background: url(closed.png) }'),
    '/down.png': answer(503),
  });
  const site = await serve({
    '/robots.txt': robots,
    '/': `<link rel="stylesheet" href="${other.origin}/a.css">${anchors('/a', '/b')}`,
    '/a': images('/closed.png', '/skip.png', `${other.origin}/down.png`),
    '/b': images('/gone.png'),
  });
  const kept = await census(site, { archive, exclude: ['/skip*'], external: false });
  expect([other.requestsFor('/closed.png'), site.requestsFor('/closed.png'), site.requestsFor('/skip.png')]).toEqual([
    [],
    [],
    [],
  ]);
  expect(lacksOf(kept, site)).toEqual([
    `/,${other.origin}/closed.png,robots`,
    '/a,/closed.png,robots',
    '/a,/skip.png,excluded',
    `/a,${other.origin}/down.png,http-error`,
  ]);
  expect(kept.report.archive).toMatchObject({ pages: 3, incompletePages: 2, missing: { robots: 2, 'http-error': 1 } });
  expect(kept.report.gaps).toContainEqual(expect.objectContaining({ reason: 'not-archived', count: 3 }));
  expect(kept.report.notes.join()).toContain('2 of its 3 pages lack something that they load');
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

test('what is past a limit is a gap, and what pages load goes before downloads', async () => {
  const site = await serve({
    '/': `${anchors('/1.zip', '/big.zip', '/endless.zip', '/camera.jpg')} ${images('/1.png')}`,
    '/1.png': png(randomBytes(600_000)),
    '/1.zip': typed('application/zip', randomBytes(600_000)),
    '/big.zip': endless('application/zip', { length: 1e12 }),
    '/endless.zip': endless('application/zip'),
    '/camera.jpg': endless('multipart/x-mixed-replace'),
  });
  const limited = (limits) => census(site, { archive, ...limits }, { clock: systemClock });
  const [byFile, inAll] = [await limited({ maxFileMb: 7 }), await limited({ maxArchiveMb: 1 })];
  expect(lacksOf(byFile, site)).toEqual([
    ',/big.zip,file-limit',
    ',/camera.jpg,live-stream',
    ',/endless.zip,file-limit',
  ]);
  expect(lacksOf(inAll, site)).toEqual(
    expect.arrayContaining([',/1.zip,archive-limit', ',/endless.zip,archive-limit']),
  );
  expect(await archivedBody(inAll, `${site.origin}/1.png`)).toHaveLength(600_000);
  expect([byFile.report.complete, byFile.report.counts.unsure]).toEqual([true, 0]);
  expect(readdirSync(byFile.folder)).not.toContain('unfinished');
});

test('a download may outlast the time-out while it flows, and one that stalls is a gap', async () => {
  const slowly =
    (pieces) =>
    async ({ method }, response) => {
      response.writeHead(200, { 'content-type': 'video/mp4', 'content-length': 6e6 });
      if (method === 'HEAD') return void response.end();
      for (let piece = 0; piece < pieces; piece++) {
        response.write(Buffer.alloc(1e6));
        await systemClock.sleep(150);
      }
      if (pieces === 6) response.end();
    };
  const site = await serve({
    '/': anchors('/slow.mp4', '/stalled.mp4'),
    '/slow.mp4': slowly(6),
    '/stalled.mp4': slowly(1),
  });
  const kept = await census(site, { archive, timeout: 0.6 }, { clock: systemClock });
  expect(lacksOf(kept, site)).toEqual([',/stalled.mp4,timeout']);
  expect(kept.row('/stalled.mp4').outcome).toBe('ok');
});

test('a secret goes to no other host, and into no file', async () => {
  const secret = 'k7Qx93hTz81LmPq0';
  const other = await serve({ '/a.png': png('theirs') });
  const site = await serve({
    '/': `<script src="/a.js"></script>${images(`${other.origin}/a.png`, '/a.png', `/b.png?key=${secret}`)}
      ${anchors('/large.zip', '/go', '/logout')}`,
    '/a.js': typed('text/javascript', gzipSync(`key = "${secret}"`), { 'content-encoding': 'gzip' }),
    '/a.png': png(`\x89PNG ${secret}`),
    [`/b.png?key=${secret}`]: png('keyed', { 'x-echo': secret }),
    '/go': movedTo(`/b.png?key=${secret}`),
    '/large.zip': typed('application/zip', Buffer.concat([Buffer.alloc(6_500_000), Buffer.from(secret)])),
  });
  const kept = await census(site, { archive, headers: { 'X-Token': secret } }, { clock: systemClock });
  const written = [kept.warc(), kept.text('pages/files-00000.cdxj'), kept.text('not-archived.csv')].join();
  expect([written.includes(secret), written.includes('keyed')]).toEqual([false, true]);
  expect(String(await archivedBody(kept, `${site.origin}/a.js`))).toMatch(/^key = "__/);
  expect(lacksOf(kept, site)).toEqual([',/large.zip,holds-secret', '/,/a.png,holds-secret']);
  expect([JSON.stringify(other.log).includes(secret), site.requestsFor('/logout')]).toEqual([false, []]);
});

test('a secret is in no request record, even in a header that those keep', async () => {
  const site = await serve({ '/': images('/1.png'), '/1.png': png('one') });
  const kept = await census(site, { archive, headers: { Referer: 'https://portal.test/?pass=Zq8sEcret991xk' } });
  expect(gets(site, '/')[0].headers.referer).toContain('Zq8sEcret991xk');
  const requests = recordsIn(kept.warc()).filter(({ Type }) => Type === 'request');
  expect(requests.map(({ block }) => block.includes('Zq8sEcret991xk'))).toEqual([false, false]);
});

test("the next crawl's archive is whole without its baseline", async () => {
  const tagged =
    (page) =>
    ({ headers }) => {
      const etag = `"${hash('md5', page.body)}"`;
      return headers['if-none-match'] === etag
        ? answer(304, { etag })
        : { ...page, headers: { ...page.headers, etag } };
    };
  const html = (body) => tagged(typed('text/html', body));
  const site = await serve({
    '/': anchors('/a', '/b'),
    '/a': html(images('/a.png')),
    '/b': html(images('/a.png')),
    '/a.png': tagged(png('picture')),
  });
  const first = await census(site, { archive });
  const next = await census(site, { archive }, { baseline: first.folder });
  rmSync(first.folder, { recursive: true });
  expect([next.report.unchanged, next.report.archive.files]).toEqual([1, 4]);
  expect(String(await archivedBody(next, `${site.origin}/a.png`))).toBe('picture');
  for (const path of ['/a', '/b'])
    expect(String((await findStoredPage(localFolder(next.folder), site.origin + path)).body)).toBe(images('/a.png'));
  expect(recordsIn(next.warc()).filter(({ Type }) => Type === 'request')).toHaveLength(4);
});

test('a crawl that is cancelled among its files is resumed to a whole archive', async () => {
  const cancelling = new AbortController();
  const site = await serve({
    '/': `${images('/1.png')} ${anchors('/2.png')}`,
    '/1.png': png('same-bytes'),
    '/2.png': ({ method }) => (method === 'GET' && !cancelling.signal.aborted ? cancelling.abort() : png('same-bytes')),
  });
  const out = join(scratchFolder(), 'out');
  const { report } = await crawl({ urls: [site.origin], archive }, { out, signal: cancelling.signal });
  expect([report.stoppedBy, report.archive.missing]).toEqual(['cancelled', { cancelled: 1 }]);
  await resume(out);
  const kept = readFolder(out);
  expect([kept.report.gaps, gets(site, '/1.png').length, times(kept.warc(), 'same-bytes')]).toEqual([[], 1, 1]);
  expect(String(await archivedBody(kept, `${site.origin}/2.png`))).toBe('same-bytes');
});

test('a time limit that cuts only the archive leaves the census complete', async () => {
  const site = await serve({
    '/': images('/a.png'),
    '/a.png': ({ method }) => {
      if (method === 'HEAD') return png('');
      // The request's timer and the limit's.
      site.clock.hang();
      site.clock.hang();
    },
  });
  const kept = await census(site, { archive, maxTime: 10 });
  expect([kept.report.complete, lacksOf(kept, site)]).toEqual([true, ['/,/a.png,max-time']]);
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
