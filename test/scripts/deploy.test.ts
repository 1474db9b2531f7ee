import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

test("SITECENSUS_TEST_HOST is on the allow-list of an emulator's stack", () => {
  const script = "import('./scripts/emulator/deploy.ts').then(({ TEST_RANGES }) => console.log(TEST_RANGES.join()))";
  const env = { ...process.env, SITECENSUS_TEST_HOST: '192.0.2.1' };
  expect(String(execFileSync(process.execPath, ['--import=tsx', '-e', script], { env }))).toBe(
    '127.0.0.0/8,::1/128,192.0.2.1/32\n',
  );
});
