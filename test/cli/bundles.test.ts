import { execFile } from 'node:child_process';
import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { BIN, crawlSite, scratchFolder } from '../support/command.ts';
import { anchors, range, serve } from '../support/site.ts';

function copyOfCommand() {
  const folder = scratchFolder();
  cpSync(dirname(BIN), folder, { recursive: true });
  symlinkSync(join(BIN, '../../../node_modules'), join(folder, 'node_modules'), 'junction');
  const run = async (...args) =>
    (await promisify(execFile)(process.execPath, ['sitecensus.js', ...args], { cwd: folder })).stdout;
  return { run, path: (name) => join(folder, name) };
}

test('a large page is read even if no thread can start', async () => {
  const { run, path } = copyOfCommand();
  rmSync(path('thread.js'));
  const site = await serve({ '/': `net ${' '.repeat(5_000_000)} net` });
  expect(JSON.parse(await run('crawl', site.origin, '--word=net', '--json')).words).toEqual({ net: 2 });
});

test('a page that takes all the memory costs neither the crawl nor the pages beside it', async () => {
  const paths = range(3, (index) => `/p${index}`);
  const huge = range(900_000, (index) => `<a href=?${index} id=a${index}>é</a>`).join('');
  const site = await serve({
    '/': anchors('/huge', ...paths),
    '/huge': huge,
    ...Object.fromEntries(paths.map((path) => [path, `net ${' '.repeat(5_000_000)}`])),
  });
  const env = { NODE_OPTIONS: '--max-old-space-size=64' };
  const { report, row } = await crawlSite(site, ['--word=net', '--concurrency=1', '--no-store'], { env });
  expect([row('/huge').reason, report.words]).toEqual(['crawler-error', { net: paths.length }]);
});
