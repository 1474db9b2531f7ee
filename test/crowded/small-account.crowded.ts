import { setTimeout as sleep } from 'node:timers/promises';
import {
  DeleteFunctionConcurrencyCommand,
  GetAccountSettingsCommand,
  LambdaClient,
  ListFunctionsCommand,
  PutFunctionConcurrencyCommand,
} from '@aws-sdk/client-lambda';
import { GetQueueAttributesCommand, SQSClient } from '@aws-sdk/client-sqs';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { bootstrap, deploy, TEST_RANGES } from '../../scripts/emulator/deploy.ts';
import { startEmulator } from '../../scripts/emulator/emulator.ts';
import { adoptEmulator } from '../../scripts/emulator/local-environment.ts';
import { ApiClient } from '../../shared/client/api-client.ts';
import { waitUntilOver } from '../../shared/client/remote-crawl.ts';
import { census } from '../support/census.ts';
import { anchors, range, serve } from '../support/site.ts';
import { withoutTiming } from '../support/timing.ts';

// The stack with its defaults, in an account that may run 10 functions at once.

const PATIENTLY = { timeout: 200_000, interval: 500 };
let api = null;

beforeAll(async () => {
  const emulator = await startEmulator('ministack', { enforceIam: true, concurrency: 10 });
  adoptEmulator(emulator.endpoint);
  await bootstrap(emulator.endpoint);
  api = new ApiClient((await deploy(emulator.endpoint, 'Crowded', { allowedRanges: TEST_RANGES })).apiUrl);
  return emulator.stop;
});

async function ended(id) {
  await waitUntilOver(api, id, { signal: new AbortController().signal, onProgress: () => {} });
  return api.crawl(id);
}

/** Throttles every call of a function until `release` is called. */
async function throttle(job) {
  const lambda = new LambdaClient();
  const { Functions } = await lambda.send(new ListFunctionsCommand());
  const { FunctionName, Environment } = Functions.find(({ FunctionName }) => FunctionName.includes(`Census${job}`));
  await lambda.send(new PutFunctionConcurrencyCommand({ FunctionName, ReservedConcurrentExecutions: 0 }));
  const release = () => lambda.send(new DeleteFunctionConcurrencyCommand({ FunctionName }));
  onTestFinished(release);
  return { Environment, release };
}

/** Shelves of 12 pages with a dead link each, and a short chain, which Plan would fetch itself. */
function library(shelves, replyMs = 0) {
  const pages = { '/': anchors('/next/0', ...range(shelves, (shelf) => `/${shelf}`)) };
  for (let shelf = 0; shelf < shelves; shelf++) {
    pages[`/${shelf}`] = anchors(`/lost/${shelf}`, ...range(12, (n) => `/${shelf}/${n}`));
    for (let n = 0; n < 12; n++) pages[`/${shelf}/${n}`] = `<title>${shelf} ${n}</title>${'net '.repeat(n)}`;
  }
  for (let n = 0; n < 6; n++) pages[`/next/${n}`] = anchors(`/next/${n + 1}`);
  const slowly = ([path, html]) => [path, () => sleep(replyMs, html)];
  return Object.fromEntries(Object.entries(pages).map(slowly));
}

// The first, since the queue must be empty.
test('a batch whose worker was throttled does not wait for its message to come back', async () => {
  const { Environment, release } = await throttle('Worker');
  const QueueUrl = JSON.parse(Environment.Variables.SITECENSUS_DEPLOYMENT).queueUrl;
  const sqs = new SQSClient({ useQueueUrlAsEndpoint: false });
  const hidden = async () => {
    const { Attributes } = await sqs.send(new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ['All'] }));
    return Number(Attributes.ApproximateNumberOfMessagesNotVisible);
  };

  const site = await serve(library(10));
  const { id } = await api.startCrawl({ urls: [site.origin] });
  await expect.poll(hidden, PATIENTLY).toBe(1);
  await release();

  const { state, summary } = await ended(id);
  expect([state, summary.kinds.html, await hidden()]).toEqual(['done', 137, 1]);
});

test('a crawl outlasts the throttling of the API, Plan and Report', async () => {
  const site = await serve({ '/': 'ok' });
  const throttles = await Promise.all(['Api', 'PlanSmall', 'Report'].map(throttle));
  const releasing = Promise.all(throttles.map(({ release }, n) => sleep(12_000 * (n + 1)).then(release)));
  const crawling = api.startCrawl({ urls: [site.origin] }).then(({ id }) => ended(id));
  const [{ state }] = await Promise.all([crawling.catch((error) => ({ state: error.message })), releasing]);
  expect(state).toBe('done');
});

test('ten crawls of different sites at once all give the local report', async () => {
  const { AccountLimit } = await new LambdaClient().send(new GetAccountSettingsCommand());
  expect(AccountLimit.ConcurrentExecutions).toBe(10);
  const sites = await Promise.all(range(10, (n) => serve(library(10 + n, 200), { host: `127.0.0.${10 + n}` })));
  const settings = { words: ['net'] };
  const crawls = await Promise.all(
    sites.map(async ({ origin }) => ended((await api.startCrawl({ urls: [origin], ...settings })).id)),
  );

  for (const [n, site] of sites.entries()) {
    const { state, summary, files } = crawls[n];
    expect([state, site.mostInFlight <= 8]).toEqual(['done', true]);
    site.pages = library(10 + n);
    const local = await census(site, settings);
    expect([summary.counts, summary.words]).toEqual([local.report.counts, local.report.words]);
    for (const name of ['urls.jsonl', 'problems.jsonl', 'deadlink.txt'])
      expect(withoutTiming(await (await fetch(files[name])).text()), name).toBe(withoutTiming(local.text(name)));
  }
});

test('a small crawl ends while a large one has work for every worker for minutes', async () => {
  const links = anchors(...range(4000, (n) => `/${n}`));
  const hosts = await Promise.all(
    range(2, (n) =>
      serve({ '/': links, '*': () => sleep(20_000, 'ok', { ref: false }) }, { host: `127.0.1.${1 + n}` }),
    ),
  );
  const urls = hosts.map(({ origin }) => origin);
  const large = await api.startCrawl({ urls, concurrency: 128, timeout: 60, sitemap: false, ignoreRobots: true });
  onTestFinished(() => api.cancel(large.id).then(() => ended(large.id)));
  await expect.poll(() => hosts[0].log.length + hosts[1].log.length, PATIENTLY).toBeGreaterThan(128);

  const site = await serve(library(10));
  const { state, summary } = await ended((await api.startCrawl({ urls: [site.origin] })).id);
  expect([state, summary.kinds.html, (await api.crawl(large.id)).state]).toEqual(['done', 137, 'running']);
});
