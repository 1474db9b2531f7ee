import { type ChildProcess, spawn } from 'node:child_process';
import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';

/** More than the requests that are under way to other sites. */
export const LOOKUPS_AT_ONCE = 80;
const IDLE_MS = 30_000;

/** It ends by a signal, since `process.exit` waits for the look-ups that are under way. */
const PROGRAM = `
  const { lookup } = require('node:dns/promises');
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  process.on('message', ({ id, hostname, hints }) =>
    lookup(hostname, { all: true, hints }).then(
      (found) => process.send({ id, found }),
      ({ code }) => process.send({ id, code }),
    ));
  process.send({});`;

type Result = { found: LookupAddress[] } | { code: string };

/**
 * Runs the system's resolver in a process of its own. Only `getaddrinfo` knows the hosts file, mDNS and a VPN's split
 * DNS, but it can't be cancelled: here it would fill the threads that zlib and fs use, and keep us from exiting.
 */
export class LookupProcess {
  private static current: LookupProcess | null = null;
  /** Gives `null` where no process can be started. */
  readonly started: Promise<ChildProcess | null> = this.start().catch(() => null);
  private readonly waiting = new Map<number, (result: Result) => void>();
  private nextId = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  static get shared(): LookupProcess {
    LookupProcess.current ??= new LookupProcess();
    return LookupProcess.current;
  }

  /** It does not keep this process alive. */
  async lookUp(hostname: string, hints: number): Promise<LookupAddress[]> {
    const child = await this.started;
    if (!child) return lookup(hostname, { all: true, hints });
    clearTimeout(this.idleTimer);
    const id = this.nextId++;
    const result = await new Promise<Result>((resolve) => {
      this.waiting.set(id, resolve);
      child.send({ id, hostname, hints }, (error) => error && resolve({ code: 'EAI_SYSTEM' }));
    });
    this.waiting.delete(id);
    if (this.waiting.size === 0) this.idleTimer = setTimeout(() => this.end(child), IDLE_MS).unref();
    if ('found' in result) return result.found;
    throw Object.assign(new Error(`${hostname} could not be looked up`), result);
  }

  private async start(): Promise<ChildProcess | null> {
    // libuv gives look-ups half of its threads.
    const env = { ...process.env, UV_THREADPOOL_SIZE: String(2 * LOOKUPS_AT_ONCE), ELECTRON_RUN_AS_NODE: '1' };
    const child = spawn(process.execPath, ['--input-type=commonjs', '--eval', PROGRAM], {
      env,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      windowsHide: true,
    });
    const lost = new Promise((resolve) => child.on('error', resolve).on('exit', resolve)).then(() => null);
    if (!(await Promise.race([once(child, 'message'), lost]))) return null;
    void lost.then(() => this.end(child));
    child.on('message', ({ id, ...result }: Result & { id: number }) => this.waiting.get(id)?.(result));
    child.unref();
    child.channel?.unref();
    return child;
  }

  private end(child: ChildProcess): void {
    if (LookupProcess.current === this) LookupProcess.current = null;
    child.kill('SIGKILL');
    for (const resolve of this.waiting.values()) resolve({ code: 'EAI_SYSTEM' });
  }
}
