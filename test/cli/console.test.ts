import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { readFolder, runCommand, scratchFolder } from '../support/command.ts';
import { nameOf, SOON, startConsole } from '../support/console.ts';
import { anchors, answer, movedTo, range, serve } from '../support/site.ts';

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((one) =>
    one.isFile() ? join(one.parentPath, one.name) : [],
  );

describe('one console', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'sitecensus-test-'));
  let [app, site, at, first] = [];
  beforeAll(async () => {
    const pages = {
      '/': anchors('/law/', '/med/', '/shared-loss', '/web-loss'),
      '/law/': anchors('/shared-loss', '/law/lost-syllabus'),
      '/med/': anchors('/shared-loss', '/med/lost-scalpel'),
    };
    [app, site] = await Promise.all([startConsole(cwd), serve(pages, { closeWithTest: false })]);
    at = `/sites/${nameOf(site)}`;
    await app.call('POST', '/sites', { address: site.origin });
    await app.call('PATCH', at, { owners: { webmasters: ['/*'], law: ['/law/*'], medicine: ['/med/*'] } });
    first = await app.run(nameOf(site));
  });
  afterAll(async () => {
    await app.stop();
    site.close();
    rmSync(cwd, { recursive: true });
    expect(app.complaints()).toBe('');
  });

  const linkOf = async (owner) => app.caller((await app.call('POST', `${at}/owner-links`, { owner })).body.token);
  const urlsIn = ({ problems }) => problems.map(({ url }) => url.slice(site.origin.length)).sort();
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

    expect(
      (await law('POST', `${at}/acceptances`, { url: shared, owner: 'medicine', reason: 'Not ours' })).status,
    ).toBe(201);
    expect(urlsIn((await law('GET', `${at}/problems`)).body)).toEqual(['/law/lost-syllabus']);
    expect(urlsIn((await medicine('GET', `${at}/problems`)).body)).toEqual(['/shared-loss']);
    await app.call('PATCH', at, { ownerLinks: { law: null } });
    expect([(await law('GET', `${at}/problems`)).status, (await medicine('GET', `${at}/problems`)).status]).toEqual([
      401, 200,
    ]);
  });

  test("the command obeys the site's acceptances and owners, and its report joins the site", async () => {
    const accepted = await app.call('POST', `${at}/acceptances`, {
      url: `${site.origin}/web-loss`,
      reason: 'Soon',
      until: '2999-01-01',
    });
    const { stdout } = await runCommand(['crawl', site.origin, '--json'], { cwd });
    const { id, changes } = JSON.parse(stdout);
    const { problems } = readFolder(join(cwd, 'sitecensus-reports', nameOf(site), id), site.origin);
    expect(problems.map(({ url, owner, acceptedBecause = '' }) => `${url} ${owner} ${acceptedBecause}`).sort()).toEqual(
      [
        '/law/lost-syllabus law ',
        '/med/lost-scalpel medicine On order',
        '/shared-loss law Not ours',
        '/shared-loss medicine ',
        '/shared-loss webmasters ',
        '/web-loss webmasters Soon',
      ],
    );
    expect(changes.baseline.id).toBe(first.id);
    expect((await runCommand(['list'], { cwd })).stdout.split('\n')[1]).toContain(join(nameOf(site), id));

    await expect.poll(async () => (await app.get(at)).current.id, SOON).toBe(id);
    await app.call('DELETE', `${at}/acceptances`, accepted.body);
    expect(urlsIn(await app.get(`${at}/problems`))).toContain('/web-loss');
  });

  test('a run that a limit cut calls nothing fixed that it did not see, and only a setting removes old runs', async () => {
    await app.call('PATCH', at, { settings: { maxUrls: 1 } });
    const cut = await app.run(nameOf(site));
    const { lists } = await app.get(`${at}/changes?from=${first.id}&run=${cut.id}`);
    expect([lists.fixed.total, lists.unseen.total]).toEqual([0, 4]);
    expect((await app.get(`${at}/problems`)).whyPartial).toMatch(/URL limit/);

    const [, second] = (await app.get(at)).runs;
    await app.call('PATCH', at, { keepRuns: 2 });
    expect((await app.get(at)).runs.map(({ id }) => id)).toEqual([cut.id, second.id]);
    expect(existsSync(join(first.location, 'report.json'))).toBe(false);
  });

  test('an acceptance covers one link, and a lesser problem only until the link dies', async () => {
    const pages = {
      '/': anchors('/gone*', '/gone-too', '/old', '/target', '/shy', '/older', '/shyer', '/ok#lost'),
      '/ok': 'Fine',
      '/old': movedTo('/target'),
      '/older': movedTo('/other-target'),
      '/shy': answer(401),
      '/shyer': answer(401),
    };
    const other = await serve(pages);
    const there = `/sites/${nameOf(other)}`;
    await app.call('POST', '/sites', { address: other.origin });
    await app.run(nameOf(other));
    const accept = (path, more = {}) =>
      app.call('POST', `${there}/acceptances`, { url: other.origin + path, reason: 'Known', ...more });
    for (const path of ['/gone*', '/target', '/older']) await accept(path);
    for (const path of ['/shy', '/shyer', '/ok#lost']) await accept(path, { unlessDead: true });
    const open = async () =>
      (await app.get(`${there}/problems`)).problems.map(({ url }) => url.slice(other.origin.length)).sort();
    expect(await open()).toEqual(['/gone-too', '/old']);

    delete pages['/shy'];
    const { problems } = readFolder((await app.run(nameOf(other))).location, other.origin);
    const expected = ['/gone-too', '/old', '/shy'];
    expect([await open(), problems.flatMap(({ url, accepted }) => (accepted ? [] : url)).sort()]).toEqual([
      expected,
      expected,
    ]);
    expect((await app.get(`${there}/problems?type=unsure`)).total).toBe(0);
  });

  test('a check of a list, or a crawl of one part, does not stand for the whole site', async () => {
    const other = await serve({ '/': anchors('/news/', '/gone'), '/news/': 'Fine' });
    const there = `/sites/${nameOf(other)}`;
    await app.call('POST', '/sites', { address: other.origin });
    const whole = await app.run(nameOf(other));
    writeFileSync(join(cwd, 'list.txt'), `${other.origin}/news/\n`);
    await runCommand(['check', 'list.txt'], { cwd });
    await runCommand(['crawl', `${other.origin}/news/`, '--include', '/news/*'], { cwd });
    await expect.poll(async () => (await app.get(there)).runs.length, SOON).toBe(3);
    expect(await app.get(there)).toMatchObject({ current: { id: whole.id }, trend: [{ dead: 1 }] });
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
    expect(filesIn(join(cwd, 'sitecensus-reports')).filter((file) => readFileSync(file).includes('s3cret'))).toEqual(
      [],
    );
    const moved = await app.call('PATCH', there, { settings: { urls: [closed.origin, site.origin] } });
    expect(moved).toMatchObject({ status: 400, body: { key: 'urls' } });
  });

  test('a dead start URL is a problem, though no page links to it', async () => {
    const other = await serve({ '/': 'Home' });
    await app.call('PATCH', `/sites/${nameOf(other)}`, {
      settings: { urls: [other.origin, `${other.origin}/lost-start`] },
    });
    await app.run(nameOf(other));
    expect((await app.get(`/sites/${nameOf(other)}/overview`)).verdict).toBe('1 dead link');
  });

  test('a second console on the folder is refused', () =>
    expect(startConsole(cwd)).rejects.toThrow('in use by another console'));
});

