import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { localFolder, query } from '../../shared/index.ts';
import { runCommand, scratchFolder } from '../support/command.ts';
import { stored } from './fixtures.ts';

const SQL = 'SELECT count(*) AS n FROM links JOIN urls USING (url)';

describe.runIf(process.platform === 'linux')('the cache of indexes', () => {
  let [home, report] = ['', ''];
  const inCache = (name = '') => join(home, 'sitecensus/indexes', name);
  const entries = () => fs.readdirSync(inCache());

  /** The count, and whether an index had to be built for it. */
  async function ask(folder = report, sql = SQL) {
    let [count, wasBuilt] = [null, false];
    for await (const row of query(localFolder(folder), sql, { onProgress: () => (wasBuilt = true) })) count = row.n;
    return [count, wasBuilt];
  }

  beforeEach(() => {
    [home, report] = [scratchFolder(), scratchFolder()];
    fs.cpSync(stored('report'), report, { recursive: true });
    vi.stubEnv('XDG_CACHE_HOME', home);
    onTestFinished(() => void vi.unstubAllEnvs().useRealTimers());
  });

  test('an index is built once, for the user alone', async () => {
    expect([await ask(), await ask()]).toEqual([
      [2, true],
      [2, false],
    ]);
    const modes = ['', ...entries()].map((name) => fs.statSync(inCache(name)).mode & 0o777);
    expect(modes).toEqual([0o700, 0o600]);
  });

  test('a question that names no links reads no page', async () => {
    fs.truncateSync(join(report, 'pages/00000.warc.gz'), 100);
    expect(await ask(report, 'SELECT count(*) AS n FROM urls WHERE status = 404')).toEqual([1, false]);
  });

  test('a report that has changed gets a new one', async () => {
    const dead = `${SQL} WHERE status = 404`;
    const file = join(report, 'urls.jsonl');
    expect(await ask(report, dead)).toEqual([1, true]);
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(':404', ':410'));
    expect(await ask(report, dead)).toEqual([0, true]);
    fs.rmSync(join(report, 'pages'), { recursive: true });
    expect(await ask()).toEqual([0, false]);
  });

  test.each([
    ['emptied', () => '', false],
    [
      'given another text',
      (bytes) => Buffer.from(bytes.toString('latin1').replace('about.', 'abcde.'), 'latin1'),
      false,
    ],
    ['spoilt at its start by the disk', (bytes) => bytes.fill(7, 0, 200), true],
    ['spoilt further on by the disk', (bytes) => bytes.fill(7, 16_384), true],
  ])('one that was %s is built again', async (_, damage, keepsTime) => {
    await ask();
    const file = inCache(entries()[0]);
    const { mtime } = fs.statSync(file);
    fs.writeFileSync(file, damage(fs.readFileSync(file)));
    if (keepsTime) fs.utimesSync(file, mtime, mtime);
    expect([await ask(), await ask()]).toEqual([
      [2, true],
      [2, false],
    ]);
  });

  test('commands build and read it at once, also while another is in the midst of its answer', async () => {
    const together = () => Promise.all([1, 2, 3].map(() => runCommand(['query', report, SQL])));
    const answers = Array(3).fill({ code: 0, stdout: 'n\n2\n', stderr: '' });
    expect(await together()).toEqual(answers);
    expect(entries()).toHaveLength(1);
    const reader = query(localFolder(report), 'SELECT url FROM links');
    await reader.next();
    expect(await ask()).toEqual([2, false]);
    await reader.return(undefined);
  });

  test('a killed build leaves nothing in the way, and nothing for long', async () => {
    const script = `
      const { query, localFolder } = await import('./shared/index.ts');
      const onProgress = () => process.kill(process.pid, 'SIGKILL');
      await query(localFolder(process.argv[1]), 'SELECT 1 FROM links', { onProgress }).next();`;
    const { signal } = spawnSync(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script, report]);
    expect([signal, entries().length > 0]).toEqual(['SIGKILL', true]);
    expect([await ask(), entries().length]).toEqual([[2, true], 1]);
  });

  test('those that were used longest ago make room, and all go after two weeks', async () => {
    await ask();
    const [own] = entries();
    fs.writeFileSync(inCache('huge.sqlite'), '');
    fs.truncateSync(inCache('huge.sqlite'), 4e9);
    await ask(stored('stack/report'));
    expect(
      entries()
        .map((name) => name === own)
        .sort(),
    ).toEqual([false, true]);
    expect(entries()).not.toContain('huge.sqlite');
    vi.setSystemTime(Date.now() + 15 * 24 * 3600 * 1000);
    await ask();
    expect(entries().filter((name) => name !== own)).toEqual([]);
  });

  test('without a cache, a question is still answered and nothing stays', async () => {
    vi.stubEnv('XDG_CACHE_HOME', join(report, 'report.json')).stubEnv('TMPDIR', home);
    expect([await ask(), await ask(), fs.readdirSync(home)]).toEqual([[2, true], [2, true], []]);
  });

  test('a damaged report is named as such, and gets no index', async () => {
    fs.truncateSync(join(report, 'pages/00000.warc.gz'), 100);
    await expect(ask()).rejects.toThrow('00000.warc.gz is damaged');
    expect(entries()).toEqual([]);
    fs.writeFileSync(join(report, 'problems.jsonl'), '{');
    await expect(ask()).rejects.toThrow("The report's problems.jsonl is damaged");
  });
});
