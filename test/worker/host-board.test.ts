import { expect, test } from 'vitest';
import { parseSettings } from '../../shared/settings/settings.ts';
import { runLeasedBatch } from '../../shared/worker/leased-batch.ts';
import { memoryCloud } from '../simulation/cloud.ts';
import { fakeClock } from '../support/clock.ts';
import { answer, serve } from '../support/site.ts';

/** Gives a function that has a new worker, in a lane of its own, ask `site` for one path. */
function workersFor(site) {
  const clock = fakeClock();
  const { store, ledger, objects } = memoryCloud();
  const backend = { store, ledger, clock, workPrefix: 'work/', tuning: { partSize: 10, lingerMs: 1 } };
  const { settings, secrets } = parseSettings({ urls: [site.origin], ignoreRobots: true, store: false });
  const spec = { id: 'x', startedAt: new Date().toISOString(), settings, allowedRanges: ['127.0.0.0/8'] };
  const known = { hosts: [new URL(site.origin).host], origins: [site.origin], pages: [`${site.origin}/`] };
  site.clock = clock;
  let id = 0;
  const ask = (path) => {
    const tasks = [{ taskId: ++id, url: site.origin + path }];
    const batch = { id, lane: `site-a-${id}`, share: { index: 0, of: 1 }, site: known, tasks };
    // The worker's deadline is no request to wait for.
    clock.hang();
    return runLeasedBatch(batch, backend, spec, secrets, { deadline: clock.now() + 900_000 });
  };
  return { ask, objects };
}

test('a site that one worker has given up is not asked by the next', async () => {
  const site = await serve({ '*': answer(502) });
  const { ask } = workersFor(site);
  await ask('/a');
  const requests = site.log.length;
  expect([await ask('/b'), site.log.length]).toEqual(['done', requests]);
});

test("one worker's slowdown holds for the next", async () => {
  let refusals = 0;
  const site = await serve({ '/b': 'x', '/a': () => (refusals++ < 4 ? answer(429) : 'x') });
  const { ask } = workersFor(site);
  await ask('/a');
  await ask('/b');
  expect(site.log.at(-1).time - site.log.at(-2).time).toBeGreaterThan(700);
});

test('workers write no news of a healthy site', async () => {
  const { ask, objects } = workersFor(await serve({ '/a': 'x' }));
  await ask('/a');
  await ask('/gone');
  expect([...objects.keys()].filter((key) => key.includes('hosts/'))).toEqual([]);
});
