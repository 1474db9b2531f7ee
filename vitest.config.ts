import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BUILT_FILES, builtLibrary } from './test/built-library.ts';
import { keepTemporaryFilesInMemory } from './test/memory-folder.ts';
import { RunOrder } from './test/run-order.ts';
import { skipList } from './test/skip-list.ts';

const ADAPTERS = ['test/{model/ports,aws}/**/*.test.ts'];
const END_TO_END = ['test/e2e/**/*.test.ts'];
/** These need permissions, signatures or schedules, which LocalStack does not enforce or fire. */
const ENFORCED = ['test/e2e/enforced/*.test.ts'];
/** It mocks a module, which takes the sources and a process of its own. */
const MOCKING = ['test/simulation/stack.test.ts'];
/** These take long, start many processes, or need a browser or Python. */
const SLOW = [
  'test/{cli,infra,simulation}/**/*.test.ts',
  'test/**/*browser.test.ts',
  'test/fetch/{http2,names,outages}.test.ts',
  'test/plan/{traps,steering,stand-ins}.test.ts',
  'test/report/*/{changes,change-sequences,gaps}.test.ts',
  'test/local/{census,documents,kills,long-crawl,report-folder}.test.ts',
  'test/worker/{revalidation,unusable-copies,hidden-changes,not-modified}.test.ts',
  'test/**/{parse5-oracle,logical-ids}.test.ts',
];

/** These mostly wait, so many files run at once. They run last and alone: a crawl is thousands of calls in a row, and load slows each. */
const ON_A_STACK = { testTimeout: 600_000, maxWorkers: 9, sequence: { groupOrder: 1 } };

/** Most code here runs too briefly to repay its optimising. Later versions of V8 have a cheaper tier, and refuse this flag. */
const OPTIMISE_LATER = process.version.startsWith('v20.') ? ['--interrupt-budget=600000'] : [];

const IS_QUICK = process.env.npm_lifecycle_event === 'test:quick';

const CI_REPORTERS = ['default', ...(process.env.GITHUB_ACTIONS ? ['github-actions'] : []), skipList];

keepTemporaryFilesInMemory();

// A project's emulator starts only if some of its tests are to run.
export default defineConfig({
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Some tests wait for a timer or a browser.
    maxWorkers: availableParallelism() + 2,
    // A process runs many files, since loading and compiling the sources takes longer than most files' tests.
    isolate: false,
    execArgv: ['--min-semi-space-size=64', '--max-semi-space-size=64', ...OPTIMISE_LATER],
    server: { deps: { external: [BUILT_FILES] } },
    sequence: { sequencer: RunOrder },
    reporters: process.env.CI ? CI_REPORTERS : [],
    env: {
      XDG_CACHE_HOME: join(tmpdir(), 'sitecensus-test-cache'),
      // The CDK's own validator only warns, and takes most of a synthesis. cfn-lint and cdk-nag check the templates.
      CDK_VALIDATION: 'false',
      // Each start of the command would parse this machine's certificates, and no test leaves loopback.
      NODE_EXTRA_CA_CERTS: '',
    },
    projects: [
      // One project, since each has processes of its own, which would load and optimise the same code again.
      {
        extends: true,
        plugins: [builtLibrary],
        test: {
          name: 'local',
          include: ['test/**/*.test.ts'],
          exclude: [...MOCKING, ...ADAPTERS, ...END_TO_END, ...(IS_QUICK ? SLOW : [])],
        },
      },
      { extends: true, test: { name: 'mocking', include: MOCKING, isolate: true } },
      {
        extends: true,
        plugins: [builtLibrary],
        test: { name: 'adapters', include: ADAPTERS, globalSetup: 'test/aws/start-emulator.ts' },
      },
      {
        extends: true,
        plugins: [builtLibrary],
        test: {
          name: 'e2e',
          include: END_TO_END,
          exclude: ENFORCED,
          globalSetup: 'test/e2e/deploy-stacks.ts',
          ...ON_A_STACK,
        },
      },
      {
        extends: true,
        plugins: [builtLibrary],
        test: { name: 'enforced', include: ENFORCED, globalSetup: 'test/e2e/enforced/deploy-stack.ts', ...ON_A_STACK },
      },
    ],
  },
});
