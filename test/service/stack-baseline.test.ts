import { cpSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keptBaseline } from '../../shared/format/kept-baseline.ts';
import { readReport } from '../../shared/format/read-rows.ts';
import { DiskStore } from '../../shared/local/disk-store.ts';
import { beginRun } from '../../shared/service/life-cycle.ts';
import { followUp } from '../../shared/service/schedules/follow-up.ts';
import { scheduleSite } from '../../shared/service/schedules/schedule-site.ts';
import { chooseBaseline } from '../../shared/service/site.ts';
import { latestPrefix, reportPrefix, workPrefix } from '../../shared/service/store-layout.ts';
import { copyReport } from '../../shared/service/stored-report.ts';
import { census } from '../support/census.ts';
import { scratchFolder } from '../support/command.ts';
import { serve } from '../support/site.ts';

/** A bucket after one run of the schedule `weekly`. */
async function afterOneRun() {
  const root = scratchFolder();
  const namesIn = async (prefix) => (existsSync(join(root, prefix)) ? readdirSync(join(root, prefix)) : []);
  const store = Object.assign(new DiskStore(root), { namesIn });
  const { folder, report } = await census(await serve({ '/': 'Home' }), { owners: { law: ['/*'] } });
  const { id, settings } = report;
  const [own, latest] = [reportPrefix(id), latestPrefix('weekly')].map((prefix) => join(root, prefix));
  for (const place of [own, latest]) cpSync(folder, place, { recursive: true });
  const choose = (more = {}) =>
    chooseBaseline(scheduleSite(store, 'weekly', { settings, loggedIn: false, ...more }, id));
  return { store, id, settings, own, latest, choose };
}

test('a schedule is compared with its last run only if that is alike', async () => {
  const { id, settings, choose } = await afterOneRun();
  expect(await choose()).toMatchObject({ baseline: { id, name: reportPrefix(id) }, notes: [] });
  for (const more of [{ loggedIn: true }, { settings: { ...settings, exclude: ['/a'] } }, { list: { rows: [] } }])
    expect(await choose(more)).toEqual({ notes: [] });
});

test("where that run's report is damaged or gone, the schedule's copy serves", async () => {
  const { id, own, choose } = await afterOneRun();
  const baseline = expect.objectContaining({ id, name: latestPrefix('weekly') });
  writeFileSync(join(own, 'urls.jsonl'), '{');
  expect(await choose()).toEqual({ baseline, notes: [expect.stringContaining('urls.jsonl is damaged')] });
  rmSync(own, { recursive: true });
  expect(await choose()).toEqual({ baseline, notes: [] });
});

test('a crawl keeps its baseline', async () => {
  const { store, id, settings, own, choose } = await afterOneRun();
  const next = { store, workPrefix: workPrefix('next') };
  expect(await keptBaseline(next)).toBeNull();
  await beginRun(next, { settings }, (await choose()).baseline, (...files) => copyReport(store, ...files));
  rmSync(own, { recursive: true });
  expect((await readReport(await keptBaseline(next), 'It')).id).toBe(id);
});

test("a schedule's latest report has the pages of today's owners, and no others", async () => {
  const { store, id, own, latest } = await afterOneRun();
  cpSync(join(own, 'owners/law.html'), join(latest, 'owners/former.html'));
  cpSync(join(own, 'owners/law.html'), join(own, 'owners/Zoë.html'));
  await followUp({ store, scheduleNotes: { read: async () => ({}), note() {} } }, 'weekly', id, { complete: true });
  expect(readdirSync(join(latest, 'owners')).sort()).toEqual(['Zoë.html', 'law.html']);
});
