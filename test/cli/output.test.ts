import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BIN, crawlSite, scratchFolder } from '../support/command.ts';
import { serve } from '../support/site.ts';

/** `script` runs the command as "$@". */
const inShell = (script, args) =>
  new Promise((resolve) => {
    const options = { cwd: scratchFolder(), env: { ...process.env, GITHUB_ACTIONS: '' } };
    execFile(
      'bash',
      ['-o', 'pipefail', '-c', script, '-', process.execPath, BIN, ...args],
      options,
      (error, _, stderr) => resolve({ code: error?.code ?? 0, stderr }),
    );
  });

const longPage = async () => (await crawlSite(await serve({ '/': 'net '.repeat(200_000) }))).folder;

test.runIf(existsSync('/dev/full'))('a full disk behind standard output is exit 2, and is said once', async () => {
  const site = await serve({ '/': 'Home' });
  for (const args of [['--version'], ['crawl', site.origin], ['page', await longPage(), '/']]) {
    const { code, stderr } = await inShell('"$@" > /dev/full', args);
    expect([code, stderr.match(/could not be written: ENOSPC/g)?.length]).toEqual([2, 1]);
  }
});

test('so is a file that takes only the start of the output', async () => {
  const { code, stderr } = await inShell('ulimit -f 100; "$@" > page.html', ['page', await longPage(), '/']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('could not be written: EFBIG')]);
});

test('a reader that closes the pipe is no error', async () => {
  expect(await inShell('"$@" | head -c 1', ['page', await longPage(), '/'])).toEqual({ code: 0, stderr: '' });
});
