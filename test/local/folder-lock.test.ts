import { readdirSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { crawl } from '../../shared/index.ts';
import { FolderLock } from '../../shared/local/folder-lock.ts';
import { scratchFolder } from '../support/command.ts';
import { anchors, range, serve } from '../support/site.ts';

/** The lock of a process in another container that has this one's id. */
const ABROAD = `sitecensus-elsewhere-${process.pid}-1-a.lock`;

test('of runs that start at the same instant, exactly one gets the folder', async () => {
  const folder = scratchFolder();
  const tries = await Promise.allSettled(range(8, () => FolderLock.take(folder, 'out')));
  const [winners, losers] = ['fulfilled', 'rejected'].map((end) => tries.filter(({ status }) => status === end));
  await winners[0].value.release();
  expect(losers.map(({ reason }) => reason.message)).toEqual(
    range(7, () => `out is in use by another crawl (process ${process.pid}).`),
  );
});

test('a run in another container keeps the folder for as long as it shows life', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, ABROAD), '.');
  const beating = setInterval(() => writeFileSync(join(folder, ABROAD), '.'), 100);
  onTestFinished(() => clearInterval(beating));
  await expect(FolderLock.take(folder, 'out')).rejects.toThrow('in another container');
  expect(readdirSync(folder)).toEqual([ABROAD]);

  clearInterval(beating);
  const nearlyOver = new Date(Date.now() - 29_500);
  utimesSync(join(folder, ABROAD), nearlyOver, nearlyOver);
  const lock = await FolderLock.take(folder, 'out');
  expect(readdirSync(folder)).not.toContain(ABROAD);
  await lock.release();
});

test.runIf(process.platform === 'linux')(
  'a dead run does not hold the folder through a process that got its id',
  async () => {
    const folder = scratchFolder();
    const first = await FolderLock.take(folder, 'out');
    const [name] = readdirSync(folder);
    renameSync(join(folder, name), join(folder, name.replace(/-\d+(-\w+\.lock)$/, '-1$1')));
    await first.release();
    const second = await FolderLock.take(folder, 'out');
    expect(readdirSync(folder)).toHaveLength(1);
    await second.release();
  },
);

test('a run that has lost the folder stops, and publishes nothing', async () => {
  const out = scratchFolder();
  const takeOver = () => {
    const lock = readdirSync(join(out, 'unfinished')).find((name) => name.endsWith('.lock'));
    renameSync(join(out, 'unfinished', lock), join(out, 'unfinished', ABROAD));
    return 'x';
  };
  const site = await serve({ '/': anchors('/a'), '/a': takeOver });
  await expect(crawl({ urls: [site.origin] }, { out })).rejects.toThrow('taken over');
  expect(readdirSync(out)).toEqual(['unfinished']);
});
