import { describe, expect, test } from 'vitest';
import { firstState } from '../../shared/service/steps/execution-state.ts';
import { recordOf } from '../aws/records.ts';
import { anchors } from '../support/site.ts';
import { cloudOfStack, executionsOf } from './inside-stack.ts';
import { deployed, ended, ownName, PATIENTLY, serveSite, start } from './stack.ts';

describe.skipIf(!deployed)('a step that fails at every try', () => {
  test('ends the crawl as failed, with the report of what is known', async () => {
    const { store } = await cloudOfStack();
    const site = await serveSite({
      '/': anchors('/a'),
      // After the crash Plan can't open the secrets again, and it needs none to wind the crawl up.
      async '/a'() {
        await store.write(`work/${await starting}/sealed-secrets`, Buffer.from('damaged'));
        return anchors('/crashes-its-worker');
      },
    });
    const starting = start(site, { headers: { cookie: 'a=1' } });
    const { state, summary } = await ended(await starting);
    expect([state, summary.stoppedBy, summary.counts.urls]).toEqual(['failed', 'error', 3]);
  });

  test('in the small function goes to the large one, as a large frontier does at once', async () => {
    const { registry, executions } = await cloudOfStack();
    const now = new Date().toISOString();
    const tasksOf = async (id, planBytes) => {
      await registry.open(recordOf(id, { hosts: [id], startedAt: now, updatedAt: now }));
      await executions.start({ ...firstState(id), failing: true, planBytes });
      await ended(id);
      const [{ events }] = await executionsOf(id);
      return events.flatMap((event) => (event.type === 'TaskStateEntered' ? event.stateEnteredEventDetails.name : []));
    };
    expect(await Promise.all([tasksOf(ownName('small'), 1e6), tasksOf(ownName('large'), 1e9)])).toEqual([
      ['Small Plan', 'Plan', 'Give up'],
      ['Plan', 'Give up'],
    ]);
  });

  test('fails the crawl and frees its site, where no report is possible', async () => {
    const { registry, executions } = await cloudOfStack();
    const now = new Date().toISOString();
    const id = ownName('without-files');
    const record = recordOf(id, { hosts: [id], startedAt: now, updatedAt: now });
    await registry.open(record);
    await executions.start({ ...firstState(record.id), failing: true });
    expect(await ended(record.id)).toMatchObject({ state: 'failed', error: expect.stringContaining('logs') });
    await expect.poll(async () => (await executionsOf(record.id))[0].status, PATIENTLY).toBe('FAILED');
    expect((await registry.open({ ...record, id: ownName('next') })).result).toBe('opened');
  });
});
