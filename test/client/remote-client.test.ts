import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ApiClient } from '../../shared/client/api-client.ts';
import { auditOnStack, fetchFromStack } from '../../shared/client/crawl-on-stack.ts';
import { downloadReport } from '../../shared/client/download.ts';
import { waitUntilOver } from '../../shared/client/remote-crawl.ts';
import { REPORT_FILES } from '../../shared/report/writers/writers.ts';
import { filesIn, stored } from '../stored/fixtures.ts';
import { census } from '../support/census.ts';
import { runCommand, scratchFolder } from '../support/command.ts';
import { answer, serve } from '../support/site.ts';

// What API Gateway and S3 can do to a client, and an emulator doesn't.

const json = (value, status = 200) => answer(status, {}, JSON.stringify(value));

const into = (path) => ({ path, announce: async () => {} });

/** An API with one finished crawl. Each reply has newer links, and `file` answers for them. */
async function apiWithReport(file, pageNames = ['pages/a.warc.gz'], names = REPORT_FILES, summary = {}) {
  let version = 0;
  const linksTo = (names) => {
    version++;
    return Object.fromEntries(
      names.map((name) => [name, `${server.origin}/file?${encodeURIComponent(name)}&${version}`]),
    );
  };
  const server = await serve({
    '/crawls/c': () => json({ state: 'done', summary, files: linksTo(names) }),
    '/crawls/c/pages': () => json({ files: linksTo(pageNames), next: null }),
    '*': (request, response) => {
      const [name, linkVersion] = request.url.slice('/file?'.length).split('&').map(decodeURIComponent);
      return file({ name, version: Number(linkVersion), response });
    },
  });
  return { server, api: new ApiClient(server.origin) };
}

test('a start is repeated after throttling and a lost reply, under one idempotency key', async () => {
  const replies = [
    () => answer(429),
    () => json({ message: 'Internal server error' }, 500),
    (request) => void request.socket.destroy(),
    () => json({ id: 'c' }, 202),
  ];
  const server = await serve({ '/v1/crawls': (request) => replies.shift()(request) });
  expect(await new ApiClient(`${server.origin}/v1`).startCrawl({ urls: ['a.example'] })).toEqual({ id: 'c' });
  const keys = server.log.map(({ headers }) => headers['idempotency-key']);
  expect(keys).toEqual([expect.any(String), keys[0], keys[0], keys[0]]);
});

test.each([
  [429, 'TooManyRequestsException'],
  [500, 'InternalError'],
  [502, 'TooManyRequestsException'],
])("a call is repeated after a %i in which an emulator passes on a service's %s", async (status, __type) => {
  const faults = [json({ __type, message: 'Rate exceeded' }, status)];
  const server = await serve({ '*': () => faults.pop() ?? json({ id: 'c' }) });
  expect(await new ApiClient(server.origin).crawl('c')).toEqual({ id: 'c' });
});

test('an outage is told, and so is a cancel that never reached the stack', async () => {
  const server = await serve({ '*': answer(503) });
  const onOutage = vi.fn();
  const clock = { elapsed: vi.fn().mockReturnValueOnce(0).mockReturnValue(121_000) };
  const hooks = { signal: AbortSignal.abort(), onProgress() {}, onOutage, clock };
  await expect(waitUntilOver(new ApiClient(server.origin), 'c', hooks)).rejects.toThrow(
    'status 503. The crawl was not cancelled: stop it with "sitecensus cancel c".',
  );
  expect(onOutage.mock.calls).toEqual([[expect.stringContaining('status 503. Trying again')]]);
});

test('a download outlasts expired links and a broken connection, and ends with report.json', async () => {
  let hasBroken = false;
  const { api, server } = await apiWithReport(({ name, version, response }) => {
    if (version <= 2) return answer(403);
    if (hasBroken) return answer(200, {}, name);
    hasBroken = true;
    response.writeHead(200, { 'content-length': 1000 }).write('half', () => response.destroy());
  });
  const folder = scratchFolder();
  await downloadReport(api, 'c', into(folder));
  for (const name of [...REPORT_FILES, 'pages/a.warc.gz']) expect(readFileSync(join(folder, name), 'utf8')).toBe(name);
  expect(server.log.at(-1).path).toContain('report.json');
});

test('a download outlasts a store that is busy', async () => {
  const refusals = [answer(503, {}, '<Code>SlowDown</Code>'), answer(500, {}, '<Code>InternalError</Code>')];
  const { api } = await apiWithReport(({ name }) => refusals.pop() ?? answer(200, {}, name), [], ['report.json']);
  const folder = scratchFolder();
  await downloadReport(api, 'c', into(folder));
  expect([readFileSync(join(folder, 'report.json'), 'utf8'), refusals]).toEqual(['report.json', []]);
});

test.each([
  [['pages/../../escaped'], REPORT_FILES],
  [[], ['../escaped.txt', 'report.json']],
])('a file name that leads out of the folder is refused', async (pageNames, names) => {
  const { api } = await apiWithReport(() => 'x', pageNames, names);
  const outer = scratchFolder();
  await expect(downloadReport(api, 'c', into(join(outer, 'report')))).rejects.toThrow('outside the report');
  expect(readdirSync(outer)).toEqual(['report']);
});

