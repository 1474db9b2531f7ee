import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { crawlSite, readFolder, runCommand, scratchFolder } from '../support/command.ts';
import { anchors, answer, movedTo, serve, typed } from '../support/site.ts';

function folderWith(files) {
  const root = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}

describe('exit codes', () => {
  test('1 is for dead links by default, and follows --fail-on', async () => {
    const site = await serve({
      '/': anchors('/#none', 'http://[x', '/busy', '/deep'),
      '/busy': answer(429, { 'retry-after': '999' }),
      '/deep': anchors('/gone'),
    });
    expect((await crawlSite(site, ['--max-depth', '1'])).code).toBe(0);
    const first = await crawlSite(site);
    expect([first.code, first.stdout]).toEqual([
      1,
      expect.stringContaining(`  ${site.origin}/deep\n    line 1: dead link ${site.origin}/gone (404 Not found)`),
    ]);
    expect((await crawlSite(site, ['--fail-on', 'none'])).code).toBe(0);

    const onNew = ['--fail-on', 'new', '--baseline', first.folder];
    expect((await crawlSite(site, onNew)).code).toBe(0);
    site.pages['/deep'] += anchors('/gone-too');
    expect((await crawlSite(site, onNew)).code).toBe(1);
  });

  test('2 comes with one plain message, and a mistake leaves nothing behind', async () => {
    const signOn = await serve({ '*': '<form><input type=password></form>' }, { host: '127.0.0.2' });
    const site = await serve({
      '/': 'x',
      '/silent': () => undefined,
      '/intranet': movedTo(`${signOn.origin}/?state=1`),
      '/robots.txt': typed('text/plain', 'User-agent: *\nDisallow: /no'),
    });
    const closed = await serve();
    closed.close();
    const cases = [
      [[], /Give a URL/],
      [[`${site.origin}/intranet`], /log-in page on another host/],
      [[site.origin, '--exclude', '/*'], /excluded/],
      [[`${site.origin}/silent`, '--max-time', '0.5'], /within the time limit/],
      [['nowhere.invalid'], /does not exist/],
      [['ftp://127.0.0.1/'], /http or https/],
      [['./nowhere'], /no folder/],
      [[site.origin, '--concurrency', 'many'], /--concurrency/],
      [[site.origin, '--max-urls', '0'], /--max-urls/],
      [[site.origin, '--word', ' '], /--word/],
      [[site.origin, '--wrod', 'net'], /--wrod/],
      [[site.origin, '--order', 'depth', '--max-depth', '2'], /breadth/],
      [[site.origin, '--fail-on', 'new'], /--baseline/],
      [[site.origin, '--baseline', 'nowhere'], /no folder nowhere/],
      [[site.origin, '--out', join(process.execPath, 'out')], /Cannot write/],
    ];
    const cwd = scratchFolder();
    const expectRefusal = async ([args, message]) => {
      const ended = await runCommand(['crawl', ...args], { cwd });
      expect(ended, args.join(' ')).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
      expect(ended.stderr).not.toMatch(/\n\s+at |Unexpected/);
    };
    for (const mistake of cases) await expectRefusal(mistake);
    expect(readdirSync(cwd)).toEqual([]);

    const troubles = [
      [[closed.origin], /refused the connection/],
      [[`${site.origin}/missing`], /status 404/],
      [[`${site.origin}/no`], /robots\.txt forbids it.*--ignore-robots/],
    ];
    for (const trouble of troubles) await expectRefusal(trouble);
    expect(readdirSync(cwd)).toEqual(['sitecensus-reports']);
  });
});

