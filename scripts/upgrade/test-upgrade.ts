// Deploys an earlier commit on the emulator, puts it to use, and deploys this checkout over it.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { ApiClient } from '../../shared/client/api-client.ts';
import { doctor } from '../../shared/client/doctor/doctor.ts';
import type { ApiReply } from '../../shared/service/api/api-format.ts';
import { FAULT_MESSAGE } from '../../shared/service/close-crawl.ts';
import { bootstrap, deploy, diff, TEST_RANGES } from '../emulator/deploy.ts';
import { startEmulator } from '../emulator/emulator.ts';
import { adoptEmulator } from '../emulator/local-environment.ts';
import { changingSite, slowSite } from './sites.ts';

const RELEASE = 'c372565';
const STACK = `Upgraded${Date.now().toString(36)}`;
const PROPS = { allowedRanges: TEST_RANGES };
/** A new key could not open stored headers, and a new group would have no schedules. A new API has a new address. */
const LASTING =
  /AWS::(S3::Bucket|DynamoDB::Table|KMS::Key|SQS::Queue|SNS::Topic|Scheduler::ScheduleGroup|Logs::LogGroup|ApiGateway::RestApi) /;
const PATIENCE_SECONDS = 420;

type Crawl = ApiReply<'CrawlDetail'>;

const run = promisify(execFile);
const began = Date.now();
const say = (news: string): void =>
  console.log(`${String(Math.round((Date.now() - began) / 1000)).padStart(4)} s  ${news}`);

async function until<Value>(what: string, find: () => Promise<Value | undefined | false>): Promise<Value> {
  for (const giveUpAt = Date.now() + PATIENCE_SECONDS * 1000; Date.now() < giveUpAt; await sleep(2000)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`Waited in vain for ${what}.`);
}

function filesIn(folder: string): Record<string, Buffer> {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => path !== 'pages');
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path))]));
}

async function buildRelease(scratch: string): Promise<string> {
  const [archive, checkout] = [join(scratch, 'release.tar'), join(scratch, 'release')];
  await run('git', ['archive', '--prefix=release/', `--output=${archive}`, RELEASE]);
  await run('tar', ['-xf', archive, '-C', scratch]);
  // Its `prepare` script builds it.
  await run('npm', ['ci', '--prefer-offline', '--no-audit', '--no-fund'], { cwd: checkout });
  return checkout;
}

