import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { crawlSite, readFolder, runCommand, scratchFolder, startCommand } from '../support/command.ts';
import { anchors, answer, movedTo, serve, typed } from '../support/site.ts';

const BEARER = ['--header', 'Authorization: Bearer s3cr3t-token'];

/** All that a folder holds, unpacked. */
function everythingIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const contents = files.map((entry) => readFileSync(join(entry.parentPath, entry.name)));
  return contents.map((bytes) => (bytes[0] === 0x1f ? gunzipSync(bytes) : bytes).toString('latin1')).join('\n');
}

const guarded = (expected, page) => (request) => (request.headers.authorization === expected ? page : answer(401));

test("a header reaches the start URL's origin alone, is written nowhere, and keeps the crawl off log-outs", async () => {
  const other = await serve({ '*': 'x' }, { host: '127.0.0.2' });
  const otherPort = await serve({ '*': 'x' });
  const actions = ['/logout', '/user/sign-out', '/post?action=delete', '/deleteUser/3'];
  const home = `${anchors('/in', '/away', '/blog-outline', `${other.origin}/a`, `${otherPort.origin}/b`, ...actions)}<a href="/s/9">Log out</a>`;
  const site = await serve({
    '/': guarded('Bearer s3cr3t-token', home),
    '/in': guarded(
      'Bearer s3cr3t-token',
      typed('text/html', 'x', { 'set-cookie': 'id=s3cr3t-cookie', 'x-seen': 's3cr3t-token' }),
    ),
    '/away': movedTo(`${other.origin}/c`, 302, { 'set-cookie': 'hop=s3cr3t-hop' }),
    '/blog-outline': 'x',
  });
  const result = await crawlSite(site, BEARER);
  expect(result.having('skipped')).toEqual([...actions, '/s/9'].sort());
  expect([result.row('/in').outcome, result.dead]).toEqual(['ok', []]);
  expect([...other.log, ...otherPort.log].map(({ headers }) => headers.authorization ?? headers.cookie)).toEqual(
    Array(3).fill(undefined),
  );
  expect(everythingIn(result.folder) + result.stdout + result.stderr).not.toContain('s3cr3t');
});

test('a password in a start URL is sent, and is in no report or message', async () => {
  const site = await serve({ '*': guarded(`Basic ${btoa('me:s3cr3t@')}`, anchors('/a')) });
  const result = await crawlSite({ origin: site.origin.replace('//', '//me:s3cr3t%40@') });
  expect(result.report.kinds.html).toBe(2);
  expect(everythingIn(result.folder) + result.stdout).not.toMatch(/s3cr3t|bWU6czNj/);

  for (const args of [
    [site.origin.replace('//', '//me:s3cr3t@')],
    ['ftp://me:s3cr3t@127.0.0.1/'],
    [site.origin, '--header', 's3cr3t'],
    [site.origin, '--heder=s3cr3t'],
  ]) {
    expect(await runCommand(['crawl', ...args])).toMatchObject({
      code: 2,
      stderr: expect.not.stringContaining('s3cr3t'),
    });
  }
});

test('a link with its own password is not called dead for want of it', async () => {
  const site = await serve({ '/members': answer(401) });
  site.pages['/'] = anchors(`${site.origin.replace('//', '//guest:s3cr3t@')}/members`);
  const result = await crawlSite(site, ['--no-store']);
  expect(result.row('/members').reason).toBe('access-denied');
  expect(everythingIn(result.folder)).not.toContain('s3cr3t');
});

test('an unfinished run holds no secret, so resume needs the header again', async () => {
  const site = await serve({ '/': guarded('Bearer s3cr3t-token', anchors('/slow')) });
  const cwd = scratchFolder();
  const first = startCommand(['crawl', site.origin, '--out', 'out', ...BEARER], { cwd });
  site.pages['/slow'] = () => void first.child.kill('SIGKILL');
  await first.ended;
  expect(everythingIn(cwd)).not.toContain('s3cr3t');

  site.pages['/slow'] = guarded('Bearer s3cr3t-token', 'x');
  expect(await runCommand(['resume', 'out'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('authorization'),
  });
  expect((await runCommand(['resume', 'out', ...BEARER], { cwd })).code).toBe(0);
  expect(readFolder(join(cwd, 'out')).report.kinds.html).toBe(2);
});

test('a secret parameter is sent where the site asks for it, and written nowhere', async () => {
  const query = '?access_token=s3cr3t%2Bx';
  const other = await serve({}, { host: '127.0.0.2' });
  const links = anchors(
    `/a${query}`,
    '/hop',
    '/wide',
    `/gone${query}`,
    `${other.origin}/share?u=${encodeURIComponent(query)}`,
  );
  const site = await serve({
    '/robots.txt': typed('text/plain', `Disallow: /x${query}`),
    [`/${query}`]: typed('text/html', gzipSync(`<title>s3cr3t+x</title>${links}`), {
      'content-encoding': 'gzip',
      link: `</${query}>; rel=canonical`,
    }),
    '/hop': movedTo(`/b${query}`),
    '/wide': typed('text/html', Buffer.from(`\ufeff${anchors(`/c${query}`)}`, 'utf16le')),
    ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`/${name}${query}`, 'net'])),
  });
  const result = await census(site, { exclude: [`/never${query}`] }, { path: `/${query}` });
  expect([result.report.kinds.html, result.dead]).toEqual([5, ['/gone?access_token=__redacted1__']]);
  expect(result.report.reasons.unsure).toEqual({ 'access-denied': 1 });
  expect(everythingIn(result.folder).replaceAll('\0', '') + JSON.stringify(other.log)).not.toContain('s3cr3t');
  expect((await runCommand(['page', result.folder, '/?access_token=__redacted1__'])).stdout).toContain(
    '<title>__redacted1__',
  );
});

