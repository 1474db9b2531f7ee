import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { freePort } from '../free-port.ts';
import { givenEndpoint, localEnvironment } from './local-environment.ts';
import { EMULATOR_FOLDER, findLambdaNode } from './programs.ts';
import { installTool } from './python-tool.ts';

const START_SECONDS = 120;

export type EmulatorKind = 'localstack' | 'ministack' | 'moto';

export interface Emulator {
  endpoint: string;
  /** `given`: whatever answers at `AWS_ENDPOINT_URL`. */
  kind: EmulatorKind | 'given';
  stop(): Promise<void>;
}

/** For MiniStack: whether it checks policies, and beyond how many functions at once it throttles, as an account does. */
interface Account {
  enforceIam?: boolean;
  concurrency?: number;
}

type Place = { port: number; scratch: string };

const SETTINGS: Record<EmulatorKind, (place: Place, account: Account) => Record<string, string>> = {
  localstack: ({ port, scratch }) => ({
    GATEWAY_LISTEN: `127.0.0.1:${port}`,
    // An address would give an invalid `ApiUrl`.
    LOCALSTACK_HOST: `localhost:${port}`,
    FILESYSTEM_ROOT: scratch,
    XDG_CACHE_HOME: scratch,
    // As in compose.yaml.
    LAMBDA_IGNORE_ARCHITECTURE: '1',
    SQS_ENDPOINT_STRATEGY: 'dynamic',
    LAMBDA_EVENT_SOURCE_MAPPING_POLL_INTERVAL_SEC: '0',
    LAMBDA_EVENT_SOURCE_MAPPING_MAX_BACKOFF_ON_EMPTY_POLL_SEC: '1',
    SQS_DISABLE_CLOUDWATCH_METRICS: '1',
    // No name server, no telemetry and no download.
    DNS_ADDRESS: '0',
    DISABLE_EVENTS: '1',
    SKIP_SSL_CERT_DOWNLOAD: '1',
  }),
  ministack: ({ port }, { enforceIam = false, concurrency = 1000 }) => ({
    GATEWAY_PORT: String(port),
    BIND_HOST: '127.0.0.1',
    MINISTACK_HOST: '127.0.0.1',
    AUTH: String(enforceIam),
    LAMBDA_ACCOUNT_CONCURRENCY: String(concurrency),
    LAMBDA_EXECUTOR: 'local',
    SFTP_ENABLED: '0',
    IOT_MTLS_ENABLED: '0',
  }),
  moto: ({ port }) => ({ MOTO_PORT: String(port) }),
};

/** The emulator at `AWS_ENDPOINT_URL`, or else one of our own, which is installed first if need be. */
export async function startEmulator(kind: EmulatorKind, account: Account = {}): Promise<Emulator> {
  const endpoint = givenEndpoint();
  if (endpoint === null) return launch(kind, account);
  if (!(await answers(endpoint))) throw new Error(`Nothing answers at ${endpoint}, which AWS_ENDPOINT_URL names.`);
  return { endpoint, kind: 'given', stop: async () => {} };
}

async function launch(kind: EmulatorKind, account: Account): Promise<Emulator> {
  const [programs, node] = await Promise.all([installTool(kind), findLambdaNode()]);
  const port = await freePort();
  const endpoint = `http://127.0.0.1:${port}`;
  const scratch = await mkdtemp(join(tmpdir(), 'sitecensus-emulator-'));
  await mkdir(join(EMULATOR_FOLDER, 'logs'), { recursive: true });
  const logPath = join(EMULATOR_FOLDER, 'logs', `${kind}-${port}.log`);
  const log = await open(logPath, 'w');
  const PATH = dirname(node) + delimiter + process.env.PATH;
  // MiniStack and LocalStack look for a Docker engine, and clear up containers in one that they find.
  const DOCKER_HOST = `unix://${join(scratch, 'no-docker')}`;
  const PYTHONPYCACHEPREFIX = join(EMULATOR_FOLDER, 'bytecode');
  const own = { PATH, DOCKER_HOST, PYTHONPYCACHEPREFIX, TMPDIR: scratch };
  const launcher = fileURLToPath(new URL(`run_${kind}.py`, import.meta.url));
  // In a process group of its own, so that stopping it also stops the functions that it runs.
  const child = spawn(join(programs, 'python'), [launcher], {
    env: { ...localEnvironment(endpoint), ...own, ...SETTINGS[kind]({ port, scratch }, account) },
    stdio: ['pipe', log.fd, log.fd],
    detached: true,
  });
  await log.close();
  const exited = once(child, 'exit');
  const isRunning = (): boolean => child.exitCode === null && child.signalCode === null;
  const kill = (): void => {
    if (child.pid !== undefined && isRunning()) process.kill(-child.pid, 'SIGKILL');
  };
  process.once('exit', kill);
  const stop = async (): Promise<void> => {
    kill();
    await exited;
    await rm(scratch, { recursive: true, force: true });
  };

  for (const giveUpAt = Date.now() + START_SECONDS * 1000; isRunning() && Date.now() < giveUpAt; await sleep(200)) {
    if (await answers(endpoint)) return { endpoint, kind, stop };
  }
  await stop();
  throw new Error(`${kind} did not start. See ${logPath}.`);
}

async function answers(endpoint: string): Promise<boolean> {
  try {
    await (await fetch(`${endpoint}/_localstack/health`)).arrayBuffer();
    return true;
  } catch {
    return false;
  }
}
