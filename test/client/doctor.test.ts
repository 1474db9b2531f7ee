import { readdirSync, readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { networkVerdict } from '../../shared/client/doctor/trial-verdicts.ts';
import { doctor } from '../../shared/index.ts';
import { createApi } from '../../shared/service/api/api.ts';
import { census } from '../support/census.ts';
import { runCommand } from '../support/command.ts';
import { anchors, answer, serve } from '../support/site.ts';

// What API Gateway, or a stack that is out of order, can do, and an emulator doesn't.

const description = await (await createApi(null, null).request('/openapi.json')).json();
const json = (value, status = 200, headers = {}) => answer(status, headers, JSON.stringify(value));
const TRIAL = { id: 't', expected: { dead: 1, words: { net: 1 }, documentWords: { net: 0 } }, allowedRanges: [] };

afterEach(() => void vi.unstubAllEnvs());

/** Each wait takes half a minute of its time, and none of ours. */
function hastyClock() {
  let time = 0;
  const sleep = async () => {
    time += 30_000;
  };
  return { elapsed: () => time, sleep };
}

/** An API that lets every call in. Its trial's crawl fails, unless `pages` say otherwise. */
const gateway = (pages = {}) =>
  serve({
    '/openapi.json': json(description),
    '/crawls?limit=1': json({ crawls: [], next: null }),
    '/schedules?limit=1': json({ schedules: [], next: null }),
    '/crawls': json({ message: 'urls: is required' }, 400),
    '/trials': json(TRIAL, 202),
    '/trials/t': json(TRIAL),
    '/trials/t/schedule': json(TRIAL, 202),
    '/crawls/t': json({ state: 'failed', error: 'It broke.' }),
    '*': json({ message: 'There is none.' }, 404),
    ...pages,
  });

/** The checks that failed or warn, each as one line. */
async function complaints({ origin }) {
  const { ok, checks } = await doctor(origin, { clock: hastyClock() });
  expect(ok).toBe(checks.every(({ result }) => result !== 'failed'));
  return checks.flatMap(({ name, result, detail, fix }) => (fix ? `${result} ${name}: ${detail} ${fix}` : []));
}

const CALLER =
  'User: arn:aws:iam::111122223333:user/kim is not authorized to perform: execute-api:Invoke on resource: x';

test.each([
  [
    'Signature expired: 20270101T000000Z is now earlier than 20270101T001000Z (20270101T001500Z - 5 min.)',
    /clock: .*Set this/,
  ],
  [
    'Signature not yet current: 20270101T010000Z is still later than 20270101T000500Z (20270101T000000Z + 5 min.)',
    /clock: /,
  ],
  ["Credential should be scoped to a valid region, not 'us-east-1'. ", /region: .*Set AWS_REGION/],
  ['Credential should be scoped to a valid region. ', /region: /],
  ['The security token included in the request is expired', /credentials: .*log in again/],
  ['The security token included in the request is invalid.', /credentials: .*AWS_SESSION_TOKEN/],
  [
    'The request signature we calculated does not match the signature you provided.\n\nt0ken',
    /credentials: .*SECRET[^\n]*$/,
  ],
  [CALLER, /permission: .*user\/kim.*Allow this caller/],
  [`${CALLER} with an explicit deny`, /permission: .*remove the Deny/],
  [CALLER.replace(/arn\S+/, 'anonymous'), /permission: .*resource policy/],
  ['Forbidden', /address: .*with its stage/],
  ['Missing Authentication Token', /address: /],
])('the refusal "%s" is put down to its cause alone', async (Message, complaint) => {
  const api = await serve({ '*': json({ Message }, 403) });
  expect(await complaints(api)).toEqual([expect.stringMatching(new RegExp(`^failed ${complaint.source}`))]);
});

test.each([
  ['a web site', '<p>Welcome</p>'],
  ['an API without a description', json({ message: 'Not Found' }, 404)],
  ['another API', json({ info: { title: 'Pet store', version: '1' } })],
  ['a reply of null', json(null)],
])('%s is no sitecensus API, and is asked nothing more', async (_, page) => {
  const api = await serve({ '*': page });
  expect(await complaints(api)).toEqual([
    expect.stringMatching(/^failed address: .*not name a sitecensus API.*ApiUrl/),
  ]);
  expect(api.log).toHaveLength(1);
});

test('a missing region and missing credentials are found before any call', async () => {
  for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) vi.stubEnv(name, undefined);
  for (const name of ['AWS_CONFIG_FILE', 'AWS_SHARED_CREDENTIALS_FILE']) vi.stubEnv(name, devNull);
  vi.stubEnv('AWS_EC2_METADATA_DISABLED', 'true');
  const api = { origin: 'https://census.invalid/' };
  expect(await complaints(api)).toEqual([expect.stringMatching(/^failed region: .*Set AWS_REGION/)]);
  vi.stubEnv('AWS_REGION', 'eu-west-1');
  expect(await complaints(api)).toEqual([expect.stringMatching(/^failed credentials: .*Set AWS_PROFILE/)]);
});

test.each([
  [-150, /^warning clock: .* ahead of /],
  [900, /^failed clock: .* behind /],
])("a reply's date that is %i s off is told", async (seconds, complaint) => {
  const date = new Date(Date.now() + seconds * 1000).toUTCString();
  expect((await complaints(await gateway({ '/openapi.json': json(description, 200, { date }) })))[0]).toMatch(
    complaint,
  );
});

test('a caller who may only read fails, and starts no trial', async () => {
  const api = await gateway({ '/schedules/_': json({ Message: CALLER }, 403) });
  expect(await complaints(api)).toEqual([expect.stringMatching(/^failed permission: /)]);
  expect(api.requestsFor('/trials')).toEqual([]);
});