test("one start URL's secret does not go to another's host", async () => {
  const first = await serve({ '*': 'x' });
  const second = await serve({ '*': anchors('/a?x=__redacted1__') });
  await census(first, { urls: [`${first.origin}/?api_key=s3cr3t`, second.origin] });
  expect(second.log.map(({ path }) => path)).toContain('/a?x=__redacted1__');
});

test('a baseline that holds the secret does not pass it on', async () => {
  const site = await serve({ '*': anchors('/a?token=s3cr3t') });
  const start = { path: '/?token=s3cr3t' };
  const { folder } = await census(site, {}, start);
  for (const path of ['report.json', 'urls.jsonl'].map((name) => join(folder, name)))
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll('__redacted1__', 's3cr3t'));
  const next = await census(site, {}, { ...start, baseline: folder });
  expect(next.report.changes).toMatchObject({ added: 0, removed: 0 });
  expect(everythingIn(next.folder)).not.toContain('s3cr3t');
});

test("resume needs a secret parameter again, and gets the start page's cookie anew", async () => {
  const home = typed('text/html', anchors('/slow'), { 'set-cookie': 's=s3cr3t-cookie' });
  const site = await serve({ '/?api_key=s3cr3t': home });
  const [cwd, url] = [scratchFolder(), `${site.origin}/?api_key=s3cr3t`];
  const first = startCommand(['crawl', url, '--out', 'out'], { cwd });
  site.pages['/slow'] = () => void first.child.kill('SIGKILL');
  await first.ended;
  expect(everythingIn(cwd)).not.toContain('s3cr3t');

  site.pages['/slow'] = ({ headers }) => (headers.cookie === 's=s3cr3t-cookie' ? 'x' : answer(403));
  const resumed = (...args) => runCommand(['resume', 'out', ...args], { cwd });
  expect(await resumed()).toMatchObject({ code: 2, stderr: expect.stringContaining('api_key') });
  site.pages['/?api_key=s3cr3t'] = answer(404);
  expect(await resumed(url)).toMatchObject({ code: 2, stderr: expect.stringContaining('needs the cookies') });
  site.pages['/?api_key=s3cr3t'] = home;
  expect((await resumed(url)).code).toBe(0);
  expect(readFolder(join(cwd, 'out')).report.kinds.html).toBe(2);
});

test.for(['Accept', 'X-Format'])('a %s header takes nothing that matters out of the archive', async (name) => {
  const site = await serve({ '/': typed('text/html; charset=gbk', 'x', { 'content-language': 'zh-Hans' }) });
  const { folder } = await census(site, { headers: { [name]: 'text/html; charset=gbk zh-Hans' } });
  expect(everythingIn(folder)).toMatch(/content-type: text\/html; charset=gbk\r\ncontent-language: zh-Hans/);
});

test('a cookie or a header that the site repeats in links is sent there, and written nowhere', async () => {
  const other = await serve({}, { host: '127.0.0.2' });
  const [home, key] = ['/home;jsessionid=s3cr3tCookie', 'key=s3cr3tHeader%2Bx'];
  const site = await serve({
    '/': movedTo(home, 302, { 'set-cookie': 'JSESSIONID=s3cr3tCookie' }),
    [home]: anchors(`/a?${key}`, `/gone?${key}`, `${other.origin}/?${key}`, '/go?csrf_token=s3cr3tCookie', '/english'),
    [`/a?${key}`]: 'text',
    '/english': 'text',
  });
  const result = await census(site, { headers: { 'x-pass': 's3cr3tHeader+x', cookie: 'language=english' } });
  expect([result.report.kinds.html, result.dead]).toEqual([3, [expect.stringMatching(/^.gone.key=__redacted_\w+__$/)]]);
  expect(result.report.reasons).toMatchObject({ unsure: { 'access-denied': 1 }, skipped: { 'unsafe-action': 1 } });
  expect(everythingIn(result.folder) + JSON.stringify(other.log)).not.toContain('s3cr3t');
});
