import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readLocalReport } from '../../shared/index.ts';
import { readFolder, runCommand, scratchFolder } from '../support/command.ts';
import { anchors } from '../support/site.ts';
import { filesIn, stored } from './fixtures.ts';

function copyOf(name) {
  const folder = join(scratchFolder(), name);
  cpSync(stored(name), folder, { recursive: true });
  return folder;
}

test.each(['report', 'stack/report'])('the stored %s opens whole, with its pages', async (name) => {
  const folder = stored(name);
  const report = await readLocalReport(folder);
  expect(report).toEqual(JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8')));
  expect([report.changes.newlyDead, report.trend.length]).toEqual([1, 2]);
  expect(await runCommand(['words', folder, 'net', 'fish'])).toEqual({
    code: 0,
    stdout: '3\tnet\n1\tfish\n',
    stderr: '',
  });
  const { stdout } = await runCommand(['page', folder, '/about.html']);
  expect(stdout).toBe('<title>About</title><p>The net, and the fish in the net.</p>');
});

test('a stored report serves as a baseline, and the new one takes its place', async () => {
  const site = join(scratchFolder(), 'site');
  mkdirSync(site);
  writeFileSync(join(site, 'index.html'), `<p>net</p>${anchors('about.html', 'news.html')}`);
  const out = copyOf('report');
  const before = readFolder(stored('report'));
  const { code } = await runCommand([
    'crawl',
    site,
    '--word',
    'net',
    '--no-external',
    '--baseline',
    before.folder,
    '--out',
    out,
  ]);

  const { report, row } = readFolder(out, 'http://site.localhost');
  expect(code).toBe(1);
  expect(report.changes).toMatchObject({
    newlyDead: 1,
    fixed: 0,
    words: { net: -2 },
    baseline: { id: before.report.id },
  });
  expect(report.trend.slice(0, -1)).toEqual(before.report.trend);
  expect(row('/news.html').deadSince).toBe(before.report.startedAt);
});

test('the scratch files of another version are refused in plain words, and left as they are', async () => {
  const folder = copyOf('interrupted');
  const { code, stderr } = await runCommand(['resume', folder]);
  expect([code, stderr]).toEqual([
    2,
    'sitecensus: This crawl was begun by another version of sitecensus, and cannot go on. Start it again.\n',
  ]);
  expect(filesIn(folder)).toEqual(filesIn(stored('interrupted')));
});
