import { describe, expect, test } from 'vitest';
import { fetchFromStack } from '../../shared/client/crawl-on-stack.ts';
import { findStoredLinks, findStoredWords, localFolder } from '../../shared/index.ts';
import { reportEntries } from '../../shared/local/report-files.ts';
import { filesAt } from '../../shared/service/stored-report.ts';
import { census } from '../support/census.ts';
import { readFolder, scratchFolder } from '../support/command.ts';
import { EFFECTS, obeyed, pagesFor, settingsOf } from '../support/option-effects.ts';
import { answer, movedTo } from '../support/site.ts';
import { withoutTiming } from '../support/timing.ts';
import { cloudOfStack, schedulerEntry } from './inside-stack.ts';
import { ownSchedule } from './scheduling.ts';
import { deployed, ended, serveSite, start } from './stack.ts';

async function fetched(id, site) {
  await ended(id);
  const { folder } = await fetchFromStack(deployed.open.apiUrl, id, { out: scratchFolder(), pages: true });
  return readFolder(folder, site.origin);
}

/** What the commands that read a report folder make of it. */
async function answersFrom({ folder, report, text, rows }, { origin }) {
  const stored = report.settings.store && localFolder(folder);
  const answers = {
    files: (await reportEntries(folder)).filter((name) => !name.startsWith('pages/')),
    texts: [text('problems.csv'), text('summary.md'), text('documents.csv'), text('hosts.csv')],
    advice: rows('advice.jsonl').filter(({ rule }) => rule !== 'slow-page'),
    sarif: JSON.parse(text('report.sarif')).runs[0].results.map(({ level, message }) => [level, message]),
    where: stored && (await findStoredWords(stored, ['net'])),
    links: stored && (await findStoredLinks(stored, '/')),
  };
  return JSON.parse(withoutTiming(JSON.stringify(answers)).replaceAll(new URL(origin).host, 'site'));
}

describe.skipIf(!deployed)('the same product in both homes', () => {
  test.for(EFFECTS)('options %$ are obeyed through the API and in a schedule', async (effects) => {
    const [schedule, settings, other] = [ownSchedule(), settingsOf(effects), await serveSite({ '/': 'ok' })];
    const [called, scheduled, local] = await Promise.all([0, 1, 2].map(() => serveSite(pagesFor(other.origin))));
    await schedule.put({ ...settings, urls: [scheduled.origin] });
    const ids = [await start(called, settings), await schedule.fire()];
    const expected = await answersFrom(await census(local, settings), local);
    for (const [place, site] of [called, scheduled].entries()) {
      const run = await fetched(ids[place], site);
      expect(obeyed(effects, run, site)).toEqual(Object.keys(effects));
      expect(await answersFrom(run, site)).toEqual(expected);
    }
    const latest = await filesAt((await cloudOfStack()).store, `schedules/${schedule.name}/latest/`);
    expect(latest.sort()).toEqual(expected.files);
  });

  test("a schedule checks a list, keeps its rows' secrets, and is compared only with checks of that list", async () => {
    const site = await serveSite({ '/old': movedTo('/new'), '/new': 'ok', '/signed?token=s3cret-value': 'ok' });
    const list = { file: 'old.csv', text: '/old,/elsewhere\n/signed?token=s3cret-value,\n' };
    const schedule = ownSchedule();
    const put = (more) => schedule.put({ list: { ...list, ...more }, baseUrl: site.origin });
    expect((await put()).body.list).toEqual({ file: 'old.csv', rows: 2 });
    expect((await schedulerEntry(schedule.name)).Target.Input).not.toContain('s3cret');

    const first = await schedule.run();
    expect([first.summary.counts.dead, first.summary.gate.failedByType]).toEqual([0, { 'wrong-target': 1 }]);
    expect(site.log.map(({ path }) => path)).not.toContain('/');
    site.pages['/old'] = answer(404);
    await put();
    expect((await schedule.run(1)).summary.changes.newlyDead).toBe(1);
    await put({ file: 'other.csv' });
    expect(await schedule.run(2)).not.toHaveProperty('baseline');
  });
});
