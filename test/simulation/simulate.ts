import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { Planner } from '../../shared/plan/planner.ts';
import { FIRST_CURSOR } from '../../shared/plan/waiting.ts';
import { writeReport } from '../../shared/report/write-report.ts';
import { parseSettings } from '../../shared/settings/settings.ts';
import { usableRecords } from '../../shared/storage/cdxj.ts';
import { memoryVault } from '../../shared/worker/cookies.ts';
import { runLeasedBatch } from '../../shared/worker/leased-batch.ts';
import { seeded } from '../support/random.ts';
import { withoutTiming } from '../support/timing.ts';
import { Killed, memoryCloud, processOn } from './cloud.ts';

const MOST_TURNS = 1500;
const MOST_KILLS = 14;
/** More would rightly make a worker blame one of the batch's URLs. */
const MOST_KILLS_A_BATCH = 2;

const ifKilled = (value) => (error) => {
  if (error instanceof Killed) return value;
  throw error;
};

/** What must be the same after every crawl of one site. */
export function essentials(read, warcFiles) {
  const { id, startedAt, finishedAt, trend, ...report } = JSON.parse(read('report.json'));
  const files = [
    'urls.jsonl',
    'problems.jsonl',
    'advice.jsonl',
    'deadlink.txt',
    'urls.csv',
    'documents.jsonl',
    'hosts.csv',
  ].map((name) => withoutTiming(String(read(name))).replaceAll(startedAt, 'the start'));
  const index = [...usableRecords(Buffer.from(String(read('pages/index-00000.cdxj'))))];
  const stored = index.map(({ url, filename, offset, length }) => {
    if (!read(`pages/${filename}`)) throw new Error(`the record of ${url} is gone`);
    const record = gunzipSync(read(`pages/${filename}`).subarray(offset, offset + length));
    return /WARC-Target-URI: (\S+)/.exec(record)[1];
  });
  const strayFiles = warcFiles.filter((name) => !index.some(({ filename }) => filename === name));
  return { report, files, stored: stored.sort(), strayFiles };
}

/**
 * Runs Plan, workers and Report as separate processes that die, overlap and get their messages anyhow.
 * With `overlaps`, two workers race for every batch.
 */
export async function simulate(
  input,
  seed,
  { onOverwrite = null, overlaps = false, killPoints = new Set(), poison = null, baseline = null, copies = null } = {},
) {
  const random = seeded(seed);
  const cloud = memoryCloud({ onOverwrite });
  const { settings, secrets } = parseSettings(input);
  const spec = {
    id: 'x',
    startedAt: new Date().toISOString(),
    settings,
    loggedIn: false,
    pagesFrom: copies ? 'copies' : undefined,
    allowedRanges: ['127.0.0.0/8'],
  };
  const tuning = {
    lanes: 1 + random.below(4),
    connectionsALane: 8,
    batchSize: 1 + random.below(8),
    partSize: 1 + random.below(4),
    lingerMs: 1,
    resendAfterMs: 100,
    overdueAfterMs: random.pick([5, 20]),
    snapshotLinks: random.pick([1, 20_000, 1e9]),
  };
  const vault = memoryVault();
  const killsOfBatch = new Map();
  const workersOfBatch = new Map();
  let kills = 0;

  function spawn(role, batch = null) {
    const dies = (point) => {
      const earlier = killsOfBatch.get(batch?.id) ?? 0;
      if (poison || kills >= MOST_KILLS || earlier >= MOST_KILLS_A_BATCH || !random.chance(0.03)) return false;
      if (batch) killsOfBatch.set(batch.id, earlier + 1);
      kills++;
      killPoints.add(`${role} ${point}`);
      return true;
    };
    // A worker that stalls past its lease overlaps with the next.
    const hasLapsingLeases = !poison && workersOfBatch.get(batch?.id) === 2 && (overlaps || random.chance(0.5));
    const backend = processOn(cloud, tuning, { random, dies, hasLapsingLeases });
    const { ledger } = backend;
    const recordVisit = (visit) => (visit.url === poison ? Promise.reject(new Killed()) : ledger.recordVisit(visit));
    return {
      ...backend,
      reportAt: () => copies,
      ledger: { lease: ledger.lease, release: ledger.release, count: ledger.count, recordVisit },
    };
  }

  async function work(batch) {
    const count = (change) => workersOfBatch.set(batch.id, (workersOfBatch.get(batch.id) ?? 0) + change);
    count(1);
    const ended = runLeasedBatch(batch, spawn('worker', batch), spec, secrets, {
      deadline: cloud.clock.now() + 60_000,
      vault,
    });
    return ended.finally(() => count(-1));
  }
  const running = new Set();
  const failures = [];
  const track = (promise) => {
    const tracked = promise.catch((error) => failures.push(error)).finally(() => running.delete(tracked));
    running.add(tracked);
  };
  function deliverOne() {
    const [batch] = cloud.messages.splice(random.below(cloud.messages.length), 1);
    if (random.chance(0.02)) return;
    // A copy that finds its lane busy is the same message, and comes again only once.
    for (let copies = overlaps || random.chance(0.25) ? 2 : 1; copies > 0; copies--) {
      const isOriginal = copies === 1;
      track(
        work(batch)
          .catch(ifKilled('lane-busy'))
          .then((end) => end === 'lane-busy' && isOriginal && !batch.overdue && cloud.messages.push(batch)),
      );
    }
  }

  let status = { state: 'fetching', cursor: FIRST_CURSOR };
  let planner = null;
  for (let turn = 0; status?.state !== 'finished'; turn++) {
    if (failures.length > 0) throw failures[0];
    if (turn > MOST_TURNS) throw new Error('the crawl hangs');
    const options = {
      deadline: random.pick([0, cloud.clock.now() + 60_000]),
      runHere: random.chance(0.3) ? work : undefined,
    };
    const { cursor } = status;
    // An earlier Plan that was given up for dead may still be running.
    if (random.chance(0.1)) track(new Planner(spawn('plan'), spec).advance(cursor, { deadline: 0 }).catch(ifKilled()));
    if (!planner || random.chance(0.1)) planner = new Planner(spawn('plan'), spec);
    const next = await planner.advance(cursor, options).catch(ifKilled(null));
    if (next) status = next;
    else planner = null;
    while (cloud.messages.length > 0 && random.chance(0.8)) deliverOne();
    await (running.size > 0 ? Promise.race([sleep(5), ...running]) : null);
    cloud.clock.time += 5;
  }
  await Promise.all(running);
  if (failures.length > 0) throw failures[0];

  for (let report = null; !report; ) {
    // Time runs out at some chance point.
    const options = Object.defineProperty({ baseline }, 'deadline', {
      get: () => (random.chance(baseline ? 0.5 : 0.03) ? 0 : Infinity),
    });
    report = await writeReport(spawn('report'), spec, options).catch(ifKilled(null));
  }
  // Copies that come after the end must change nothing.
  while (cloud.messages.length + running.size > 0)
    await (cloud.messages.length > 0 ? deliverOne() : Promise.all(running));

  const warcFiles = (await cloud.store.list('out/pages/'))
    .filter((key) => key.endsWith('.gz'))
    .map((key) => key.slice(10));
  return { ...essentials((name) => cloud.objects.get(`out/${name}`), warcFiles), leases: cloud.ledger.leases.size };
}
