import { expect, test } from 'vitest';
import { Planner } from '../../shared/plan/planner.ts';
import { FIRST_CURSOR } from '../../shared/plan/waiting.ts';
import { DEFAULT_TUNING } from '../../shared/service/deployment.ts';
import { parseSettings } from '../../shared/settings/settings.ts';
import { runLeasedBatch } from '../../shared/worker/leased-batch.ts';
import { memoryCloud } from '../simulation/cloud.ts';
import { anchors, range, serve, typed } from '../support/site.ts';

const CHAIN = Object.fromEntries(range(6, (n) => [`/chain${n}`, `Link ${n} ${anchors(`/chain${(n + 1) % 6}`)}`]));

/** The queue delivers one message each time that Plan has to wait. A `clash` is a lane that Plan took from the queue. */
async function crawlWithSlowQueue(pages, { refusals = 0 } = {}) {
  const site = await serve({ ...CHAIN, ...pages });
  const { settings, secrets } = parseSettings({ urls: [site.origin], store: false });
  const { messages, store, queue, ledger, clock } = memoryCloud();
  const startedAt = new Date(clock.now()).toISOString();
  const spec = { id: 'x', startedAt, settings, loggedIn: false, allowedRanges: ['127.0.0.0/8'] };
  const backend = { store, queue, ledger, clock, workPrefix: 'work/', tuning: DEFAULT_TUNING };
  const work = (batch) => runLeasedBatch(batch, backend, spec, secrets, { deadline: clock.now() + 60_000 });
  const [clashes, fetchedByPlan] = [[], []];
  async function runHere(batch) {
    if (batch.id > 1 && refusals-- > 0) return 'lane-busy';
    if (messages.some(({ lane }) => lane === batch.lane)) clashes.push(batch.id);
    fetchedByPlan.push(...batch.tasks.map(({ url }) => new URL(url).pathname));
    return work(batch);
  }

  const planner = new Planner(backend, spec);
  let status = { state: 'fetching', cursor: FIRST_CURSOR };
  while (status.state === 'fetching') {
    if (messages.length > 0) await work(messages.shift());
    status = await planner.advance(status.cursor, { deadline: Infinity, runHere });
  }
  return { clashes, fetchedByPlan, site };
}

const pagesOf = (count) => ({ '/': anchors('/chain0', ...range(count, (n) => `/page${n}`)) });
const sitemaps = ({ headers }) => range(12, (n) => `Sitemap: http://${headers.host}/map${n}.xml`).join('\n');

test.each([
  ['an earlier batch', pagesOf(12)],
  ['a batch of the same step', { ...pagesOf(2), '/robots.txt': (request) => typed('text/plain', sitemaps(request)) }],
  ['a batch that it had no room for', pagesOf(2), { refusals: 1 }],
])('Plan leaves a lane to the worker that is coming for %s, and then takes it again', async (_, pages, options) => {
  const { clashes, fetchedByPlan, site } = await crawlWithSlowQueue(pages, options);
  expect(clashes).toEqual([]);
  expect([fetchedByPlan.includes('/chain5'), site.requestsFor('/chain5').length]).toEqual([true, 1]);
});
