import type { Answer } from '../model/answer.ts';
import type { Clock } from '../model/clock.ts';
import type { Reason } from '../model/reason.ts';
import { hostOf, withoutWww } from '../url/url-parts.ts';
import { Breaker } from './breaker.ts';
import { Confirmer } from './confirmer.ts';
import type { Request } from './exchange.ts';
import { type Allowance, HostGate } from './host-gate.ts';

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
  /** How many URLs answer 502, 503 or 504, and have not recovered. */
  overloadedUrls: number;
  /** The URLs that failed with `Retry-After`, each with the number of good answers until then. */
  waiting: Map<string, number>;
  /** A URL has failed twice while others answered, so such a wait holds for its own URL alone. */
  isPartClosed: boolean;
  /** When it last had trouble, in epoch milliseconds. */
  troubledAt: number;
}

/** What one worker has learnt of an origin's trouble, for the others. Times are epoch milliseconds. */
export interface HostNews extends Pick<Host, 'origin' | 'isSite' | 'troubledAt'> {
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
    private readonly send: (request: Request, host: Host, gapMs?: number) => Promise<Answer>,
  ) {}

  get(origin: string, isSite: boolean): Host {
    const key = isSite ? origin : `other ${origin}`;
    const host = this.hosts.get(key) ?? this.meet(origin, isSite);
    this.hosts.set(key, host);
    const { controls } = host.breaker;
    if (isSite && controls.pages.length === 0) controls.pages = this.options.controlsFor(origin).slice(0, 2);
    return host;
  }

  isDown(origin: string): boolean {
    return this.hosts.get(origin)?.breaker.isDown ?? false;
  }

  news(): HostNews[] {
    const now = this.options.clock.now();
    return [...this.hosts.values()]
      .map(({ origin, isSite, troubledAt, gate, breaker }) => ({
        ...{ origin, isSite, troubledAt, slowdownMs: gate.slowdownMs },
        ...{ pausedUntil: now + gate.pauseLeftMs, flakyUntil: breaker.flakyUntil },
        lost: breaker.hasControls ? breaker.lost : null,
      }))
      .filter(({ troubledAt, pausedUntil, lost }) => now - troubledAt < NEWS_FRESH_MS || pausedUntil > now || lost);
  }

  hear({ origin, isSite, troubledAt, pausedUntil, slowdownMs, flakyUntil, lost }: HostNews): void {
    const now = this.options.clock.now();
    const host = this.get(origin, isSite);
    host.gate.pause(pausedUntil - now);
    host.breaker.flakyUntil = Math.max(host.breaker.flakyUntil, flakyUntil);
    if (lost) host.breaker.giveUp(lost);
    if (troubledAt <= host.troubledAt || now - troubledAt >= NEWS_FRESH_MS) return;
    host.troubledAt = troubledAt;
    host.gate.slowdownMs = Math.max(host.gate.slowdownMs, slowdownMs);
  }

  private meet(origin: string, isSite: boolean): Host {
    const { allowance, signal, clock, hasAnswered } = this.options;
    // A host and its `www.` twin are nearly always one server.
    const key = isSite ? withoutWww(hostOf(origin)) : `other ${hostOf(origin)}`;
    const gate = this.gates.get(key) ?? new HostGate(allowance(isSite), signal, clock);
    this.gates.set(key, gate);
    const send = (request: Request, gapMs?: number): Promise<Answer> =>
      this.send(request, this.get(request.url.origin, isSite), gapMs);
    const breaker = new Breaker({ ...this.options, gate, send }, hasAnswered(origin));
    const untroubled = { overloadedUrls: 0, waiting: new Map(), isPartClosed: false, troubledAt: 0 };
    return { origin, isSite, gate, breaker, confirmer: new Confirmer(breaker), ...untroubled };
  }
}
