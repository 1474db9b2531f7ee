import { Scheduler } from '@aws-sdk/client-scheduler';
import { describe, expect, test } from 'vitest';
import { scheduleStore } from '../../shared/aws/schedule-store.ts';
import { doctor } from '../../shared/index.ts';
import { createApi } from '../../shared/service/api/api.ts';
import { cloudOfStack, invoke, logOf, schedulerEntry } from './inside-stack.ts';
import { call, deployed, ended, PATIENTLY, runOnStack } from './stack.ts';

const resultsOf = ({ checks }) => Object.fromEntries(checks.map(({ name, result }) => [name, result]));

describe.skipIf(!deployed)('the doctor', () => {
  test('serves several callers at once, needs no allow-list, passes no guard, and leaves nothing in the lists', async () => {
    const { guarded: stack, rendering, open } = deployed;
    const [command, second, fullest] = await Promise.all([
      runOnStack(['doctor'], stack),
      doctor(stack.apiUrl),
      doctor((rendering ?? open).apiUrl),
    ]);
    const schedule = deployed.isLocalStack ? 'skipped +schedule .*LocalStack' : 'ok +schedule ';
    expect(command.stdout).toMatch(
      new RegExp(`^ok +crawl .*\nskipped +network .*private.*\n${schedule}.*\n\nAll is well.\n$`, 'm'),
    );
    expect([command.code, second.ok]).toEqual([0, true]);
    for (const list of ['/crawls', '/schedules'])
      expect(JSON.stringify((await call('GET', list, undefined, { stack })).body)).not.toContain('trial');

    expect(fullest.checks.filter(({ result }) => result !== 'ok')).toMatchObject(
      deployed.isLocalStack ? [{ name: 'schedule', result: 'skipped' }] : [],
    );
    expect(JSON.stringify(fullest).includes('one in a browser')).toBe(rendering !== null);
  });

  test('knows a wrong stage, and a path after the stage', async () => {
    for (const address of [deployed.open.apiUrl.replace('/v1/', '/prod/'), `${deployed.open.apiUrl}crawls`])
      expect(resultsOf(await doctor(address))).toMatchObject({ address: 'failed', crawl: 'skipped' });
  });

  test('has a trial that needs a worker, is no baseline, and starts nothing once ended', async () => {
    const { id } = (await call('POST', '/trials', {})).body;
    await ended(id);
    await expect.poll(() => logOf('Worker'), PATIENTLY).toContain(id);
    const { status, body } = await call('POST', '/crawls', { urls: ['site.invalid'], baseline: id });
    expect([status, body.key]).toEqual([400, 'baseline']);

    // By the stack's own clock the schedule could fire, and delete itself, before it is looked at.
    const cloud = await cloudOfStack();
    const clock = { ...cloud.clock, now: () => Date.parse('2099-01-01T00:00:00Z') };
    const api = createApi({ ...cloud, clock }, scheduleStore(new Scheduler(), cloud.deployment.scheduleGroup));
    expect((await api.request(`/trials/${id}/schedule`, { method: 'POST' })).status).toBe(202);
    const { Target, ActionAfterCompletion, ScheduleExpression } = await schedulerEntry(id);
    expect([ActionAfterCompletion, ScheduleExpression]).toEqual(['DELETE', 'at(2099-01-01T00:00:05)']);
    expect((await call('DELETE', `/trials/${id}`)).status).toBe(204);
    await expect(schedulerEntry(id)).rejects.toMatchObject({ name: 'ResourceNotFoundException' });
    await invoke('Trigger', Target.Input.replace('<aws.scheduler.scheduled-time>', '2028-02-29T00:00:00Z'));
    expect(await cloud.registry.find(`${id}-20280229T000000Z`)).toBeNull();
  });
});