test('changes at once all hold, a kill loses none, and a missed run is made up for once', async () => {
  const [cwd, pages] = [scratchFolder(), { '/': anchors('/gone', '/slow'), '/slow': () => {} }];
  const [site, before] = [await serve(pages), await startConsole(cwd)];
  onTestFinished(() => before.stop('SIGKILL'));
  const [name, at] = [nameOf(site), `/sites/${nameOf(site)}`];
  await before.call('POST', '/sites', { address: site.origin });
  await Promise.all([
    before.call('PATCH', at, { settings: { words: ['go'] } }),
    before.call('PATCH', at, { cron: '@yearly', settings: { timeout: 50 } }),
    ...['/gone', ...range(15, (index) => `/other/${index}`)].map((url) =>
      before.call('POST', `${at}/acceptances`, { url: site.origin + url, reason: 'Known' }),
    ),
  ]);
  const { id } = (await before.call('POST', `${at}/runs`)).body;
  expect((await before.call('POST', `${at}/runs`)).status).toBe(409);
  await expect.poll(() => site.requestsFor('/slow').length, SOON).toBe(1);
  await before.stop('SIGKILL');

  pages['/slow'] = 'Here';
  const [timetable] = filesIn(join(cwd, 'sitecensus-reports/@console/timetable'));
  writeFileSync(
    timetable,
    JSON.stringify({ ...JSON.parse(readFileSync(timetable, 'utf8')), dueAt: '2020-01-01T00:00:00Z' }),
  );
  const after = await startConsole(cwd);
  onTestFinished(() => after.stop());
  await expect
    .poll(async () => (await after.get(at)).runs.map(({ state }) => state), SOON)
    .toEqual(['done', 'cancelled']);
  const { runs, accept, settings, nextRun } = await after.get(`/sites/${name}`);
  expect([runs[1].id, accept.length, settings, Date.parse(nextRun) > Date.now()]).toMatchObject([
    id,
    16,
    { words: ['go'], timeout: 50 },
    true,
  ]);
  expect((await after.get(`/crawls/${runs[0].id}`)).summary).toMatchObject({
    gate: { failed: 0, accepted: 1 },
    words: { go: 2 },
  });
});

test("each release's reports open, and list names them", async () => {
  const cwd = scratchFolder();
  const stored = readdirSync('test/stored', { recursive: true }).filter((path) =>
    /(?<!unfinished.)report\.json$/.test(path),
  );
  mkdirSync(join(cwd, 'sitecensus-reports'));
  for (const [index, path] of stored.entries())
    cpSync(join('test/stored', path, '..'), join(cwd, `sitecensus-reports/old/${index}`), { recursive: true });
  const app = await startConsole(cwd);
  onTestFinished(() => app.stop());
  let opened = 0;
  for (const { name } of (await app.get('/sites')).sites) {
    for (const { id } of (await app.get(`/sites/${name}`)).runs) {
      for (const part of ['overview', 'problems', 'documents', 'files'])
        expect((await app.get(`/sites/${name}/${part}?run=${id}`)).message, `${id} ${part}`).toBeUndefined();
      opened++;
    }
  }
  expect([opened, JSON.parse((await runCommand(['list', '--json', '--limit=99'], { cwd })).stdout).length]).toEqual([
    stored.length,
    stored.length,
  ]);
  expect(opened).toBeGreaterThan(1);
});