async function testUpgrade(endpoint: string, scratch: string, release: string): Promise<void> {
  await bootstrap(endpoint);
  const stack = await deploy(endpoint, STACK, PROPS, { checkout: release });
  say(`deployed ${RELEASE}`);

  const api = new ApiClient(stack.apiUrl);
  const commandOf =
    (checkout: string) =>
    (...args: string[]): Promise<{ stdout: string }> =>
      run(process.execPath, [resolve(checkout, 'dist/bin/sitecensus.js'), ...args, '--remote', stack.apiUrl], {
        cwd: scratch,
        env: { ...process.env, GITHUB_ACTIONS: '', SITECENSUS_NOTIFY: '' },
      });
  const [oldCommand, newCommand] = [commandOf(release), commandOf('.')];
  const ended = (id: string): Promise<Crawl> =>
    until(`the end of crawl ${id}`, () => api.crawl(id).then((crawl) => crawl.state !== 'running' && crawl));
  const firstRun = (schedule: string, since = ''): Promise<string> =>
    until(`a run of ${schedule}`, async () => {
      const runs = (await api.crawls(100)).filter((crawl) => crawl.schedule === schedule && crawl.startedAt > since);
      return runs.reverse().find(({ state }) => state === 'done')?.id;
    });

  const site = await changingSite();
  const schedules = {
    open: [await changingSite()],
    private: [await changingSite('s3cret'), '--header', 'X-Key: s3cret'],
  };
  for (const [name, args] of Object.entries(schedules))
    await oldCommand('schedule', 'add', name, ...args, '--cron', '* * * * *');
  await oldCommand('crawl', site, '--word', 'net', '--fail-on', 'none', '--out', 'before');
  for (const name of Object.keys(schedules)) await firstRun(name);
  say('it has a report, and two schedules that have run');

  // The doctor may call the stack older, and must find nothing else.
  const { checks } = await doctor(stack.apiUrl);
  assert.deepEqual(
    checks.filter(({ name, result }) => result === 'failed' && name !== 'version'),
    [],
  );
  say(`the doctor says: ${checks.find(({ name }) => name === 'version')?.detail}`);

  const changes = (await diff(endpoint, STACK, PROPS)).split('\n').filter((line) => /^\[[-+~]] AWS::/.test(line));
  assert.ok(changes.length > 0, 'cdk diff names no resource');
  const losses = changes.filter((line) => LASTING.test(line) && /^\[-]|replace/.test(line));
  assert.deepEqual(losses, [], 'cdk diff removes or replaces what must last');
  say(`cdk diff changes ${changes.length} resources, and replaces none that holds data`);

  const slow = await slowSite();
  const { id: runningId } = await api.startCrawl({ urls: [slow.url], concurrency: 4 });
  await until('workers on the slow site', async () => slow.requests() > 12);
  assert.equal((await api.crawl(runningId)).state, 'running');
  const upgradeBegan = new Date().toISOString();
  assert.deepEqual(await deploy(endpoint, STACK, PROPS), stack, "the stack's outputs changed");
  // A crawl that can go on under this checkout must be able to end.
  setTimeout(slow.hurry, 120_000).unref();
  say('deployed this checkout over it, during a crawl');

  const { state, summary, error } = await ended(runningId);
  if (state === 'done') assert.equal(summary?.counts.urls, slow.pages);
  else assert.ok(error && error !== FAULT_MESSAGE, `the crawl ended ${state}: ${error}`);
  await until('peace on the slow site', async () => slow.requests() === (await sleep(5000).then(slow.requests)));
  assert.ok(state === 'done' || slow.requests() < slow.pages / 4, 'old workers went on with a failed crawl');
  slow.hurry();
  const { id: nextId } = await api.startCrawl({ urls: [slow.url], maxUrls: 50 });
  assert.equal((await ended(nextId)).summary?.kinds.html, 50);
  say(`that crawl is ${state}, and its site can be crawled again. ${error ?? ''}`);

  const before = filesIn(join(scratch, 'before'));
  const { id: oldId } = JSON.parse(String(before['report.json']));
  await newCommand('fetch', oldId, '--out', 'fetched');
  assert.deepEqual(filesIn(join(scratch, 'fetched')), before);
  const { stdout } = await newCommand('crawl', site, '--baseline', 'before', '--fail-on', 'none', '--json');
  assert.equal(JSON.parse(stdout).changes.newlyDead, 1);
  say('the old report downloads unchanged, and serves as a baseline');

  for (const name of Object.keys(schedules)) {
    // A schedule goes on firing during a deploy, so this follows its baselines back to a run of the old release.
    let crawl = await api.crawl(await firstRun(name, (await api.crawl(runningId)).finishedAt));
    for (; crawl.startedAt > upgradeBegan; crawl = await api.crawl(crawl.baseline ?? '')) {
      assert.deepEqual([crawl.summary?.counts.dead, crawl.summary?.changes?.newlyDead], [2, 1], crawl.id);
    }
    assert.equal(crawl.schedule, name);
    await newCommand('schedule', 'remove', name);
    say(`schedule ${name} fires, and compares with ${crawl.id} of the old release`);
  }

  assert.match((await newCommand('doctor')).stdout, /All is well/);
  say('the doctor finds all well');
}

const scratch = mkdtempSync(join(tmpdir(), 'sitecensus-upgrade-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(1));

const release = await buildRelease(scratch);
say(`built ${RELEASE}`);
const emulator = await startEmulator('ministack', { enforceIam: true });
try {
  adoptEmulator(emulator.endpoint);
  await testUpgrade(emulator.endpoint, scratch, release);
} finally {
  await emulator.stop();
}
