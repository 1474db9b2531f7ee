import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { isIPv6 } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { SiteCensusProps } from '../../infra/index.ts';
import { installLambdaChromium } from './lambda-chromium.ts';
import { localEnvironment } from './local-environment.ts';

const ROOT = fileURLToPath(new URL('../../', import.meta.url));

/** Where sites on this machine listen. Functions in containers can't reach its loopback. */
export const TEST_HOST = process.env.SITECENSUS_TEST_HOST || '127.0.0.1';
export const TEST_RANGES = ['127.0.0.0/8', '::1/128', `${TEST_HOST}/${isIPv6(TEST_HOST) ? 128 : 32}`];

export interface DeployedStack {
  name: string;
  apiUrl: string;
  bucket: string;
  noticeTopic: string;
}

export async function bootstrap(endpoint: string): Promise<void> {
  // With the account named and no app, nothing is built or synthesised.
  await runCdk(endpoint, () => ['bootstrap', 'aws://000000000000/us-east-1', '--app', '']);
}

/**
 * Runs `cdk deploy` on the app in `checkout`, against an emulator that `bootstrap` has prepared.
 * With `isBuilt`, it takes the functions' bundles as they are, so that several can run at once.
 */
export async function deploy(
  endpoint: string,
  name: string,
  props: SiteCensusProps,
  { checkout = ROOT, isBuilt = false } = {},
): Promise<DeployedStack> {
  const variables = props.render ? { NODE_PATH: await installLambdaChromium() } : {};
  const { outputs } = await runCdk(
    endpoint,
    (scratch) => [
      'deploy',
      '--require-approval=never',
      ...(isBuilt ? ['--build', ''] : []),
      `--outputs-file=${join(scratch, 'outputs.json')}`,
      ...appFlags(scratch, name, props),
    ],
    { variables, checkout },
  );
  const { ApiUrl, Bucket, NoticeTopic } = JSON.parse(outputs)[name];
  // The output names AWS's own host. Both emulators serve the API under this path instead.
  const { hostname, pathname } = new URL(ApiUrl);
  const apiUrl = `${endpoint}/_aws/execute-api/${hostname.split('.')[0]}${pathname}`;
  return { name, apiUrl, bucket: Bucket, noticeTopic: NoticeTopic };
}

/** What `cdk diff` prints for this checkout. By the templates alone, it takes each possible replacement for a sure one. */
export async function diff(endpoint: string, name: string, props: SiteCensusProps): Promise<string> {
  const flags = ['diff', '--method=template', '--no-color'];
  return (await runCdk(endpoint, (scratch) => [...flags, ...appFlags(scratch, name, props)])).printed;
}

function appFlags(scratch: string, name: string, props: SiteCensusProps): string[] {
  const context = Object.entries(props).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  const settings = [`stackName=${name}`, ...context].flatMap((setting) => ['--context', setting]);
  return [`--output=${join(scratch, 'cdk.out')}`, ...settings];
}

/** `outputs` is the text of outputs.json, if the command wrote one into its scratch folder. */
async function runCdk(
  endpoint: string,
  args: (scratch: string) => string[],
  { variables = {}, checkout = ROOT } = {},
): Promise<{ printed: string; outputs: string }> {
  const cdk = join(checkout, 'node_modules', 'aws-cdk', 'bin', 'cdk');
  const scratch = await mkdtemp(join(tmpdir(), 'sitecensus-cdk-'));
  const env = {
    ...localEnvironment(endpoint),
    ...variables,
    CDK_HOME: scratch,
    CDK_DISABLE_CLI_TELEMETRY: 'true',
    CDK_DISABLE_VERSION_CHECK: '1',
    CDK_VALIDATION: 'false',
    CDK_S3_FORCE_PATH_STYLE: 'true',
  };
  try {
    const command = [cdk, ...args(scratch), '--no-notices'];
    const { stdout, stderr } = await promisify(execFile)(process.execPath, command, { cwd: checkout, env });
    return { printed: stdout + stderr, outputs: await readFile(join(scratch, 'outputs.json'), 'utf8').catch(() => '') };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
