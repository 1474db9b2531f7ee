import { describe, expect, test } from 'vitest';
import { anchors } from '../support/site.ts';
import { deliverFiring, schedulerEntry } from './inside-stack.ts';
import { schedule, show } from './scheduling.ts';
import { call, deployed, ended, heldPage, runOnStack, serveSite } from './stack.ts';

/** A schedule that won't fire during a test, unless the test delivers its firing. */
const SELDOM = '0 0 29 2 *';

async function runAt(name, minute) {
  await deliverFiring(name, `2028-02-29T00:0${minute}:00Z`);
  return ended(`${name}-20280229T000${minute}00Z`);
}

describe.skipIf(!deployed)('a schedule', () => {
  test('tells of no link that is accepted', async () => {
    const site = await serveSite({ '/': 'home' });
    const notices = await schedule('accepting', site, SELDOM, { failOn: 'new', accept: ['/known*'] });
    for (const [minute, links] of [[], ['/known1'], ['/known2', '/news']].entries()) {
      site.pages['/'] = `home ${anchors(...links)}`;
      await runAt('accepting', minute);
    }
    const [notice, ...others] = await notices();
    expect([notice.Subject, others]).toEqual(['sitecensus accepting: 1 newly dead link', []]);
    expect(notice.Message.match(/\/(known\d|news)/g)).toEqual(['/news']);
  });

  test('makes one crawl of a firing that comes twice, and visibly skips one while the last still runs', async () => {
    const held = heldPage('ok');
    const site = await serveSite({ '/': held.page });
    const notices = await schedule('overlap', site, SELDOM, { timeout: 120 });
    await Promise.all([1, 2].map(() => deliverFiring('overlap', '2028-02-29T00:00:00Z')));
    await deliverFiring('overlap', '2028-02-29T00:01:00Z');
    expect(await show('overlap')).toMatchObject({
      lastStarted: { crawlId: 'overlap-20280229T000000Z' },
      lastSkipped: { at: '2028-02-29T00:01:00.000Z', because: expect.stringContaining('overlap-20280229T000000Z') },
    });
    expect((await runOnStack(['schedule', 'list'])).stdout).toMatch(/^overlap .* skipped: Crawl overlap-/m);

    held.release();
    await ended('overlap-20280229T000000Z');
    expect((await runAt('overlap', 0)).state).toBe('done');
    expect([site.requestsFor('/').length, await notices()]).toEqual([1, []]);
  });

  test('tells of a failure, compares the next run with the last complete one, and is silent without news', async () => {
    const site = await serveSite({ '/': anchors('/gone') });
    const notices = await schedule('outage', site, SELDOM);
    const good = await runAt('outage', 0);
    const { pages } = site;
    site.pages = {};
    expect((await runAt('outage', 1)).state).toBe('failed');
    site.pages = pages;
    expect(await runAt('outage', 2)).toMatchObject({ baseline: good.id, summary: { changes: { newlyDead: 0 } } });
    expect(await notices()).toMatchObject([
      { Subject: 'sitecensus outage: the audit failed', Message: expect.stringContaining('404') },
    ]);
  });

  test('that a limit always cuts is compared with its last run, and starts afresh on another site', async () => {
    const site = await serveSite({ '/': anchors('/a'), '/a': anchors('/too-deep') });
    const notices = await schedule('shallow', site, SELDOM, { maxDepth: 1 });
    const cut = await runAt('shallow', 0);
    expect(await runAt('shallow', 1)).toMatchObject({ stoppedBy: 'max-depth', baseline: cut.id });

    const other = await serveSite({ '/': anchors('/gone') });
    expect((await call('PUT', '/schedules/shallow', { urls: [other.origin], cron: SELDOM })).status).toBe(200);
    expect([(await runAt('shallow', 2)).baseline, await notices()]).toEqual([undefined, []]);
  });

  test('is added, replaced, listed and removed with the command', async () => {
    const add = (...args) =>
      runOnStack(['schedule', 'add', 'weekly', 'https://site.invalid/', '--word', 'net', ...args]);
    expect(await add('--cron', '0 6 1 * 1')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('cron: cannot limit both'),
    });
    expect((await add('--cron', '0 5 * * 0')).code).toBe(0);
    const { stdout } = await add('--cron', '30 6 * * 1', '--time-zone', 'Asia/Tokyo');
    expect(stdout.match(/Mon.*06:30/g)).toHaveLength(3);
    expect(await schedulerEntry('weekly')).toMatchObject({
      ScheduleExpression: 'cron(30 6 ? * 2 *)',
      ScheduleExpressionTimezone: 'Asia/Tokyo',
    });

    const listed = async () =>
      JSON.parse((await runOnStack(['schedule', 'list', '--json'])).stdout).filter(({ name }) => name === 'weekly');
    expect(await listed()).toMatchObject([{ cron: '30 6 * * 1', settings: { words: ['net'] }, managedBy: 'api' }]);
    expect((await runOnStack(['schedule', 'remove', 'weekly'])).code).toBe(0);
    expect([await listed(), (await runOnStack(['schedule', 'remove', 'weekly'])).code]).toEqual([[], 2]);
  });

  test("of the construct's is listed, and the API leaves it alone", async () => {
    const onGuarded = (method, path, body) => call(method, path, body, { stack: deployed.guarded });
    expect((await onGuarded('GET', '/schedules')).body.schedules).toMatchObject([
      { name: 'leap-day', managedBy: 'stack' },
    ]);
    expect((await onGuarded('DELETE', '/schedules/leap-day')).status).toBe(409);
    expect((await onGuarded('PUT', '/schedules/leap-day', { urls: ['site.invalid'], cron: SELDOM })).status).toBe(409);
  });
});
