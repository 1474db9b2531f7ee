import { describe, expect, test } from 'vitest';
import { anchors } from '../support/site.ts';
import { listenForNotices, schedulerEntry } from './inside-stack.ts';
import { ownSchedule, SELDOM } from './scheduling.ts';
import { call, deployed, ended, heldPage, runOnStack, serveSite } from './stack.ts';

async function scheduleOf(site, settings = {}) {
  const schedule = ownSchedule();
  expect((await schedule.put({ urls: [site.origin], ...settings })).status).toBe(201);
  return { ...schedule, notices: await listenForNotices(schedule.name) };
}

describe.skipIf(!deployed)('a schedule', () => {
  test('tells of no link that is accepted', async () => {
    const site = await serveSite({ '/': 'home' });
    const { name, run, notices } = await scheduleOf(site, { failOn: 'new', accept: ['/known*'] });
    for (const [minute, links] of [[], ['/known1'], ['/known2', '/news']].entries()) {
      site.pages['/'] = `home ${anchors(...links)}`;
      await run(minute);
    }
    const [notice, ...others] = await notices();
    expect([notice.Subject, others]).toEqual([`sitecensus ${name}: 1 newly dead link`, []]);
    expect(notice.Message.match(/\/(known\d|news)/g)).toEqual(['/news']);
  });

  test('makes one crawl of a firing that comes twice, and visibly skips one while the last still runs', async () => {
    const held = heldPage('ok');
    const site = await serveSite({ '/': held.page });
    const { name, fire, run, show, notices } = await scheduleOf(site, { timeout: 120 });
    const [id] = await Promise.all([fire(0), fire(0)]);
    await fire(1);
    expect(await show()).toMatchObject({
      lastStarted: { crawlId: id },
      lastSkipped: { at: '2024-02-29T00:01:00.000Z', because: expect.stringContaining(id) },
    });
    expect((await runOnStack(['schedule', 'list'])).stdout).toMatch(RegExp(`^${name} .* skipped: Crawl ${name}-`, 'm'));

    held.release();
    await ended(id);
    expect((await run(0)).state).toBe('done');
    expect([site.requestsFor('/').length, await notices()]).toEqual([1, []]);
  });

  test('tells of a failure, compares the next run with the last complete one, and is silent without news', async () => {
    const site = await serveSite({ '/': anchors('/gone') });
    const { name, run, notices } = await scheduleOf(site);
    const good = await run(0);
    const { pages } = site;
    site.pages = {};
    expect((await run(1)).state).toBe('failed');
    site.pages = pages;
    expect(await run(2)).toMatchObject({ baseline: good.id, summary: { changes: { newlyDead: 0 } } });
    expect(await notices()).toMatchObject([
      { Subject: `sitecensus ${name}: the audit failed`, Message: expect.stringContaining('404') },
    ]);
  });

  test('that a limit always cuts is compared with its last run, and starts afresh on another site', async () => {
    const site = await serveSite({ '/': anchors('/a'), '/a': anchors('/too-deep') });
    const { put, run, notices } = await scheduleOf(site, { maxDepth: 1 });
    const cut = await run(0);
    expect(await run(1)).toMatchObject({ stoppedBy: 'max-depth', baseline: cut.id });

    const other = await serveSite({ '/': anchors('/gone') });
    expect((await put({ urls: [other.origin] })).status).toBe(200);
    expect([(await run(2)).baseline, await notices()]).toEqual([undefined, []]);
  });

  test('is added, replaced, listed and removed with the command', async () => {
    const { name } = ownSchedule();
    const add = (...args) => runOnStack(['schedule', 'add', name, 'https://site.invalid/', '--word', 'net', ...args]);
    expect(await add('--cron', '0 6 1 * 1')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('cron: cannot limit both'),
    });
    expect((await add('--cron', '0 5 * * 0')).code).toBe(0);
    const { stdout } = await add('--cron', '30 6 * * 1', '--time-zone', 'Asia/Tokyo');
    expect(stdout.match(/Mon.*06:30/g)).toHaveLength(3);
    expect(await schedulerEntry(name)).toMatchObject({
      ScheduleExpression: 'cron(30 6 ? * 2 *)',
      ScheduleExpressionTimezone: 'Asia/Tokyo',
    });

    const listed = async () =>
      JSON.parse((await runOnStack(['schedule', 'list', '--json'])).stdout).filter((one) => one.name === name);
    expect(await listed()).toMatchObject([{ cron: '30 6 * * 1', settings: { words: ['net'] }, managedBy: 'api' }]);
    expect((await runOnStack(['schedule', 'remove', name])).code).toBe(0);
    expect([await listed(), (await runOnStack(['schedule', 'remove', name])).code]).toEqual([[], 2]);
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