test.each([
  ['lacks a setting', ({ request }) => delete request.accept, /^failed .*older: it lacks accept\. .*cdk deploy/],
  ['has no trials', ({ paths }) => delete paths['/trials'], /^failed .*older: it lacks trials/],
  ['has an older version', ({ info }) => Object.assign(info, { version: '0.0.9' }), /^failed .*is older.*cdk deploy/],
  ['has a newer version', ({ info }) => Object.assign(info, { version: '10.0.0' }), /^failed .*is newer.*Install/],
  ['writes a newer format', ({ report }) => Object.assign(report, { format: { enum: [99] } }), /^failed .*format 99/],
  ['has one more setting', ({ request }) => Object.assign(request, { colour: {} }), /^warning .*also takes colour/],
  ['has a later patch', ({ info }) => Object.assign(info, { version: `${info.version}9` }), /^warning .*Install/],
])('a stack that %s is told as such', async (_, change, complaint) => {
  const changed = structuredClone(description);
  const { CrawlRequest, CrawlDetail } = changed.components.schemas;
  change({ ...changed, request: CrawlRequest.properties, report: CrawlDetail.properties.summary.properties });
  const [first] = await complaints(await gateway({ '/openapi.json': json(changed) }));
  expect([first.includes(' version: '), first]).toEqual([true, expect.stringMatching(complaint)]);
});

describe('a trial', () => {
  /** Its crawl has the report of a real one. */
  async function gatewayWithReport(settings = {}) {
    const site = await serve({ '/': `net ${anchors('/missing', '/a', (await serve()).origin)}`, '/a': 'a' });
    const { folder, report } = await census(site, { words: ['net'], ...settings });
    const api = await gateway();
    const paths = readdirSync(folder, { recursive: true }).filter((path) => path !== 'pages');
    for (const path of paths) api.pages[`/s3/${path}`] = answer(200, {}, readFileSync(join(folder, path)));
    const files = Object.fromEntries(paths.map((path) => [path, `${api.origin}/s3/${path}`]));
    const pages = Object.entries(files).filter(([path]) => path.startsWith('pages/'));
    api.pages['/crawls/t'] = json({ state: 'done', summary: report, files });
    api.pages['/crawls/t/pages'] = json({ files: Object.fromEntries(pages), next: null });
    return api;
  }

  const scheduled = json({ ...TRIAL, scheduledCrawlId: 't' });
  test.each([
    ['fails', {}, { '/crawls/t': json({ state: 'failed', error: 'It broke.' }) }, /crawl: .*It broke\..*execution t_0/],
    ['never ends', {}, { '/crawls/t': json({ state: 'running' }) }, /crawl: .*did not end in 180 s/],
    ['cannot be downloaded', {}, { '/s3/urls.csv': answer(403) }, /crawl: .*urls\.csv .*403.*bucket policy/],
    ['leaves pages out', { maxUrls: 2 }, {}, /crawl: .*\/a was not read\. The URL limit/],
    ['miscounts', { words: ['web'] }, {}, /crawl: .*"net":1.*"web":0/],
    ['stores no pages', { store: false }, {}, /crawl: /],
    ['has a schedule that never fires', {}, {}, /schedule: .*started no crawl.*trigger/],
    ['has a schedule that compares nothing', {}, { '/trials/t': scheduled }, /schedule: .*not compared/],
  ])('that %s is named, and ended', async (_, settings, pages, complaint) => {
    const api = await gatewayWithReport(settings);
    Object.assign(api.pages, pages);
    expect(await complaints(api)).toEqual([expect.stringMatching(new RegExp(`^failed ${complaint.source}`))]);
    expect(api.log.at(-1)).toMatchObject({ method: 'DELETE', path: '/trials/t' });
  });

  test.each([
    ['community', 'skipped'],
    ['unknown', 'skipped'],
    ['pro', 'failed'],
  ])("on LocalStack's edition %s, a schedule that never fires is %s", async (edition, result) => {
    const api = await gatewayWithReport();
    api.pages['/_localstack/health'] = json({ edition });
    const clock = hastyClock();
    const { checks } = await doctor(api.origin, { clock });
    expect([checks.at(-1).result, clock.elapsed() === 0]).toEqual([result, result === 'skipped']);
  });

  test('is ended when the doctor is stopped', async () => {
    const stopping = new AbortController();
    const api = await gateway({ '/crawls/t': () => stopping.abort() ?? json({ state: 'running' }) });
    await expect(doctor(api.origin, { signal: stopping.signal })).rejects.toThrow('was stopped');
    expect(api.log.at(-1)).toMatchObject({ method: 'DELETE', path: '/trials/t' });
  });

  test('fails a stack that reaches no real host, unless it is for an intranet', () => {
    const rows = [{ internal: false, status: null, reason: 'timeout' }];
    const resultWith = (allowedRanges) => networkVerdict({ allowedRanges }, { rows }).result;
    expect([resultWith([]), resultWith(['10.0.0.0/8'])]).toEqual(['failed', 'warning']);
  });
});

test('the command prints each check with its fix, exits 1, and lets no reply steer the terminal', async () => {
  const api = await serve({ '*': json({ message: '\u001b[2JNo' }, 403) });
  const { code, stdout } = await runCommand(['doctor', '--remote', api.origin]);
  expect(stdout).toMatch(/^FAILED +permission +The API refused the call: +\[2JNo\.\n +Fix: Check --remote/m);
  expect([code, stdout.endsWith('\nFailed: permission.\n')]).toEqual([1, true]);
});
