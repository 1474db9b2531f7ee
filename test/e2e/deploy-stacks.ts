import {
  DescribeStateMachineCommand,
  ListStateMachinesCommand,
  SFNClient,
  UpdateStateMachineCommand,
} from '@aws-sdk/client-sfn';
import { buildFunctions } from '../../scripts/build-functions.ts';
import { bootstrap, deploy, TEST_HOST, TEST_RANGES } from '../../scripts/emulator/deploy.ts';
import { oncePerProcess } from '../../scripts/emulator/once-per-process.ts';
import { isFreeLocalStack } from '../../shared/client/doctor/localstack.ts';
import { provideLater } from '../aws/later.ts';
import { emulatorFor } from '../aws/test-emulators.ts';
import { unlessUnavailable } from '../aws/unless-unavailable.ts';
import { administrator, setVariables } from './function-variables.ts';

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

const STACKS = {
  async open({ endpoint }, add) {
    // So many workers that Plan may fetch for every file at once.
    const stack = await add({ allowedRanges: TEST_RANGES, maxWorkers: 30, tuning: TUNING });
    const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(CRASH_ON_REQUEST)}`;
    await setVariables(endpoint, `${stack.name}-Census(Plan|Worker)`, { NODE_OPTIONS });
    await hurryRetries(new SFNClient(administrator(endpoint)), stack.name);
    return stack;
  },
  guarded: (_, add) =>
    add({ maxUrls: 500, schedules: { 'leap-day': { urls: ['https://site.invalid/'], cron: '0 0 29 2 *' } } }),
  // The emulator runs functions on this machine, and Lambda's Chromium is built for one kind.
  rendering: (_, add) =>
    `${process.platform} ${process.arch}` === 'linux x64'
      ? unlessUnavailable('the rendering stack', add({ allowedRanges: TEST_RANGES, tuning: TUNING, render: true }))
      : null,
  plain: ({ kind }, add) => (kind === 'localstack' ? add({ allowedRanges: TEST_RANGES }) : null),
};

export default (project) => provideStacks(project, 'localstack', Object.keys(STACKS));

/** Projects that have the same emulator have the same stacks. */
export async function provideStacks(project, preferred, names) {
  // Before any test runs, since some read the bundles. `npm test` has just built them.
  if (process.env.npm_lifecycle_event !== 'test') await oncePerProcess('bundles', buildFunctions);
  const starting = unlessUnavailable('the end-to-end suite', emulatorFor(preferred));
  return provideLater(project, 'deployed', starting, async (emulator) => {
    const { endpoint, kind } = emulator;
    await oncePerProcess(endpoint, () => bootstrap(endpoint));
    const stackOf = (name) => {
      // An emulator that was given may hold an earlier run's stacks.
      const add = (props) => deploy(endpoint, name + Date.now().toString(36), props, { isBuilt: true });
      return oncePerProcess(`${endpoint} ${name}`, () => STACKS[name](emulator, add));
    };
    const stacks = await Promise.all(names.map(async (name) => [name, await stackOf(name)]));
    const isLocalStack = await isFreeLocalStack(new URL(endpoint));
    return { endpoint, kind, isLocalStack, siteHost: TEST_HOST, ...Object.fromEntries(stacks) };
  });
}

/** With its back-off, a step takes minutes to run out of retries. */
async function hurryRetries(client, stackName) {
  const { stateMachines } = await client.send(new ListStateMachinesCommand({ maxResults: 1000 }));
  const { stateMachineArn } = stateMachines.find(({ name }) => name.startsWith(stackName));
  const { definition } = await client.send(new DescribeStateMachineCommand({ stateMachineArn }));
  const hurried = definition.replace(/"BackoffRate":\s*2/g, '"BackoffRate":1');
  await client.send(new UpdateStateMachineCommand({ stateMachineArn, definition: hurried }));
}
