import { DEFAULT_TUNING } from '../../shared/service/deployment.ts';
import { firstState } from '../../shared/service/steps/execution-state.ts';
import { planStep } from '../../shared/service/steps/plan-step.ts';
import { parseSettings } from '../../shared/settings/settings.ts';
import { loadSpec, saveSpec } from '../../shared/storage/scratch.ts';
import { runLeasedBatch } from '../../shared/worker/leased-batch.ts';
import { fakeClock } from '../support/clock.ts';
import { MemoryLedger } from '../support/memory-ledger.ts';
import { anchors, range } from '../support/site.ts';
import { memoryCloud } from './cloud.ts';

const HIDDEN_MS = 960_000;
const BUSY_MS = 45_000;

/** Page n links to `branches` children, up to `pages`. Each host's `load` has its requests, and the most at once. */
function treeSites(clock, sites) {
  async function respond({ url }, exchange) {
    const { pages, replyMs = 200, branches = 50, load } = sites.get(url.hostname);
    load.requests++;
    load.most = Math.max(load.most, ++load.now);
    await clock.sleep(replyMs);
    load.now--;
    const number = Number(url.pathname.slice(1));
    const children = range(branches, (n) => number * branches + n + 1).filter((child) => child < pages);
    exchange.takeHead({ status: number < pages ? 200 : 404, statusText: '', headers: { 'content-type': 'text/html' } });
    exchange.takeData(Buffer.from(`Page ${number} ${anchors(...children.map((child) => `/${child}`))}`));
    exchange.end();
  }
  return { send: (request, exchange) => void respond(request, exchange), close: async () => {} };
}

/** As unkind as SQS may be: the oldest message whose group has none in flight goes first. */
function fifoQueue(clock, workers, groupOf, deliver) {
  const messages = [];
  const blocked = new Set();
  function poll() {
    while (workers > 0) {
      const batch = messages.find((message) => !blocked.has(groupOf(message)));
      if (!batch) return;
      workers--;
      blocked.add(groupOf(batch));
      deliver(batch).then(async (hiddenMs) => {
        workers++;
        if (hiddenMs === 0) messages.splice(messages.indexOf(batch), 1);
        else await Promise.all([poll(), clock.sleep(hiddenMs)]);
        blocked.delete(groupOf(batch));
        poll();
      });
    }
  }
  return (batch) => poll(messages.push(batch));
}

/**
 * The state machine's loop, both queues and one warm Plan function, with the stack's defaults, on a fake clock. A delivery
 * for which `isThrottled` says so reaches no worker, and its message stays hidden.
 */
export function simulatedStack({ isThrottled = () => false, planMemory = 2 ** 30 } = {}) {
  const clock = fakeClock({ isSimulated: true });
  const { store } = memoryCloud();
  const sites = new Map();
  const transport = treeSites(clock, sites);
  const ledgers = new Map();
  const [ended, sleepers] = [new Set(), new Map()];
  const sent = [];
  const stepsRead = [];

  async function deliver(batch) {
    if (isThrottled(batch)) return HIDDEN_MS;
    const backend = backendOf(batch.crawlId, store);
    const { secrets } = parseSettings({ urls: ['site.example'] });
    const options = { deadline: clock.now() + 870_000, transport };
    const end = await runLeasedBatch(batch, backend, await loadSpec(backend), secrets, options);
    if (end === 'lane-busy') return batch.overdue ? 0 : BUSY_MS;
    if (end !== 'handed-back') ended.add(`${batch.crawlId} ${batch.id}`);
    sleepers.get(`${batch.crawlId} ${batch.id}`)?.abort();
    return 0;
  }
  const toLane = fifoQueue(clock, 4, ({ crawlId, lane }) => `${crawlId} ${lane}`, deliver);
  const toSpare = fifoQueue(clock, 2, (batch) => batch, deliver);
  const send = async (batches) => {
    sent.push(...batches);
    for (const batch of batches) (batch.overdue ? toSpare : toLane)(batch);
  };
  function backendOf(id, through) {
    if (!ledgers.has(id)) ledgers.set(id, new MemoryLedger(clock));
    const ports = { store: { ...through }, queue: { send }, ledger: ledgers.get(id), clock };
    return { ...ports, workPrefix: `${id}/`, tuning: DEFAULT_TUNING };
  }

  const read = async (key) => {
    const found = await store.read(key);
    if (found && key.includes('/steps/')) stepsRead.push(key);
    return found;
  };
  const progress = new Map();
  const plan = planStep(
    {
      clock,
      deployment: { tuning: DEFAULT_TUNING, fetchingPlans: 0 },
      backendOf: (id) => backendOf(id, { ...store, read }),
      registry: {
        find: async () => ({ state: 'running', redirectHosts: [] }),
        note: async (id, news) => progress.set(id, news.progress),
      },
      wakeUps: { placeOf: (id, batchId) => ({ key: `${id} ${batchId}` }) },
    },
    planMemory,
  );
  let planning = Promise.resolve();

  async function wait({ wakeUp, waitSeconds }) {
    if (!wakeUp || ended.has(wakeUp.key)) return clock.sleep(1000 * waitSeconds);
    sleepers.set(wakeUp.key, new AbortController());
    await clock.sleep(1000 * wakeUp.seconds, sleepers.get(wakeUp.key).signal).catch(() => {});
  }

  /** Gives the pages that it reached, its seconds on the fake clock, its Plan steps and its site's load. */
  async function crawl(id, site, more = {}) {
    const load = { requests: 0, now: 0, most: 0 };
    sites.set(`${id}.example`, { ...site, load });
    const { settings } = parseSettings({ urls: [`http://${id}.example/`], store: false, ...more });
    const began = clock.now();
    const startedAt = new Date(began).toISOString();
    await saveSpec(backendOf(id, store), { id, startedAt, settings, loggedIn: false, allowedRanges: [] });
    for (let steps = 1, state = firstState(id); ; steps++) {
      planning = planning.then(() => plan(state, { deadline: clock.now() + 870_000 }));
      state = await planning;
      if (state.next === 'report')
        return { done: progress.get(id).done, seconds: (clock.now() - began) / 1000, steps, load };
      await wait(state);
    }
  }
  return { clock, crawl, sent, stepsRead };
}
