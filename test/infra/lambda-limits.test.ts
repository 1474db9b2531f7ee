import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { localEnvironment } from '../../scripts/emulator/local-environment.ts';
import { withoutCoreFiles } from '../../shared/aws/lambda-limits.ts';
import { launchChromium } from '../../shared/render/chromium.ts';
import { findBrowser } from '../../shared/render/find-browser.ts';
import { hasNoBrowser } from '../support/app.ts';
import { scratchFolder } from '../support/command.ts';

afterEach(() => void vi.unstubAllEnvs());

/** Loads a function, and prints the heap's size of the main thread and of one with a document thread's limits. */
const MEASURE_HEAPS = `
  const size = 'require("node:v8").getHeapStatistics().heap_size_limit / 2 ** 20';
  import(process.argv[1]).then(() => {
    const resourceLimits = { maxOldGenerationSizeMb: 512, maxYoungGenerationSizeMb: 48 };
    const code = 'require("node:worker_threads").parentPort.postMessage(' + size + ')';
    new worker_threads.Worker(code, { eval: true, execArgv: [], resourceLimits })
      .on('message', (thread) => console.log(JSON.stringify({ main: eval(size), thread })));
  });`;

test.each([
  ['worker', 1024, 512],
  ['worker', 512, 256],
  ['plan', 3008, 512],
])("under Lambda's flags, a thread of %s with %i MB has a heap of %i MB", (job, megabytes, oldSpace) => {
  const flags = [
    `--max-semi-space-size=${Math.floor(megabytes / 20)}`,
    `--max-old-space-size=${Math.ceil(0.9 * megabytes)}`,
  ];
  const env = {
    ...localEnvironment('http://emulator.invalid'),
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: String(megabytes),
    SITECENSUS_DEPLOYMENT: JSON.stringify({ name: 'test', machineArn: '', tuning: {} }),
  };
  const bundle = new URL(`../../dist/functions/${job}/index.mjs`, import.meta.url).href;
  const { main, thread } = JSON.parse(execFileSync(process.execPath, [...flags, '-e', MEASURE_HEAPS, bundle], { env }));
  expect([main > 0.9 * megabytes, thread]).toEqual([true, oldSpace + 48]);
});

test.skipIf(hasNoBrowser || process.platform !== 'linux')('a browser that crashes leaves no core file', async () => {
  const [scripts, cores] = [scratchFolder(), scratchFolder()];
  vi.stubEnv('TMPDIR', scripts);
  const browser = await withoutCoreFiles(findBrowser());
  vi.unstubAllEnvs();
  const path = join(scripts, 'as-on-lambda');
  writeFileSync(path, `#!/bin/sh\nulimit -c "$(ulimit -H -c)"\ncd ${cores}\nexec ${browser} "$@"\n`, { mode: 0o700 });

  const chromium = await launchChromium({ path, args: ['--no-sandbox'] });
  const session = chromium.connection.browser;
  const { id } = (await session.send('SystemInfo.getProcessInfo')).processInfo.find(({ type }) => type === 'browser');
  const limits = readFileSync(`/proc/${id}/limits`, 'utf8');
  const gone = new Promise((resolve) => session.on('ended', resolve));
  process.kill(id, 'SIGABRT');
  await gone;
  await chromium.close();
  // Some systems put core files elsewhere, so the limit is checked too.
  expect([readdirSync(cores), limits]).toEqual([[], expect.stringMatching(/^Max core file size +0 +0 /m)]);
});
