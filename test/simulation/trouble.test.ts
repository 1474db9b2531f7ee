import { expect, test } from 'vitest';
import { InProcessQueue } from '../../shared/local/in-process-queue.ts';
import { Planner } from '../../shared/plan/planner.ts';
import { FIRST_CURSOR } from '../../shared/plan/waiting.ts';
import { writeReport } from '../../shared/report/write-report.ts';
import { parseSettings } from '../../shared/settings/settings.ts';
import { BatchRun } from '../../shared/worker/batch-run.ts';
import { runLeasedBatch } from '../../shared/worker/leased-batch.ts';
import { TaskRunner } from '../../shared/worker/task-runner.ts';
import { fakeClock } from '../support/clock.ts';
import { casesOf } from '../support/random.ts';
import { memoryCloud } from './cloud.ts';
import { ORIGIN, troubledSite } from './troubled-site.ts';

const SITES = casesOf(1200);
const TUNING = {
  connectionsALane: 8,
  batchSize: 10,
  partSize: 100,
  lingerMs: 250,
  resendAfterMs: Infinity,
  snapshotLinks: 1e9,
};

/** Crawls as one process does or, for every third seed, as four lanes of workers that each last for one batch. */
async function crawlInTrouble(seed) {
  const clock = fakeClock({ isSimulated: true });
  const site = troubledSite(seed, clock);
  const { transport, trouble } = site;
  const headers = trouble.isLoggedIn ? { cookie: 'session=made-up' } : {};
  const { settings, secrets } = parseSettings({
    urls: [ORIGIN],
    concurrency: seed % 2 ? 8 : 32,
    store: false,
    headers,
  });
  const spec = {
    id: 'x',
    startedAt: new Date(0).toISOString(),
    settings,
    loggedIn: Boolean(trouble.isLoggedIn),
    allowedRanges: [],
  };
  const hasWorkers = seed % 3 === 0;
  const { store, objects, ledger } = memoryCloud();
  const failures = [];
  const queue = new InProcessQueue((batch) => run(batch).catch((error) => void failures.push(error)));
  const ports = { store, queue, ledger, clock, archive: { trim: async () => {} } };
  const backend = { ...ports, workPrefix: 'work/', reportPrefix: '', tuning: { ...TUNING, lanes: hasWorkers ? 4 : 1 } };
  const runner = new TaskRunner({ backend, spec, secrets, transport });
  const lanes = new Map();
  function run(batch) {
    if (!hasWorkers) return new BatchRun(batch, runner).run();
    const work = () => runLeasedBatch(batch, backend, spec, secrets, { deadline: clock.now() + 1e8, transport });
    lanes.set(batch.lane, Promise.resolve(lanes.get(batch.lane)).then(work));
    return lanes.get(batch.lane);
  }

  const planner = new Planner(backend, spec);
  let status = { state: 'fetching', cursor: FIRST_CURSOR, waitSeconds: 0 };
  while (status.state === 'fetching') {
    if (failures.length > 0) throw failures[0];
    await clock.sleep(500 * status.waitSeconds);
    status = await planner.advance(status.cursor, { deadline: 0 });
  }
  await queue.idle();
  runner.end();
  if (status.state === 'refused') return { ...site, rows: [], report: { stoppedBy: 'refused' } };
  const report = await writeReport(backend, spec, { deadline: Infinity, baseline: null });
  const rows = String(objects.get('urls.jsonl'))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return { ...site, report, rows };
}

test(`on ${SITES} sites that shed load, go down or log the crawl out, no live URL is dead and no miss is silent`, async () => {
  const faults = { falseAlarm: [], silentMiss: [], gaveUpOnPassingTrouble: [] };
  const endings = new Set();
  for (let seed = 0; seed < SITES; seed++) {
    const { trouble, outcomes, report, rows } = await crawlInTrouble(seed);
    const found = Object.fromEntries(rows.map(({ url, outcome }) => [url, outcome]));
    const isWhole = Object.entries(outcomes).every(([url, outcome]) => found[url] === outcome);
    const hasAllLive = Object.entries(outcomes).every(([url, outcome]) => outcome === 'dead' || found[url] === outcome);
    const isTold = report.stoppedBy !== null || report.gaps?.length > 0;
    const name = `${seed}: ${trouble.name}`;
    if (rows.some(({ url, outcome }) => outcome === 'dead' && outcomes[url] !== 'dead')) faults.falseAlarm.push(name);
    if (!isWhole && !isTold) faults.silentMiss.push(name);
    if (trouble.passes && !hasAllLive) faults.gaveUpOnPassingTrouble.push(name);
    endings.add(isWhole ? 'whole' : (report.stoppedBy ?? 'gaps'));
  }
  expect(faults).toEqual({ falseAlarm: [], silentMiss: [], gaveUpOnPassingTrouble: [] });
  expect([...endings].sort()).toEqual(['gaps', 'unreachable', 'whole']);
}, 900_000);
