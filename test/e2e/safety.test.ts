import { gunzipSync } from 'node:zlib';
import { DynamoDBClient, ScanCommand } from '@aws-sdk/client-dynamodb';
import { describe, expect, test } from 'vitest';
import { anchors, answer, range, typed } from '../support/site.ts';
import { cloudOfStack, executionsOf, invoke, logOf, schedulerEntry } from './inside-stack.ts';
import { ownSchedule } from './scheduling.ts';
import { call, deployed, ended, heldPage, PATIENTLY, runOnStack, serveSite, start } from './stack.ts';

describe.skipIf(!deployed)('a stack without an allow-list', () => {
  test.each(['an address', 'a name'])('refuses a private site given by %s, which sees no request', async (form) => {
    const site = await serveSite({ '/': 'ok' });
    const url = form === 'a name' ? site.origin.replace(deployed.siteHost, 'localhost') : site.origin;
    const { code, stderr } = await runOnStack(['crawl', url, '--remote', deployed.guarded.apiUrl]);
    expect([code, stderr]).toEqual([2, expect.stringContaining('private')]);
    expect([site.connections, site.log]).toEqual([0, []]);
  });

  test('has its own ceiling', async () => {
    const { body } = await call(
      'POST',
      '/crawls',
      { urls: ['site.invalid'], maxUrls: 501 },
      { stack: deployed.guarded },
    );
    expect(body.message).toBe('maxUrls: must be at most 500 on this stack');
  });
});

const SECRETS = new RegExp(`t0ps3cret|pa55w0rd|${Buffer.from('ann:pa55w0rd').toString('base64')}`);

/** Every object under the prefixes, unpacked where it is gzip. */
async function objectsUnder(store, ...prefixes) {
  const keys = (await Promise.all(prefixes.map((prefix) => store.list(prefix)))).flat();
  const bodies = (await Promise.all(keys.map((key) => store.read(key)))).filter(Boolean);
  return bodies.map((body) => (body[0] === 0x1f && body[1] === 0x8b ? gunzipSync(body) : body).toString('latin1'));
}

describe.skipIf(!deployed)('headers and passwords', () => {
  test('reach the site from Plan and from workers, and are readable nowhere in the stack', async () => {
    const held = heldPage('ok');
    const paths = range(30, (n) => `/p${n}`);
    const site = await serveSite({
      '*': ({ url, headers }) => {
        if (headers['x-token'] !== 't0ps3cret' || !headers.authorization) return answer(401);
        if (url === '/') return anchors(...paths);
        return url === '/p0' ? held.page() : 'ok';
      },
    });
    const request = { urls: [site.origin.replace('//', '//ann:pa55w0rd@')], headers: { 'X-Token': 't0ps3cret' } };
    const { name, put, run } = ownSchedule();
    const replies = [
      await put(request),
      await call('POST', '/crawls', `${JSON.stringify(request)},`),
      await call('POST', '/crawls', { ...request, headers: { 't0ps3cret:': 'x' } }),
    ];
    const id = await start(site, request);
    const { store, deployment } = await cloudOfStack();
    await expect.poll(() => site.requestsFor('/p0').length, PATIENTLY).toBe(1);
    const whileRunning = await objectsUnder(store, `work/${id}/`);
    held.release();
    const crawl = await ended(id);
    const scheduled = await run();
    expect([crawl.summary.kinds.html, scheduled.summary.kinds.html]).toEqual([31, 31]);
    expect(await store.read(`work/${id}/sealed-secrets`)).toBeNull();

    const places = {
      replies: [...replies, crawl, scheduled, await call('GET', '/schedules'), await call('GET', '/crawls')],
      objects: [...whileRunning, ...(await objectsUnder(store, `work/${id}/`, `crawls/${id}/`, `schedules/${name}/`))],
      registry: (await new DynamoDBClient().send(new ScanCommand({ TableName: deployment.registryTable }))).Items,
      histories: await executionsOf(id),
      target: [await schedulerEntry(name)],
      logs: await Promise.all(['Api', 'Trigger', 'Plan', 'Worker', 'Report'].map((job) => logOf(job))),
    };
    expect(places.logs.filter((log) => !log.includes('invocation ended'))).toEqual([]);
    for (const [place, contents] of Object.entries(places)) {
      expect(contents.length, place).toBeGreaterThan(0);
      expect(SECRETS.test(JSON.stringify(contents)), place).toBe(false);
    }
  });
});

