import type { Answer } from '../model/answer.ts';
import type { Clock } from '../model/clock.ts';
import type { Reason } from '../model/reason.ts';
import { hostOf, withoutWww } from '../url/url-parts.ts';
import { CanarySearch } from './canary-search.ts';
import type { Request } from './exchange.ts';
import { GentleRetries } from './gentle-retries.ts';
import { type Allowance, HostGate } from './host-gate.ts';
import { OriginHealth } from './origin-health.ts';
import { SiteWatch } from './site-watch.ts';

/** After this long a slowdown says little of the host's load. */
const NEWS_FRESH_MS = 30_000;

export interface HostsOptions {
  clock: Clock;
  signal: AbortSignal;
  timeoutMs: number;
  isLoggedIn: boolean;
  allowance(isSite: boolean): Allowance;
  hasAnswered(origin: string): boolean;
  /** Requests for pages that have answered: the origin's own, or else any. None until the site is known. */
  canariesFor(origin: string): Request[];
}

/** What is known of one origin. */
export interface Host {
  origin: string;
  isSite: boolean;
  gate: HostGate;
  /** `null` where the origin has a canary of its own, which tells more. */
  health: OriginHealth | null;
  /** These two are for the site's origins, once a start page has answered. */
  watch?: SiteWatch;
  gently?: GentleRetries;
  /** For a check, which has no start page. */
  search?: CanarySearch;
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
    private readonly ask: (request: Request, host: Host, gapMs: number) => Promise<Answer>,
  ) {}

  get(origin: string, isSite: boolean): Host {
    const key = isSite ? origin : `other ${origin}`;
    const host = this.hosts.get(key) ?? this.meet(origin, isSite);
    this.hosts.set(key, host);
    if (isSite && !host.watch) this.startWatching(host);
    return host;
  }

  searchOf(origin: string): CanarySearch {
    const host = this.get(origin, true);
    host.search ??= new CanarySearch();
    return host.search;
  }

  isDown(origin: string): boolean {
    return this.hosts.get(origin)?.watch?.isDown ?? false;
  }

  news(): HostNews[] {
    const now = this.options.clock.now();
    return [...this.hosts.values()]
      .map(({ origin, isSite, troubledAt, gate, watch }) => ({
        ...{ origin, isSite, troubledAt, slowdownMs: gate.slowdownMs },
        ...{ pausedUntil: now + gate.pauseLeftMs, flakyUntil: watch?.flakyUntil ?? 0, lost: watch?.lost ?? null },
      }))
      .filter(({ troubledAt, pausedUntil, lost }) => now - troubledAt < NEWS_FRESH_MS || pausedUntil > now || lost);
  }

  hear({ origin, isSite, troubledAt, pausedUntil, slowdownMs, flakyUntil, lost }: HostNews): void {
    const now = this.options.clock.now();
    const host = this.get(origin, isSite);
    host.gate.pause(pausedUntil - now);
    if (host.watch)
      Object.assign(host.watch, {
        flakyUntil: Math.max(host.watch.flakyUntil, flakyUntil),
        lost: host.watch.lost ?? lost,
      });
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
    return { origin, isSite, gate, health: new OriginHealth(origin, hasAnswered(origin), clock), troubledAt: 0 };
  }

  private startWatching(host: Host): void {
    const { clock, signal, timeoutMs, isLoggedIn, canariesFor, hasAnswered } = this.options;
    const firstCanaries = canariesFor(host.origin);
    // An origin that has never answered may be gone for good, which is no outage.
    const search =
      host.search?.isPossible && (host.health?.hasAnswered || hasAnswered(host.origin)) ? host.search : undefined;
    if (firstCanaries.length === 0 && !search) return;
    if (search || firstCanaries[0]?.url.origin === host.origin) host.health = null;
    const ask = (request: Request, gapMs: number): Promise<Answer> =>
      this.ask(request, this.get(request.url.origin, true), gapMs);
    host.watch = new SiteWatch({
      gate: host.gate,
      clock,
      signal,
      patienceMs: 2 * timeoutMs,
      isLoggedIn,
      firstCanaries,
      search,
      ask,
    });
    host.gently = new GentleRetries(host.watch);
  }
}
