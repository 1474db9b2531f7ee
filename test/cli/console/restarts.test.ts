import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runCommand, scratchFolder } from '../../support/command.ts';
import { filesIn, nameOf, SOON, startConsole } from '../../support/console.ts';
import { anchors, range, serve } from '../../support/site.ts';

test('changes at once all hold, a kill loses none, and a missed run is made up for once', async () => {
  const [cwd, pages] = [scratchFolder(), { '/': anchors('/gone', '/slow'), '/slow': () => {} }];
  const [site, before] = [await serve(pages), await startConsole(cwd)];
  onTestFinished(() => before.stop('SIGKILL'));
  const [name, at] = [nameOf(site), `/sites/${nameOf(site)}`];
  await before.call('POST', '/sites', { address: site.origin });
  await Promise.all([
    before.call('PATCH', at, { settings: { words: ['go'] } }),
    before.call('PATCH', at, { cron: '@yearly', settings: { timeout: 50 } }),
    ...['/gone', ...range(15, (index) => `/other/${index}`)].map((url) =>
      before.call('POST', `${at}/acceptances`, { url: site.origin + url, reason: 'Known' }),
    ),
  ]);
  const { id } = (await before.call('POST', `${at}/runs`)).body;
  expect((await before.call('POST', `${at}/runs`)).status).toBe(409);
  await expect.poll(() => site.requestsFor('/slow').length, SOON).toBe(1);
  await before.stop('SIGKILL');

  pages['/slow'] = 'Here';
  const [timetable] = filesIn(join(cwd, 'sitecensus-reports/@console/timetable'));
  writeFileSync(
    timetable,
    JSON.stringify({ ...JSON.parse(readFileSync(timetable, 'utf8')), dueAt: '2020-01-01T00:00:00Z' }),
  );
  const after = await startConsole(cwd);
  onTestFinished(() => after.stop());
  await expect
    .poll(async () => (await after.get(at)).runs.map(({ state }) => state), SOON)
    .toEqual(['done', 'cancelled']);
  const { runs, accept, settings, nextRun } = await after.get(`/sites/${name}`);
  expect([runs[1].id, accept.length, settings, Date.parse(nextRun) > Date.now()]).toMatchObject([
    id,
    16,
    { words: ['go'], timeout: 50 },
    true,
  ]);
  expect((await after.get(`/crawls/${runs[0].id}`)).summary).toMatchObject({
    gate: { failed: 0, accepted: 1 },
    words: { go: 2 },
  });
});

test("each release's reports open, and list names them", async () => {
  const cwd = scratchFolder();
  const stored = readdirSync('test/stored', { recursive: true }).filter((path) =>
    /(?<!unfinished.)report\.json$/.test(path),
  );
  mkdirSync(join(cwd, 'sitecensus-reports'));
  for (const [index, path] of stored.entries())
    cpSync(join('test/stored', path, '..'), join(cwd, `sitecensus-reports/old/${index}`), { recursive: true });
  const app = await startConsole(cwd);
  onTestFinished(() => app.stop());
  let opened = 0;
  for (const { name } of (await app.get('/sites')).sites) {
    for (const { id } of (await app.get(`/sites/${name}`)).runs) {
      for (const part of ['overview', 'problems', 'documents', 'files'])
        expect((await app.get(`/sites/${name}/${part}?run=${id}`)).message, `${id} ${part}`).toBeUndefined();
      opened++;
    }
  }
  expect([opened, JSON.parse((await runCommand(['list', '--json', '--limit=99'], { cwd })).stdout).length]).toEqual([
    stored.length,
    stored.length,
  ]);
  expect(opened).toBeGreaterThan(1);
});
