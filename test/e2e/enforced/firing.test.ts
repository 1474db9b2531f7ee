import { describe, expect, test } from 'vitest';
import { doctor } from '../../../shared/index.ts';
import { anchors, answer } from '../../support/site.ts';
import { cloudOfStack, listenForNotices } from '../inside-stack.ts';
import { ownSchedule } from '../scheduling.ts';
import { deployed, ended, PATIENTLY, serveSite, skipOnGap } from '../stack.ts';

describe.skipIf(!deployed)('a schedule', () => {
  test('fires by itself, and a link that breaks is in one report and one notice', async (context) => {
    skipOnGap(context, 'schedules');
    const site = await serveSite({ '/': anchors('/prices', '/long-dead') });
    site.pages['/prices'] = () => (site.requestsFor('/prices').length === 1 ? 'ok' : answer(404));
    const { name, put, run, show } = ownSchedule();
    const notices = await listenForNotices(name);
    await put({ urls: [site.origin] });
    const first = await run();
    await put({ urls: [site.origin], cron: '* * * * *' });
    await expect.poll(async () => (await show()).lastStarted.crawlId, PATIENTLY).not.toBe(first.id);
    const second = await ended((await show()).lastStarted.crawlId);

    expect([first.summary.changes, second.baseline, second.summary.changes.newlyDead]).toEqual([
      undefined,
      first.id,
      1,
    ]);
    const changes = await (await fetch(second.files['changes.jsonl'])).text();
    expect(JSON.parse(changes)).toEqual({ change: 'newlyDead', url: `${site.origin}/prices` });
    const latest = await (await cloudOfStack()).store.read(`schedules/${name}/latest/report.json`);
    expect(JSON.parse(latest).id).toBe(second.id);

    const [notice, ...others] = await notices();
    expect([notice.Subject, others]).toEqual([`sitecensus ${name}: 1 newly dead link, and more`, []]);
    expect(notice.Message).toContain('1 of 2 pages lost');
    expect(notice.Message).toContain(`${site.origin}/prices`);
    expect(notice.Message).not.toContain('long-dead');
  });

  test("of the doctor's fires, so that it finds all well", async (context) => {
    skipOnGap(context, 'schedules');
    expect((await doctor(deployed.open.apiUrl)).checks.filter(({ result }) => result !== 'ok')).toEqual([]);
  });
});
