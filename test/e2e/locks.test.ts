import { describe, expect, test } from 'vitest';
import { anchors, movedTo } from '../support/site.ts';
import { ownSchedule } from './scheduling.ts';
import { call, deployed, ended, heldPage, PATIENTLY, serveSite, start } from './stack.ts';

describe.skipIf(!deployed)('a host that a start URL redirects to', () => {
  test('is locked against a crawl that starts there, and a firing that is redirected there', async () => {
    const held = heldPage('ok');
    const site = await serveSite({ '/': anchors('/held'), '/held': held.page });
    const hook = await serveSite({ '/': 'ok' });
    const [old, older] = await Promise.all([0, 1].map(() => serveSite({ '/': movedTo(`${site.origin}/`) })));
    const { host } = new URL(site.origin);
    const id = await start(old);
    await expect.poll(() => site.requestsFor('/held').length, PATIENTLY).toBe(1);
    expect(await call('POST', '/crawls', { urls: [site.origin] })).toMatchObject({
      status: 409,
      body: { crawlId: id },
    });

    const schedule = ownSchedule();
    await schedule.put({ urls: [older.origin], notify: hook.origin });
    expect(await schedule.run()).toMatchObject({
      state: 'failed',
      blockedBy: { host, crawlId: id },
      error: `A start URL redirects to ${host}, which is being crawled already, by crawl ${id}.`,
    });
    const { lastSkipped, lastStarted } = await schedule.show();
    expect([lastSkipped.because, lastSkipped.at > lastStarted.at]).toEqual([expect.stringContaining(id), true]);
    expect([site.requestsFor('/held').length, hook.log]).toEqual([1, []]);

    held.release();
    expect(await ended(id)).toMatchObject({ state: 'done', hosts: [new URL(old.origin).host], redirectHosts: [host] });
  });
});
