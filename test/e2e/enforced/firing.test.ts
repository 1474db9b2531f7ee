import { describe, expect, test } from 'vitest';
import { doctor } from '../../../shared/index.ts';
import { anchors, answer } from '../../support/site.ts';
import { cloudOfStack, deliverFiring } from '../inside-stack.ts';
import { schedule, show } from '../scheduling.ts';
import { call, deployed, ended, PATIENTLY, serveSite, skipOnGap } from '../stack.ts';

describe.skipIf(!deployed)('a schedule', () => {
  test('fires by itself, and a link that breaks is in one report and one notice', async (context) => {
    skipOnGap(context, 'schedules');
    const site = await serveSite({ '/': anchors('/prices', '/long-dead') });
    site.pages['/prices'] = () => (site.requestsFor('/prices').length === 1 ? 'ok' : answer(404));
    const notices = await schedule('minutely', site, '0 0 29 2 *');
    await deliverFiring('minutely', '2024-02-29T00:00:00Z');
    const first = await ended('minutely-20240229T000000Z');
    await call('PUT', '/schedules/minutely', { urls: [site.origin], cron: '* * * * *' });
    await expect.poll(async () => (await show('minutely')).lastStarted.crawlId, PATIENTLY).not.toBe(first.id);
    const second = await ended((await show('minutely')).lastStarted.crawlId);

    expect([first.summary.changes, second.baseline, second.summary.changes.newlyDead]).toEqual([
      undefined,
      first.id,
      1,
    ]);
    const changes = await (await fetch(second.files['changes.jsonl'])).text();
    expect(JSON.parse(changes)).toEqual({ change: 'newlyDead', url: `${site.origin}/prices` });
    const latest = await (await cloudOfStack()).store.read('schedules/minutely/latest/report.json');
    expect(JSON.parse(latest).id).toBe(second.id);

    const [notice, ...others] = await notices();
    expect([notice.Subject, others]).toEqual(['sitecensus minutely: 1 newly dead link, and more', []]);
    expect(notice.Message).toContain('1 of 2 pages lost');
    expect(notice.Message).toContain(`${site.origin}/prices`);
    expect(notice.Message).not.toContain('long-dead');
  });

  test("of the doctor's fires, so that it finds all well", async (context) => {
    skipOnGap(context, 'schedules');
    expect((await doctor(deployed.open.apiUrl)).checks.filter(({ result }) => result !== 'ok')).toEqual([]);
  });
});
