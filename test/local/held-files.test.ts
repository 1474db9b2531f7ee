import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import timers from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { exportReport, localFolder, resume } from '../../shared/index.ts';
import { census } from '../support/census.ts';
import { fakeClock } from '../support/clock.ts';
import { readFolder, scratchFolder } from '../support/command.ts';
import { anchors, serve } from '../support/site.ts';

// Only Windows refuses to replace or remove a file that is open, so its refusal is put in here.
const windows = { refusal: (_path): string | false => false };
beforeEach(() => {
  for (const [syscall, at] of Object.entries({ renameSync: 1, rmSync: 0 })) {
    const real = fs[syscall];
    vi.spyOn(fs, syscall as 'rmSync').mockImplementation((...args) => {
      const code = windows.refusal(args[at]);
      if (code) throw Object.assign(new Error(code), { code, syscall });
      return real(...args);
    });
  }
  const sleep = timers.setTimeout;
  vi.spyOn(timers, 'setTimeout').mockImplementation((wait, ...rest) => sleep(wait === 100 ? 0 : wait, ...rest));
  syncBuiltinESMExports();
});
afterEach(() => {
  windows.refusal = () => false;
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

test.each(['EPERM', 'EACCES', 'EBUSY'])(
  'a scanner that holds each file for a moment (%s) is waited for',
  async (code) => {
    const site = await serve({ '/': anchors('/gone') });
    const { folder } = await census(site);
    const tries = new Map();
    windows.refusal = (path) => tries.set(path, (tries.get(path) ?? 0) + 1).get(path) % 3 > 0 && code;
    const { report } = await census(site, {}, { out: folder });
    expect([report.counts.dead, tries.get(join(folder, 'problems.csv'))]).toEqual([1, 3]);
  },
);

test.each(['problems.csv', 'report.json'])('%s, left open, is named, and resume ends the run', async (name) => {
  const site = await serve({ '/': anchors('/gone') });
  const { folder } = await census(site);
  site.pages['/'] = anchors('/gone', '/lost');
  windows.refusal = (path) => path === join(folder, name) && 'EPERM';
  const { message } = await census(site, {}, { out: folder }).catch((error) => error);
  expect(message).toContain(`${join(folder, name)} is open in another program`);
  expect(message).toContain(`run: sitecensus resume ${folder}`);

  windows.refusal = () => false;
  site.log.length = 0;
  expect((await resume(folder, { clock: fakeClock() })).report.counts.dead).toBe(2);
  expect([readFolder(folder, site.origin).report.counts.dead, site.log]).toEqual([2, []]);
  expect(fs.readFileSync(join(folder, 'problems.csv'), 'utf8')).toContain('/lost');
});

test('an export waits for a workbook that is open, and then names it', async () => {
  const { folder } = await census(await serve({ '/': 'Home' }));
  const path = join(scratchFolder(), 'census.xlsx');
  windows.refusal = (one) => one === path && 'EPERM';
  await expect(exportReport(localFolder(folder), path)).rejects.toThrow(`${path} is open in another program`);
  let refusals = 2;
  windows.refusal = (one) => one === path && refusals-- > 0 && 'EPERM';
  expect((await exportReport(localFolder(folder), path)).files).toEqual([path]);
});
