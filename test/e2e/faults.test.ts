import { join } from 'node:path';
import { SFNClient, StopExecutionCommand } from '@aws-sdk/client-sfn';
import { describe, expect, test } from 'vitest';
import { recordOf } from '../aws/records.ts';
import { readFolder, scratchFolder, startCommand } from '../support/command.ts';
import { anchors, range } from '../support/site.ts';
import { cloudOfStack, executionsOf, invoke } from './inside-stack.ts';
import { call, deployed, ended, heldPage, ownName, PATIENTLY, runOnStack, serveSite, start } from './stack.ts';

/** The first 50 of its 300 pages answer, and the rest never do. */
async function stallingSite() {
  const site = await serveSite({ '/': anchors(...range(300, (n) => `/p${n}`)) });
  let answered = 0;
  for (let n = 0; n < 300; n++) site.pages[`/p${n}`] = () => (answered++ < 50 ? 'ok' : undefined);
  return { site, hasStalled: () => expect.poll(() => answered, PATIENTLY).toBeGreaterThan(50) };
}

describe.skipIf(!deployed)('a crawl that is stopped', () => {
  test('by "cancel" has a partial report, and frees its site', async () => {
    const { site, hasStalled } = await stallingSite();
    const id = await start(site, { timeout: 120 });
    await hasStalled();
    expect((await runOnStack(['fetch', id])).stderr).toContain('still running');
    expect((await runOnStack(['cancel', id])).stdout).toContain('is stopping');

    const { state, summary } = await ended(id);
    expect([state, summary.complete, summary.stoppedBy, summary.counts.urls]).toEqual([
      'cancelled',
      false,
      'cancelled',
      301,
    ]);
    expect([summary.kinds.html, summary.reasons.skipped]).toEqual([51, { cancelled: 250 }]);
    expect(await call('POST', `/crawls/${id}/cancel`)).toMatchObject({ status: 200, body: { state: 'cancelled' } });
    expect((await ended(await start(site, { maxDepth: 0 }))).state).toBe('done');
  });

  test('by Ctrl-C is cancelled on the stack, and its partial report is downloaded', async () => {
    const { site, hasStalled } = await stallingSite();
    const out = join(scratchFolder(), 'report');
    const command = startCommand(['crawl', site.origin, '--out', out, '--remote', deployed.open.apiUrl]);
    await hasStalled();
    command.child.kill('SIGINT');
    expect((await command.ended).code).toBe(2);
    const { report } = readFolder(out);
    expect([report.stoppedBy, (await ended(report.id)).state]).toEqual(['cancelled', 'cancelled']);
  });

  test('by its time limit is done, and says so', async () => {
    const { site } = await stallingSite();
    expect(await ended(await start(site, { maxTime: 30, timeout: 120 }))).toMatchObject({
      state: 'done',
      stoppedBy: 'max-time',
    });
  });
});

describe.skipIf(!deployed)('the sweeper', () => {
  test('leaves a running crawl alone, and fails it once its execution is stopped', async () => {
    const held = heldPage('ok');
    const site = await serveSite({ '/': held.page });
    const id = await start(site, { timeout: 120 });
    await expect.poll(() => site.requestsFor('/').length, PATIENTLY).toBe(1);
    await invoke('Sweeper', '{}');
    expect((await call('GET', `/crawls/${id}`)).body.state).toBe('running');

    const [{ executionArn }] = await executionsOf(id);
    await new SFNClient().send(new StopExecutionCommand({ executionArn }));
    // LocalStack calls it running until its function returns.
    held.release();
    await expect.poll(async () => (await executionsOf(id))[0].status, PATIENTLY).toBe('ABORTED');
    await invoke('Sweeper', '{}');
    expect(await ended(id)).toMatchObject({ state: 'failed', error: expect.stringContaining('ended with an error') });
    expect((await ended(await start(site))).state).toBe('done');
  });

  test('fails a crawl whose execution never started, once that is sure', async () => {
    const { registry } = await cloudOfStack();
    const open = (id, minutesAgo) => {
      const time = new Date(Date.now() - minutesAgo * 60_000).toISOString();
      return registry.open(recordOf(id, { hosts: [id], startedAt: time, updatedAt: time }));
    };
    const [justOpened, neverStarted] = [ownName('just-opened'), ownName('never-started')];
    await Promise.all([open(justOpened, 0), open(neverStarted, 10)]);
    await invoke('Sweeper', '{}');
    expect([(await registry.find(justOpened)).state, (await registry.find(neverStarted)).state]).toEqual([
      'running',
      'failed',
    ]);
  });
});
