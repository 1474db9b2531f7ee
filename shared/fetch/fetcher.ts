import type { Answer } from '../model/answer.ts';
import type { Clock } from '../model/clock.ts';
import type { Reason } from '../model/reason.ts';
import { Exchange, type Request, type Transport } from './exchange.ts';
import { HostGate } from './host-gate.ts';
import { neverExists } from './name-check.ts';
import { OriginHealth } from './origin-health.ts';
import { LONGEST_RETRY_AFTER_MS, requestedWait, retryWait } from './retry-policy.ts';
import { Semaphore } from './semaphore.ts';

const REQUESTS_TO_OTHER_SITES = 64;
const LARGE_BODIES = 4;
/** Waits before asking again whether an origin is down. One that used to answer may be restarting. */
const PATIENCE_MS = { stranger: [0, 1000], known: [0, 1000, 2000, 4000, 8000, 15_000, 30_000] };

export interface FetcherOptions {
  transport: Transport;
  clock: Clock;
  timeoutMs: number;
  signal: AbortSignal;
  allowance(isSite: boolean): { concurrency: number; spacingMs: number; lastStart: number };
  hasAnswered(origin: string): boolean;
  /** Holds new requests back for as long as it gives a promise. */
  brake(): Promise<void> | undefined;
  /** Whether this machine can resolve any name at all. */
  namesResolve(): Promise<boolean>;
}

/** Asks politely, and again where a fault may pass. It rejects only when the signal aborts. */
export class Fetcher {
  private readonly gates = new Map<string, HostGate>();
  private readonly healths = new Map<string, OriginHealth>();
  private readonly otherSites = new Semaphore(REQUESTS_TO_OTHER_SITES);
  private readonly largeBodies = new Semaphore(LARGE_BODIES);
  private readonly open = new Set<Exchange>();

  constructor(private readonly options: FetcherOptions) {
    options.signal.addEventListener('abort', () => {
      for (const exchange of this.open) exchange.fail('cancelled');
    });
  }

  gate(host: string, isSite: boolean): HostGate {
    const key = isSite ? host : `other ${host}`;
    const gate =
      this.gates.get(key) ?? new HostGate(this.options.allowance(isSite), this.options.signal, this.options.clock);
    this.gates.set(key, gate);
    return gate;
  }

  /** A HEAD is sent once: whatever goes wrong with it, the GET that follows decides. */
  async fetch(request: Request, isSite: boolean, isUrgent = false): Promise<Answer> {
    const waits: number[] = [];
    for (;;) {
      const { answer, isFinal } = await this.attempt(request, isSite, isUrgent || waits.length > 0);
      const wait = isFinal || request.method === 'HEAD' ? null : retryWait(answer, waits);
      if (wait === null) return this.inPerspective(answer, request.url);
      waits.push(wait);
      await this.options.clock.sleep(wait, this.options.signal);
    }
  }

  private async attempt(
    request: Request,
    isSite: boolean,
    isUrgent: boolean,
  ): Promise<{ answer: Answer; isFinal: boolean }> {
    const gate = this.gate(request.url.host, isSite);
    const health = this.health(request.url.origin);
    await gate.slots.enter(isUrgent);
    if (!isSite) await this.otherSites.enter();
    try {
      const outage = health.isInDoubt ? await health.outage(() => this.examine(request, gate, health)) : null;
      if (outage) return { answer: { fault: outage, head: null }, isFinal: true };
      for (let held = this.options.brake(); held; held = this.options.brake()) await held;
      // Idle connections to thousands of other sites would use up the file descriptors.
      const sent = isSite || gate.slots.hasWaiters ? request : { ...request, isLast: true };
      return { answer: await this.ask(sent, gate, health), isFinal: false };
    } finally {
      if (!isSite) this.otherSites.leave();
      gate.slots.leave();
    }
  }

  private async ask(request: Request, gate: HostGate, health: OriginHealth): Promise<Answer> {
    const { transport, timeoutMs, signal, clock } = this.options;
    await gate.turn();
    signal.throwIfAborted();
    const start = clock.elapsed();
    const exchange = new Exchange(request, timeoutMs, this.largeBodies, clock);
    this.open.add(exchange);
    transport.send(request, exchange);
    const answer = await exchange.answer;
    this.open.delete(exchange);
    signal.throwIfAborted();

    const wait = requestedWait(answer);
    if (wait !== null && wait <= LONGEST_RETRY_AFTER_MS) gate.pause(wait);
    if (answer.head?.status === 429) {
      if (gate.slowDown(start)) health.failed('rate-limited');
    } else if (answer.head) {
      gate.speedUp();
      health.answered(request.url);
    } else if (answer.fault) {
      health.failed(answer.fault);
    }
    return answer;
  }

  private async examine(suspect: Request, gate: HostGate, health: OriginHealth): Promise<Reason | null> {
    const { timeoutMs, signal, clock } = this.options;
    const giveUpAt = clock.elapsed() + 2 * timeoutMs;
    let fault: Reason | null = null;
    for (const wait of health.hasAnswered ? PATIENCE_MS.known : PATIENCE_MS.stranger) {
      if (clock.elapsed() + wait > giveUpAt || (fault === 'timeout' && !health.hasAnswered)) break;
      await clock.sleep(wait, signal);
      const answer = await this.ask({ ...suspect, url: health.canary, need: () => 'none' }, gate, health);
      if (answer.head && answer.head.status !== 429) {
        gate.forgetSlowdown();
        return null;
      }
      fault = answer.fault ?? 'rate-limited';
    }
    return fault;
  }

  /** A host that answered a moment ago is not gone, and a name is not missing because our network is. */
  private async inPerspective(answer: Answer, url: URL): Promise<Answer> {
    if (answer.fault !== 'host-not-found' && answer.fault !== 'connection-refused') return answer;
    if (this.health(url.origin).hasAnswered) return { fault: 'host-down', head: null };
    const isInDoubt = answer.fault === 'host-not-found' && !neverExists(url.hostname);
    return isInDoubt && !(await this.options.namesResolve()) ? { fault: 'local-network', head: null } : answer;
  }

  private health(origin: string): OriginHealth {
    const health =
      this.healths.get(origin) ?? new OriginHealth(origin, this.options.hasAnswered(origin), this.options.clock);
    this.healths.set(origin, health);
    return health;
  }
}
