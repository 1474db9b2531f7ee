import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addOwnedSite, consoleOfFile, filesIn, nameOf, startConsole } from '../../support/console.ts';
import { anchors, answer, serve } from '../../support/site.ts';

const { app, cwd } = await consoleOfFile();
const { site, at, first, linkOf, urlsIn } = await addOwnedSite(app);

/** Unlike `fetch`, it sends the path and the host as they are given. */
const raw = (path, headers = {}) =>
  new Promise((resolve, reject) => {
    const options = { path, headers: { authorization: `Bearer ${app.token}`, ...headers } };
    const read = async (reply) =>
      resolve({ status: reply.statusCode, text: String(Buffer.concat(await reply.toArray())) });
    request(app.address.origin, options, read).on('error', reject).end();
  });

test('a request needs the token, and must come by its own host and from its own pages', async () => {
  expect((await app.caller('wrong')('GET', '/sites')).status).toBe(401);
  expect(
    (await app.caller(`${Buffer.from(nameOf(site)).toString('base64url')}~guess`)('GET', `${at}/problems`)).status,
  ).toBe(401);
  const { port } = app.address;
  const statuses = [
    { host: `other.example:${port}` },
    { origin: 'http://other.example' },
    { origin: 'null' },
    { host: `localhost:${port}` },
  ];
  expect(await Promise.all(statuses.map(async (headers) => (await raw('/api/sites', headers)).status))).toEqual([
    403, 403, 403, 200,
  ]);
});

test("it answers the stack's routes, whose links download without the token and never as a page", async () => {
  expect((await app.get('/crawls')).crawls.map(({ id }) => id)).toContain(first.id);
  expect(await app.get(`/crawls/${first.id}/urls?url=${site.origin}/web-loss`)).toMatchObject({
    visited: true,
    status: 404,
  });
  expect(await app.call('POST', '/crawls', { urls: [cwd] })).toMatchObject({ status: 400, body: { key: 'urls' } });
  for (const name of ['report.html', 'pages/00000.warc.gz']) {
    const { status, headers } = await fetch(first.files[name]);
    expect([status, headers.get('content-type'), headers.get('x-content-type-options')]).toEqual([
      200,
      'application/octet-stream',
      'nosniff',
    ]);
    expect(headers.get('content-disposition')).toMatch(/^attachment/);
  }
});

