import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { crawl, readLocalReport } from '../../shared/index.ts';
import { readFolder, runCommand, scratchFolder } from '../support/command.ts';
import { anchors, serve } from '../support/site.ts';
import { filesIn, RELEASES, stored } from './fixtures.ts';

function copyOf(name, release) {
  const folder = join(scratchFolder(), name);
  cpSync(stored(name, release), folder, { recursive: true });
  return folder;
}

const jsonOf = (folder) => JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8'));
const printed = async (...args) => (await runCommand(args)).stdout;

describe.each(RELEASES)('what %s wrote', (release) => {
  test.each(['report', 'stack/report'])('the stored %s opens whole, with its pages', async (name) => {
    const folder = stored(name, release);
    const report = await readLocalReport(folder);
    expect(report).toEqual(jsonOf(folder));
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
    const out = copyOf('report', release);
    const before = readFolder(stored('report', release));
    const { code } = await runCommand([
      'crawl',
      site,
      '--word',
      'net',
      ...(before.report.settings.external ? [] : ['--no-external']),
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
    const folder = copyOf('interrupted', release);
    const { code, stderr } = await runCommand(['resume', folder]);
    expect([code, stderr]).toEqual([
      2,
      'sitecensus: This crawl was begun by another version of sitecensus, and cannot go on. Start it again.\n',
    ]);
    expect(filesIn(folder)).toEqual(filesIn(stored('interrupted', release)));
  });

  test.each(['report', 'stack/report', 'interrupted'])('a new crawl takes the place of the stored %s', async (name) => {
    const [site, out] = [await serve({ '/': 'net' }), copyOf(name, release)];
    const { report } = await crawl({ urls: [site.origin] }, { out });
    expect(jsonOf(out).id).toBe(report.id);
    expect(Object.keys(filesIn(out)).filter((file) => file.includes('/'))).toEqual([
      'pages/00000.warc.gz',
      'pages/index-00000.cdxj',
    ]);
  });
});

describe('what c372565 was the first to write', () => {
  const release = 'c372565';

  test('documents, advice and a rendered page open whole', async () => {
    const folder = stored('rendered', release);
    expect(await readLocalReport(folder)).toEqual(jsonOf(folder));
    expect(await printed('words', folder, 'fish', 'herring')).toBe(
      '1\tfish\n1\therring\n1\tfish (in documents)\n0\therring (in documents)\n',
    );
    expect(await printed('page', folder, '/app.html', '--rendered')).toContain('The herring is drawn');
    expect(await printed('links', folder, '/about.html')).toContain('/guide.pdf');
  });

  test("a list's report opens whole", async () => {
    const folder = stored('list', release);
    expect(await readLocalReport(folder)).toEqual(jsonOf(folder));
    expect(await printed('words', folder, 'net')).toBe('2\tnet\n');
  });

  test('a report that was half moved is read whole, and `resume` finishes the move', async () => {
    const folder = copyOf('half-moved', release);
    const [before, report] = [filesIn(folder), jsonOf(join(folder, 'unfinished'))];
    expect(await readLocalReport(folder)).toEqual(report);
    expect(await printed('words', folder, 'net')).toBe('3\tnet\n');

    // Without its spec the run is over, whether or not this version could go on with it.
    rmSync(join(folder, 'unfinished/work/spec.json'));
    await runCommand(['resume', folder]);
    const moved = jsonOf(stored('half-moved', release)).incoming.map((name) => [
      name,
      before[`unfinished/${name}`] ?? before[name],
    ]);
    expect(filesIn(folder)).toEqual(Object.fromEntries(moved));
  });
});