describe('the report folder', () => {
  test.each(['report.json', 'notes.txt', 'pages/index.html', 'unfinished/novel.txt'])(
    'is refused if it holds a foreign %s',
    async (name) => {
      const cwd = folderWith({ [`mine/${name}`]: '{"mine":true}' });
      const ended = await runCommand(['crawl', (await serve({ '/': 'x' })).origin, '--out', 'mine'], { cwd });
      expect([ended.code, readFileSync(join(cwd, 'mine', name), 'utf8')]).toEqual([2, '{"mine":true}']);
    },
  );

  test('by default each run gets a new one, and is compared with the last complete run', async () => {
    const [site, cwd] = [await serve({ '/': anchors('/a'), '/a': 'x' }), scratchFolder()];
    await runCommand(['crawl', site.origin], { cwd });
    site.pages['/a'] = answer(404);
    await runCommand(['crawl', site.origin, '--max-urls', '1'], { cwd });
    expect((await runCommand(['crawl', site.origin], { cwd })).stdout).toContain('1 newly dead, 0 fixed, 0 added');
    expect(readdirSync(join(cwd, 'sitecensus-reports', site.origin.slice(7).replace(':', '_')))).toHaveLength(3);
  });
});

test('the summary names --include when a start URL has a path', async () => {
  const { stdout } = await crawlSite(await serve({ '/docs/intro.html': 'x' }), [], { path: '/docs/intro.html' });
  expect(stdout).toContain("--include '/docs/*'");
});

test('flags win over the settings file', async () => {
  const site = await serve({ '/': `net web ${anchors('/a')}`, '/a': 'x' });
  const cwd = folderWith({ 'a.yaml': `urls: [${site.origin}/]\nwords: [net]\nstore: false\nmaxUrls: 1` });
  await runCommand(['crawl', '--config', 'a.yaml', '--word', 'web', '--out', 'out'], { cwd });
  const { report, warc } = readFolder(join(cwd, 'out'));
  expect([report.words, report.stoppedBy, warc()]).toEqual([{ web: 1 }, 'max-urls', '']);
});

test('pages are stored as received, and `words` and `page` read them without the site', async () => {
  const gbk = Buffer.from('<meta charset="gbk"><p>\xcd\xf8\xc2\xe7 net</p>', 'latin1');
  const site = await serve({
    '/': anchors('/zh', '/packed'),
    '/zh': typed('text/html', gbk),
    '/packed': typed('text/html', gzipSync('<p>Net é'), { 'content-encoding': 'gzip' }),
  });
  const { folder, warc } = await crawlSite(site);
  site.close();
  expect(warc()).toMatch(/^WARC\/1\.1\r\n/);
  expect(warc()).toContain(`content-length: ${gbk.length}\r\n\r\n${gbk.toString('latin1')}\r\n\r\n`);
  expect((await runCommand(['words', folder, 'net', '网络'])).stdout).toBe('2\tnet\n1\t网络\n');
  expect((await runCommand(['page', folder, `${site.origin}/packed#x`])).stdout).toBe('<p>Net é');
  expect(await runCommand(['page', folder, '/none'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not among'),
  });
});

test('a built folder has stable URLs, and nothing outside it is read', async () => {
  const outside = await serve({ '*': 'x' });
  const links = [
    'buy?x=1',
    'x%23.txt',
    '/buy/#none',
    'about',
    'ABOUT.html',
    '..%2Fsecret.html',
    'link.html',
    'up/secret.html',
    outside.origin,
  ];
  const cwd = folderWith({
    'public/index.html': anchors(...links),
    'public/buy/index.html': 'net',
    'public/about.html': 'net',
    'public/x#.txt': 'x',
    'secret.html': 'net',
  });
  symlinkSync(join(cwd, 'secret.html'), join(cwd, 'public/link.html'));
  symlinkSync(cwd, join(cwd, 'public/up'));
  expect((await runCommand(['crawl', 'public', '--out', 'out', '--word', 'net'], { cwd })).code).toBe(1);
  const { dead, report, having } = readFolder(join(cwd, 'out'), 'http://site.localhost');
  expect(having('ok')).toEqual(['/', '/about', '/buy/', '/buy/?x=1', '/x%23.txt']);
  expect(dead).toEqual(['/..%2Fsecret.html', '/ABOUT.html', '/link.html', '/up/secret.html']);
  expect([report.counts.brokenFragments, report.reasons.skipped, outside.log]).toEqual([
    1,
    { 'private-address': 1 },
    [],
  ]);
});