test('a fetched report has the files that the stack names, and none of the report that it replaces', async () => {
  const out = scratchFolder();
  cpSync(stored('stack/report'), out, { recursive: true });
  const file = () => json({ generator: 'sitecensus/0', id: 'c' });
  const { server } = await apiWithReport(file, ['pages/b.warc.gz'], ['report.json', 'urls.csv', 'later.txt']);
  await fetchFromStack(server.origin, 'c', { out, pages: true });
  const left = readdirSync(out, { recursive: true }).sort();
  expect(left).toEqual(['later.txt', 'pages', join('pages', 'b.warc.gz'), 'report.json', 'urls.csv']);
});

test.each(['cancelled', 'error', 'unreachable'])(
  'a report that ended %s is published only where there is none',
  async (stoppedBy) => {
    const report = { generator: 'sitecensus/0', id: 'c', startUrls: [], stoppedBy };
    const { server } = await apiWithReport(() => json(report), [], REPORT_FILES, report);
    server.pages['/crawls'] = json({ id: 'c' }, 202);
    const hooks = { signal: new AbortController().signal, onProgress() {} };
    for (const receive of [
      (out) => fetchFromStack(server.origin, 'c', { out, pages: true }),
      (out) => auditOnStack(server.origin, { input: { urls: [server.origin] } }, { out, ...hooks }),
    ]) {
      const [empty, used] = [scratchFolder(), scratchFolder()];
      expect(await receive(empty)).toMatchObject({ report, folder: empty, resumeFrom: null });
      cpSync(stored('report'), used, { recursive: true });
      await receive(used);
      expect(await receive(used)).toMatchObject({ report, folder: join(used, 'unfinished'), resumeFrom: null });
      const staged = REPORT_FILES.map((name) => [`unfinished/${name}`, Buffer.from(JSON.stringify(report))]);
      expect(filesIn(used)).toEqual({ ...filesIn(stored('report')), ...Object.fromEntries(staged) });
    }
  },
);

test('a run that was made here is passed over as the baseline, with a note', async () => {
  const { folder: out, report: local } = await census(await serve({ '/': 'Home' }));
  const report = { generator: 'sitecensus/0', id: 'c', startUrls: [], stoppedBy: 'error' };
  const { server } = await apiWithReport(() => json(report), [], REPORT_FILES, report);
  server.pages['/crawls'] = json({ id: 'c' }, 202);
  const options = { out, signal: new AbortController().signal, onProgress() {} };
  const { notes } = await auditOnStack(server.origin, { input: { urls: local.startUrls, quiet: true } }, options);
  expect(notes).toEqual([expect.stringContaining(`${out} was passed over. It was made on this machine`)]);
});

test('fetch says why a report is inconclusive', async () => {
  const { report } = await census(await serve({ '/': 'Home' }), { expect: 'Welcome' });
  const { server } = await apiWithReport(() => json(report), [], REPORT_FILES, report);
  const { code, stderr } = await runCommand(['fetch', 'c', '--out', scratchFolder(), '--remote', server.origin]);
  expect([code, stderr]).toEqual([0, expect.stringContaining('Welcome')]);
});

test.each([
  [['list', '--remote', ''], "must be the stack's https address"],
  [['schedule', 'add', 'https://site.invalid/', '--cron', '@daily'], "A schedule's name comes first"],
  [['fetch', 'c', '--out', ''], "The report folder's name is empty"],
  [['fetch', 'c', '--out', 'notes.txt'], 'notes.txt: it is a file, not a folder'],
])('%j is refused with its cause', async (args, cause) => {
  const { server } = await apiWithReport(() => 'x');
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'notes.txt'), 'mine');
  const { code, stderr } = await runCommand(args, { cwd, env: { SITECENSUS_API: server.origin } });
  expect([code, stderr, readdirSync(cwd)]).toEqual([2, expect.stringContaining(cause), ['notes.txt']]);
});

test('an empty SITECENSUS_API names no stack', async () => {
  const { code, stdout } = await runCommand(['list'], { cwd: scratchFolder(), env: { SITECENSUS_API: '' } });
  expect([code, stdout]).toEqual([0, expect.stringContaining('no reports')]);
});

test("a refusal is one line, without the request's session token", async () => {
  const message = 'The signature does not match.\n\nThe Canonical String was\nx-amz-security-token:t0ken';
  const server = await serve({ '*': json({ message }, 403) });
  await expect(new ApiClient(server.origin).crawls(1)).rejects.toThrow(
    /^The API refused the call: The signature does not match\. Check [^\n]+execute-api:Invoke\.$/,
  );
});

test.each([
  ['a site', '<p>Welcome</p>'],
  ['a path within the API', json({ message: 'There is no crawl with that id.' }, 404)],
  ["an AWS service's", json({ __type: 'UnknownOperationException' }, 400)],
  ["LocalStack's own", json({ __type: 'InternalError', message: 'Unable to find operation' }, 500)],
])('an address that is no API, such as %s, is named as that at the first call', async (_, reply) => {
  const server = await serve({ '*': reply });
  await expect(new ApiClient(server.origin).crawls(1)).rejects.toThrow('does not name a sitecensus API');
  expect(server.log).toHaveLength(1);
});

test.each(['http://census.example/v1/', 'census.example', 'ftp://127.0.0.1/'])('nothing is sent to %s', (address) => {
  expect(() => new ApiClient(address)).toThrow("must be the stack's https address");
});

test("a fetched report has its owners' pages", async () => {
  const out = scratchFolder();
  const file = () => json({ generator: 'sitecensus/0', id: 'c' });
  const { server } = await apiWithReport(file, [], ['owners/Law School 法.html', 'report.json']);
  await fetchFromStack(server.origin, 'c', { out, pages: true });
  expect(readdirSync(join(out, 'owners'))).toEqual(['Law School 法.html']);
});
