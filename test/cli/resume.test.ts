import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, readFolder, runCommand, scratchFolder, startCommand } from '../support/command.ts';
import { anchors, answer, range, serve } from '../support/site.ts';

const PAGES = 2000;

/** `site.atRequest[n]` is called when the nth request comes. */
async function longSite() {
  const site = await serve({
    '/': anchors(...range(200, (index) => `/p${index}`)),
    '*': ({ url }) => {
      site.atRequest[site.log.length]?.();
      const index = Number(url.slice(2));
      return index < PAGES ? `<p>net</p>${anchors(`/p${index + 200}`)}` : answer(404);
    },
  });
  site.atRequest = {};
  return site;
}

const crawlArguments = (site) => ['crawl', site.origin, '--out', 'out', '--word', 'net', '--concurrency', '32'];

function expectWhole(cwd) {
  const { report, urls, warc } = readFolder(join(cwd, 'out'));
  expect([report.words.net, report.counts.dead, urls.length, report.complete]).toEqual([PAGES, 200, PAGES + 201, true]);
  const stored = warc().match(/(?<=^WARC-Target-URI: )\S+/gm);
  expect([stored.length, new Set(stored).size]).toEqual([PAGES + 1, PAGES + 1]);
  expect(existsSync(join(cwd, 'out/unfinished'))).toBe(false);
}

test('a crawl that is killed twice loses nothing, counts nothing twice, and asks little again', async () => {
  const [site, cwd] = [await longSite(), scratchFolder()];
  let run = startCommand(crawlArguments(site), { cwd });
  site.atRequest[900] = site.atRequest[1900] = () => run.child.kill('SIGKILL');
  await run.ended;
  appendFileSync(join(cwd, 'out/unfinished/pages/00000.warc.gz'), 'a torn record');
  run = startCommand(['resume', 'out'], { cwd });
  await run.ended;
  expect((await runCommand(['resume', 'out'], { cwd })).code).toBe(1);
  expectWhole(cwd);
  expect(site.log.length).toBeLessThan(PAGES + 204 + 2 * 500);
  expect(await runCommand(['resume', 'out'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is finished'),
  });
});

test('Ctrl-C leaves a partial report that says so, and that can be resumed', async () => {
  const [site, cwd] = [await longSite(), scratchFolder()];
  const run = startCommand(crawlArguments(site), { cwd });
  site.atRequest[700] = () => run.child.kill('SIGINT');
  expect(await run.ended).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('partial'),
    stderr: expect.stringContaining('sitecensus resume'),
  });
  const { report } = readFolder(join(cwd, 'out'));
  expect([report.complete, report.stoppedBy, Object.keys(report.reasons.skipped)]).toEqual([
    false,
    'cancelled',
    ['cancelled'],
  ]);
  expect(report.kinds.html).toBeGreaterThan(500);

  expect((await runCommand(['resume', 'out'], { cwd })).code).toBe(1);
  expectWhole(cwd);
});

test('a running, cancelled or failed crawl leaves the earlier report as it was', async () => {
  const [site, cwd] = [await serve({ '/': anchors('/a'), '/a': 'x' }), scratchFolder()];
  await runCommand(crawlArguments(site), { cwd });
  const earlier = readFolder(join(cwd, 'out'));

  const run = startCommand(crawlArguments(site), { cwd });
  await new Promise((asked) => Object.assign(site.pages, { '/a': () => void asked() }));
  expect((await runCommand(crawlArguments(site), { cwd })).stderr).toContain('in use by another crawl');
  run.child.kill('SIGINT');
  expect((await run.ended).stdout).toContain(join('out', 'unfinished', 'report.html'));
  site.pages['/'] = answer(404);
  expect((await runCommand(crawlArguments(site), { cwd })).code).toBe(2);
  expect(readFolder(join(cwd, 'out')).report).toEqual(earlier.report);
  expect(readdirSync(join(cwd, 'out/pages'))).toEqual(['00000.warc.gz', 'index-00000.cdxj']);
});

test.skipIf(process.platform === 'win32')(
  'a crawl whose writes start to fail says so, and can be resumed',
  async () => {
    const [site, cwd] = [await longSite(), scratchFolder()];
    const limited = spawn(
      'sh',
      ['-c', 'ulimit -f 400 && exec "$@"', 'sh', process.execPath, BIN, ...crawlArguments(site)],
      { cwd },
    );
    const [[code], stderr] = await Promise.all([once(limited, 'exit'), limited.stderr.toArray()]);
    expect([code, stderr.join('')]).toEqual([
      2,
      expect.stringMatching(/^sitecensus: Cannot write to .* sitecensus resume .*\n$/m),
    ]);
    expect((await runCommand(['resume', 'out'], { cwd })).code).toBe(1);
    expectWhole(cwd);
  },
);
