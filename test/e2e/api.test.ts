import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { crawlDetailSchema } from '../../shared/service/api/api-format.ts';
import { readFolder, runCommand, scratchFolder } from '../support/command.ts';
import { anchors } from '../support/site.ts';
import { executionsOf } from './inside-stack.ts';
import { call, deployed, ended, heldPage, PATIENTLY, runOnStack, serveSite, start } from './stack.ts';

const urls = ['https://site.invalid/'];

describe.skipIf(!deployed)('the API', () => {
  test.for([
    ['POST', '/crawls', {}, 'urls'],
    ['POST', '/crawls', { urls, wrods: ['net'] }, 'wrods'],
    ['POST', '/crawls', { urls, concurrency: 'many' }, 'concurrency'],
    ['POST', '/crawls', { urls: ['ftp://site.invalid/'] }, 'urls'],
    ['POST', '/crawls', { urls, maxUrls: 1_000_001 }, 'maxUrls'],
    ['POST', '/crawls', { urls, allowedRanges: ['0.0.0.0/0'] }, 'allowedRanges'],
    ['POST', '/crawls', { urls, baseline: 'unknown' }, 'baseline'],
    ['POST', '/crawls', { urls, baseline: '../work/x' }, 'baseline'],
    ['POST', '/crawls', '{"urls":', 'body'],
    ['POST', '/crawls', '[]', 'body'],
    ['POST', '/crawls', undefined, 'body'],
    ['GET', '/crawls?limit=0', undefined, 'limit'],
    ['GET', '/crawls?after=x', undefined, 'after'],
    ['PUT', '/schedules/a', { urls, cron: '0 6 1 * 1' }, 'cron'],
    ['PUT', '/schedules/a', { urls, cron: '@daily', timeZone: 'Mars' }, 'timeZone'],
  ])('answers %s %s %j with a 400 that names %s', async ([method, path, body, key]) => {
    expect(await call(method, path, body)).toEqual({
      status: 400,
      body: { key, message: expect.stringContaining(key) },
    });
  });

  test.for(['/crawls/none', '/crawls/none/urls?url=x', '/schedules/none', '/nothing'])('has no %s', async (path) => {
    expect(await call('GET', path)).toMatchObject({ status: 404, body: { message: expect.stringContaining('no ') } });
  });

  test('describes itself', async () => {
    expect((await call('GET', '/openapi.json')).body).toMatchObject({ openapi: '3.1.0', paths: { '/crawls': {} } });
  });

  test('starts one crawl for one idempotency key, and one at a time for a site', async () => {
    const held = heldPage('ok');
    const site = await serveSite({ '/': anchors('/slow'), '/slow': held.page });
    const keyed = { headers: { 'idempotency-key': randomUUID() } };
    const [id, ...repeats] = await Promise.all([1, 2, 3].map(() => start(site, {}, keyed)));
    expect(repeats).toEqual([id, id]);

    const another = { urls: [`${site.origin}/other`] };
    expect(await call('POST', '/crawls', another)).toMatchObject({ status: 409, body: { crawlId: id } });
    expect(await call('POST', '/crawls', another, keyed)).toMatchObject({
      status: 400,
      body: { key: 'Idempotency-Key' },
    });

    await expect.poll(() => site.requestsFor('/slow').length, PATIENTLY).toBe(1);
    const visited = async (path) =>
      (await call('GET', `/crawls/${id}/urls?url=${encodeURIComponent(site.origin + path)}`)).body.visited;
    expect([await visited('/'), await visited('/slow')]).toEqual([true, false]);
    held.release();

    const crawl = await ended(id);
    expect(crawlDetailSchema.strict().parse(crawl)).toEqual(crawl);
    expect(await start(site, {}, keyed)).toBe(id);
    expect([site.requestsFor('/').length, (await executionsOf(id)).length]).toEqual([1, 1]);
  });

  test('lists crawls newest first, page by page', async () => {
    const site = await serveSite({ '/': 'ok' });
    const older = (await ended(await start(site))).id;
    const newer = (await ended(await start(site))).id;
    const ids = [];
    for (let after = ''; after !== null; ) {
      const { body } = await call('GET', `/crawls?limit=1${after && `&after=${after}`}`);
      ids.push(...body.crawls.map(({ id }) => id));
      after = body.next;
    }
    expect(ids.filter((id) => id === older || id === newer)).toEqual([newer, older]);
  });
});

describe.skipIf(!deployed)('the command', () => {
  test('lists, shows and fetches a crawl', async () => {
    const site = await serveSite({ '/': `<p>net</p>${anchors('/gone')}` });
    const { id } = await ended(await start(site, { words: ['net'] }));
    expect((await runOnStack(['list', '--limit', '150'])).stdout).toMatch(
      new RegExp(`${id} +done +\\S+ +2 +1 +${site.origin}/`),
    );
    expect((await runOnStack(['show', id])).stdout).toContain(`s3://${deployed.open.bucket}/crawls/${id}/`);
    expect(JSON.parse((await runOnStack(['show', id, '--json'])).stdout).summary.words).toEqual({ net: 1 });

    const out = join(scratchFolder(), 'report');
    expect((await runOnStack(['fetch', id, '--out', out])).code).toBe(0);
    expect(readFolder(out, site.origin).dead).toEqual(['/gone']);
    expect((await runCommand(['page', out, `${site.origin}/`])).stdout).toContain('<p>net</p>');
  });

  test('fetches the report of a crawl whose start URL is dead, and exits 2', async () => {
    const site = await serveSite();
    const out = join(scratchFolder(), 'report');
    const { code, stderr } = await runCommand(['crawl', site.origin, '--out', out, '--remote', deployed.open.apiUrl]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^sitecensus: .*404/m)]);
    expect(readFolder(out, site.origin).report).toMatchObject({ complete: false, stoppedBy: 'unreachable' });
  });

  test("says that the emulator's own address is not the stack's", async () => {
    expect(await runOnStack(['list'], { apiUrl: deployed.endpoint })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Give the ApiUrl'),
    });
  });

  test('says in one line that a crawl is unknown', async () => {
    expect(await runOnStack(['show', 'none'])).toMatchObject({
      code: 2,
      stderr: 'sitecensus: There is no crawl with that id.\n',
    });
  });
});