test("no path leaves the reports' folder", async () => {
  const outside = join(cwd, 'outside');
  cpSync(first.location, outside, { recursive: true });
  writeFileSync(join(outside, 'notes.txt'), 'private notes');
  symlinkSync(outside, join(cwd, 'sitecensus-reports', nameOf(site), 'linked'));
  rmSync(join(first.location, 'summary.md'));
  symlinkSync(join(outside, 'notes.txt'), join(first.location, 'summary.md'));
  const [up, ticket] = [
    '../../../outside/notes.txt',
    new URL(first.files['report.json']).pathname.replace('report.json', ''),
  ];
  const paths = [up, encodeURIComponent(up), join(outside, 'notes.txt')].flatMap((path) => [
    `/${path}`,
    `/files/${path}`,
    ticket + path,
    `/api/crawls/${path}`,
    `/api/sites/${path}`,
    `/api${at}/download?file=${path}`,
    `/api${at}/download?file=report.json&run=${path}`,
    `/api/crawls/${first.id}/pages?after=${path}`,
  ]);
  for (const path of paths) expect((await raw(path)).text, path).not.toMatch(/private notes|"links":\["\/files/);
  const { body } = await app.call('GET', `${at}/download?file=summary.md`);
  expect((await fetch(app.address.origin + (body.links?.[0] ?? '/files/none/none'))).status).toBe(404);
  expect((await app.call('PATCH', '/sites/..%2F..%2Fescaped', { accept: [{ url: 'x' }] })).status).toBe(400);
  expect((await app.get(at)).runs).toHaveLength(1);
});

test("an owner's link reads nothing of another's", async () => {
  const law = await linkOf('law');
  expect(urlsIn((await law('GET', `${at}/problems`)).body)).toEqual(['/law/lost-syllabus', '/shared-loss']);
  const views = ['', '?by=page', '?owner=medicine', '?type=all&state=all', '?q=lost', `?page=${site.origin}/med/`];
  for (const path of ['/session', ...views.flatMap((view) => [`${at}/problems${view}`, `${at}/places${view}`])])
    expect((await law('GET', path)).text, path).not.toMatch(
      /scalpel|web-loss|medicine|webmasters|\/med\/|sitecensus-reports/,
    );
  const parts = [
    'overview',
    'documents',
    'search?q=go',
    'links',
    'changes',
    'edits',
    'files',
    'download?file=report.html',
  ];
  for (const path of [
    '/sites',
    at,
    '/sites/other.example/problems',
    '/crawls',
    `/crawls/${first.id}`,
    '/schedules',
    ...parts.map((part) => `${at}/${part}`),
  ])
    expect((await law('GET', path)).status, path).toBe(403);
});

test("it changes nothing of another's, starts no crawl, and can be withdrawn", async () => {
  const [law, medicine] = [await linkOf('law'), await linkOf('medicine')];
  const [shared, theirs] = [`${site.origin}/shared-loss`, `${site.origin}/med/lost-scalpel`];
  await medicine('POST', `${at}/acceptances`, { url: theirs, reason: 'On order' });
  const requests = site.log.length;
  for (const [method, path, body] of [
    ['POST', `${at}/acceptances`, { url: `${site.origin}/web-loss`, reason: 'x' }],
    ['POST', `${at}/acceptances`, { url: '*', reason: 'x' }],
    ['POST', `${at}/acceptances`, { url: shared, page: `${site.origin}/med/`, reason: 'x' }],
    ['DELETE', `${at}/acceptances`, { url: theirs, owner: 'medicine' }],
    ['POST', `${at}/rechecks`, { page: `${site.origin}/med/` }],
    ['POST', `${at}/runs`],
    ['POST', '/crawls', { urls: [site.origin] }],
    ['PATCH', at, { owners: { law: ['/med/lost*'] } }],
    ['POST', `${at}/owner-links`, { owner: 'medicine' }],
    ['DELETE', at],
  ])
    expect([403, 404], `${method} ${path}`).toContain((await law(method, path, body)).status);
  expect(site.log).toHaveLength(requests);

  expect((await law('POST', `${at}/acceptances`, { url: shared, owner: 'medicine', reason: 'Not ours' })).status).toBe(
    201,
  );
  expect(urlsIn((await law('GET', `${at}/problems`)).body)).toEqual(['/law/lost-syllabus']);
  expect(urlsIn((await medicine('GET', `${at}/problems`)).body)).toEqual(['/shared-loss']);
  await app.call('PATCH', at, { ownerLinks: { law: null } });
  expect([(await law('GET', `${at}/problems`)).status, (await medicine('GET', `${at}/problems`)).status]).toEqual([
    401, 200,
  ]);
});

test('secrets go in, are used, and neither come out nor lie in plain text', async () => {
  const page = (html) => (asked) => (asked.headers['x-key'] === 'header-s3cret' ? html : answer(401));
  const closed = await serve({ '/?token=query-s3cret': page(anchors('/gone')), '/hook/url-s3cret': 'ok' });
  const there = `/sites/${nameOf(closed)}`;
  const settings = {
    urls: [`${closed.origin}/?token=query-s3cret`],
    headers: { 'X-Key': 'header-s3cret' },
    notify: `${closed.origin}/hook/url-s3cret`,
  };
  const replies = [
    await app.call('PATCH', there, { settings, cron: '@yearly' }),
    await app.call('PATCH', there, { settings: { words: ['go'] } }),
  ];
  await app.run(nameOf(closed));
  closed.pages['/?token=query-s3cret'] = page(anchors('/gone', '/newly-gone'));
  const run = await app.run(nameOf(closed));
  expect([run.state, run.counts.dead, closed.requestsFor('/hook/url-s3cret').length]).toEqual(['done', 2, 1]);
  expect((await app.call('POST', `${there}/rechecks`, { url: `${closed.origin}/gone` })).body).toMatchObject({
    remaining: 1,
  });

  for (const path of ['/sites', there, '/schedules', `/crawls/${run.id}`, `${there}/overview`])
    replies.push(await app.call('GET', path));
  expect(replies.map(({ text }) => text).join()).not.toContain('s3cret');
  expect(filesIn(join(cwd, 'sitecensus-reports')).filter((file) => readFileSync(file).includes('s3cret'))).toEqual([]);
  const moved = await app.call('PATCH', there, { settings: { urls: [closed.origin, site.origin] } });
  expect(moved).toMatchObject({ status: 400, body: { key: 'urls' } });
});

test('a second console on the folder is refused', () =>
  expect(startConsole(cwd)).rejects.toThrow('in use by another console'));
