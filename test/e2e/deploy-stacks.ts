import {
  LambdaClient,
  paginateListFunctions,
  UpdateFunctionConfigurationCommand,
  waitUntilFunctionUpdatedV2,
} from '@aws-sdk/client-lambda';
import {
  DescribeStateMachineCommand,
  ListStateMachinesCommand,
  SFNClient,
  UpdateStateMachineCommand,
} from '@aws-sdk/client-sfn';
import { bootstrap, deploy, LOOPBACK_RANGES } from '../../scripts/emulator/deploy.ts';
import { startEmulator } from '../../scripts/emulator/emulator.ts';
import { unlessUnavailable } from '../aws/unless-unavailable.ts';

/** Where the tests' sites listen. Functions in containers can't reach this machine's loopback. */
const SITE_HOST = process.env.SITECENSUS_TEST_HOST ?? '127.0.0.1';

/** Small, so that small sites need several workers, steps and executions. */
const TUNING = {
  connectionsALane: 8,
  overdueAfterMs: 5000,
  longestWaitSeconds: 10,
  batchSize: 40,
  lingerMs: 1000,
  planSeconds: 1,
  stepsPerExecution: 8,
  heartbeatSeconds: 2,
};

/** No page can crash a function, so this is loaded into those that fetch, and does it for them. */
const CRASH_ON_REQUEST = `
  import { subscribe } from 'node:diagnostics_channel';
  subscribe('http.client.request.start', ({ request }) => request.path === '/crashes-its-worker' && process.exit(1));`;

export default async function setup(project) {
  const emulator = await unlessUnavailable('the end-to-end suite', startEmulator({ enforceIam: true }));
  if (!emulator) return project.provide('deployed', null);
  try {
    const { endpoint, kind } = emulator;
    // An emulator that was given may hold an earlier run's stacks.
    const run = Date.now().toString(36);
    await bootstrap(endpoint);
    const open = await deploy(endpoint, `Open${run}`, {
      allowedRanges: [...LOOPBACK_RANGES, `${SITE_HOST}/32`],
      // So that Plan may fetch for every file at once.
      maxWorkers: 30,
      tuning: TUNING,
    });
    const guarded = await deploy(endpoint, `Guarded${run}`, {
      maxUrls: 500,
      schedules: { 'leap-day': { urls: ['https://site.invalid/'], cron: '0 0 29 2 *' } },
    });
    // The emulator runs functions on this machine, and Lambda's Chromium is built for one kind.
    const props = { allowedRanges: [...LOOPBACK_RANGES, `${SITE_HOST}/32`], tuning: TUNING, render: true };
    const rendering =
      `${process.platform} ${process.arch}` === 'linux x64'
        ? await unlessUnavailable('the rendering stack', deploy(endpoint, `Rendering${run}`, props))
        : null;
    // Not through the environment, which every other suite would inherit from this process.
    const credentials = { accessKeyId: 'test', secretAccessKey: 'test' };
    const config = { endpoint, credentials, region: 'us-east-1', defaultsMode: 'standard' };
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
    await plantCrash(new LambdaClient(config), open.name);
    await hurryRetries(new SFNClient(config), open.name);
    project.provide('deployed', {
      endpoint,
      isOurMiniStack: kind === 'ministack',
      siteHost: SITE_HOST,
      open,
      guarded,
      rendering,
    });
    return emulator.stop;
  } catch (error) {
    await emulator.stop();
    throw error;
  }
}

async function plantCrash(client, stackName) {
  const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(CRASH_ON_REQUEST)}`;
  for await (const { Functions } of paginateListFunctions({ client }, {})) {
    for (const { FunctionName, Environment } of Functions) {
      if (!new RegExp(`^${stackName}-Census(Plan|Worker)`).test(FunctionName)) continue;
      const Variables = { ...Environment.Variables, NODE_OPTIONS };
      await client.send(new UpdateFunctionConfigurationCommand({ FunctionName, Environment: { Variables } }));
      await waitUntilFunctionUpdatedV2({ client, minDelay: 1, maxWaitTime: 120 }, { FunctionName });
    }
  }
}

/** With its back-off, a step takes minutes to run out of retries. */
async function hurryRetries(client, stackName) {
  const { stateMachines } = await client.send(new ListStateMachinesCommand({ maxResults: 1000 }));
  const { stateMachineArn } = stateMachines.find(({ name }) => name.startsWith(stackName));
  const { definition } = await client.send(new DescribeStateMachineCommand({ stateMachineArn }));
  const hurried = definition.replace(/"BackoffRate":\s*2/g, '"BackoffRate":1');
  await client.send(new UpdateStateMachineCommand({ stateMachineArn, definition: hurried }));
}
