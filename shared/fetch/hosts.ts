import type { Clock } from '../model/clock.ts';
import type { Reason } from '../model/reason.ts';
import { hostOf, withoutWww } from '../url/url-parts.ts';
import { Breaker, type BreakerTools } from './breaker.ts';
import { Confirmer } from './confirmer.ts';
import { Controls } from './controls.ts';
import type { Request } from './exchange.ts';
import { type Allowance, HostGate } from './host-gate.ts';
import type { Sender } from './sender.ts';

/** After this long a slowdown says little of the host's load. */
const NEWS_FRESH_MS = 30_000;

export interface HostsOptions {
  clock: Clock;
  signal: AbortSignal;
  timeoutMs: number;
  isLoggedIn: boolean;
  /** A new one each time: the gate writes into it. */
  allowance(isSite: boolean): Allowance;
  hasAnswered(origin: string): boolean;
  /** Requests for pages that have answered: the origin's own, or else any. None until the site is known. */
  controlsFor(origin: string): Request[];
}

/** What is known of one origin. */
export interface Host {
  origin: string;
  isSite: boolean;
  gate: HostGate;
  breaker: Breaker;
  confirmer: Confirmer;
}

/** What one worker has learnt of an origin's trouble, for the others. Times are epoch milliseconds. */
export interface HostNews extends Pick<Host, 'origin' | 'isSite'> {
  troubledAt: number;
  pausedUntil: number;
  slowdownMs: number;
  flakyUntil: number;
  lost: Reason | null;
}

/** Every origin that this process has asked. */
export class Hosts {
  private readonly gates = new Map<string, HostGate>();
  private readonly hosts = new Map<string, Host>();

  constructor(
    private readonly options: HostsOptions,
    private readonly sender: Pick<Sender, 'attempt' | 'sendAlone'>,
  ) {}

  get(origin: string, isSite: boolean): Host {
    const key = isSite ? origin : `other ${origin}`;
    const host = this.hosts.get(key) ?? this.meet(origin, isSite);
    this.hosts.set(key, host);
    return host;
  }

  isDown(origin: string): boolean {
    return this.hosts.get(origin)?.breaker.isDown ?? false;
  }

  news(): HostNews[] {
    const now = this.options.clock.now();
    return [...this.hosts.values()]
      .map(({ origin, isSite, gate, breaker }) => ({
        ...{ origin, isSite, troubledAt: breaker.troubledAt, slowdownMs: gate.slowdownMs },
        ...{ pausedUntil: now + gate.pauseLeftMs, flakyUntil: breaker.flakyUntil },
        lost: breaker.hasControls ? breaker.lost : null,
      }))
      .filter(({ troubledAt, pausedUntil, lost }) => now - troubledAt < NEWS_FRESH_MS || pausedUntil > now || lost);
  }

  hear({ origin, isSite, troubledAt, pausedUntil, slowdownMs, flakyUntil, lost }: HostNews): void {
    const now = this.options.clock.now();
    const { gate, breaker } = this.get(origin, isSite);
    gate.pause(pausedUntil - now);
    breaker.flakyUntil = Math.max(breaker.flakyUntil, flakyUntil);
    if (lost) breaker.giveUp(lost);
    if (troubledAt <= breaker.troubledAt || now - troubledAt >= NEWS_FRESH_MS) return;
    breaker.troubledAt = troubledAt;
    gate.slowdownMs = Math.max(gate.slowdownMs, slowdownMs);
  }

  private meet(origin: string, isSite: boolean): Host {
    const { allowance, signal, clock, hasAnswered, controlsFor } = this.options;
    // A host and its `www.` twin are nearly always one server.
    const key = isSite ? withoutWww(hostOf(origin)) : `other ${hostOf(origin)}`;
    const gate = this.gates.get(key) ?? new HostGate(allowance(isSite), signal, clock);
    this.gates.set(key, gate);
    const send: BreakerTools['send'] = (request, gapMs) => this.sender.sendAlone(request, isSite, gapMs);
    const sendInLine: BreakerTools['send'] = (request) => this.sender.attempt(request, isSite, true);
    const controls = new Controls(() => (isSite ? controlsFor(origin) : []));
    const breaker = new Breaker({ ...this.options, gate, send, sendInLine }, controls, hasAnswered(origin));
    return { origin, isSite, gate, breaker, confirmer: new Confirmer(breaker) };
  }
}