/** A site that wants its start page's token, then its cookie, and repeats the token in its links. */
function tokenSite(held = heldPage('ok')) {
  const links = anchors(...range(40, (n) => `/p${n}?access_token=t0ps3cret`));
  const home = typed('text/html', links, { 'set-cookie': 's=pa55w0rd; Path=/' });
  return serveSite({
    '/?access_token=t0ps3cret': home,
    '*': ({ url, headers }) => {
      if (!url.startsWith('/p')) return answer(404);
      if (!url.endsWith('=t0ps3cret') || !headers.cookie?.includes('s=pa55w0rd')) return answer(403);
      return url.startsWith('/p0?') ? held.page() : 'ok';
    },
  });
}

describe.skipIf(!deployed)("a start URL's cookie and token", () => {
  test('reach every worker, and are readable nowhere in the stack', async () => {
    const held = heldPage('ok');
    const site = await tokenSite(held);
    const request = { urls: [`${site.origin}/?access_token=t0ps3cret`], concurrency: 32 };
    const { name, put, fire } = ownSchedule();
    const saved = await put(request);
    const id = await fire();
    const { store, deployment } = await cloudOfStack();
    await expect.poll(() => site.requestsFor('/p0?access_token=t0ps3cret').length, PATIENTLY).toBe(1);
    const whileRunning = await objectsUnder(store, `work/${id}/`);
    expect(await store.list(`work/${id}/sealed-cookies/`)).toHaveLength(1);
    held.release();

    const crawl = await ended(id);
    expect([crawl.summary.kinds.html, crawl.counts.dead, crawl.counts.unsure]).toEqual([41, 0, 0]);
    expect(site.requestsFor('/?access_token=t0ps3cret')).toHaveLength(1);
    const batches = async () =>
      (await logOf('Worker')).split('\n').filter((line) => line.includes(id) && line.includes('batch ended'));
    await expect.poll(async () => (await batches()).length, PATIENTLY).toBeGreaterThan(1);
    expect(await store.list(`work/${id}/sealed-cookies/`)).toEqual([]);
    const written = [
      [saved, crawl, await schedulerEntry(name), await executionsOf(id)],
      [whileRunning, await objectsUnder(store, `work/${id}/`, `crawls/${id}/`, `schedules/${name}/`)],
      await new DynamoDBClient().send(new ScanCommand({ TableName: deployment.registryTable })),
      await new DynamoDBClient().send(new ScanCommand({ TableName: deployment.ledgerTable })),
      await Promise.all(['Api', 'Trigger', 'Plan', 'Worker', 'Report'].map((job) => logOf(job))),
    ];
    expect(JSON.stringify(written)).not.toMatch(SECRETS);
  });

  test('are sent, with its headers, for a schedule that the first release stored', async () => {
    const held = heldPage('ok');
    held.release();
    const site = await tokenSite(held);
    const urls = [`${site.origin}/?access_token=t0ps3cret`];
    const { store, secretBox, scheduleNotes } = await cloudOfStack();
    const sealedSecrets = await secretBox.seal({ headers: { 'x-team': 'blue' }, logins: {} }, urls);
    const { name } = ownSchedule();
    await scheduleNotes.note(name, { sealedSecrets });
    const schedule = { name, cron: '@daily', timeZone: 'UTC', settings: { urls }, loggedIn: true };
    await invoke('Trigger', JSON.stringify({ scheduledTime: '2028-02-29T00:00:00Z', schedule }));

    const crawl = await ended(`${name}-20280229T000000Z`);
    expect([crawl.summary.kinds.html, crawl.counts.dead]).toEqual([41, 0]);
    expect(site.log.filter(({ headers }) => headers['x-team'] !== 'blue')).toEqual([]);
    expect(JSON.stringify([crawl, await objectsUnder(store, `work/${crawl.id}/`, `crawls/${crawl.id}/`)])).not.toMatch(
      SECRETS,
    );
  });

  test('an Accept header is sent, and makes no log-in', async () => {
    const site = await serveSite({ '/': anchors('/post?do=edit'), '/post?do=edit': 'ok' });
    const { summary } = await ended(await start(site, { headers: { 'Accept-Language': 'de' } }));
    expect([summary.kinds.html, site.log.at(-1).headers['accept-language']]).toEqual([2, 'de']);
  });
});
