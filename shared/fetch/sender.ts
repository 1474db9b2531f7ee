import { type Answer, isSuccess } from '../model/answer.ts';
import { isBotWall } from './bot-wall.ts';
import { contentType } from './content-type.ts';
import { Exchange, type Request, type Transport } from './exchange.ts';
import { type Host, Hosts, type HostsOptions } from './hosts.ts';
import { LONGEST_RETRY_AFTER_MS, requestedWait } from './retry-policy.ts';
import { withSecondTry } from './second-try.ts';
import { Semaphore } from './semaphore.ts';
import { asksForLess, FORBIDDEN } from './trouble.ts';

const LARGE_BODIES = 4;

/** What robots.txt says now. It can change while a request waits for its turn, or to be repeated. */
export interface Rules {
  /** If an origin's are too old: the wait for new ones. */
  renewal(origin: string): Promise<unknown> | undefined;
  /** `wasAllowed`: an earlier reading has let the URL through. */
  forbids(url: URL, wasAllowed: boolean): boolean;
}

/** Replies that only lead to another request. Under a long delay that may be another worker's. */
export interface KeptReplies {
  read(request: Request): Promise<Answer | null>;
  /** Says whether the answer was one to keep. */
  keep(request: Request, answer: Answer): Promise<boolean>;
}

export interface SenderOptions extends HostsOptions {
  transport: Transport;
  /** How many requests may be under way to all other sites together. */
  toOtherSites: number;
  /** Holds new requests back for as long as it gives a promise. */
  brake(): Promise<void> | undefined;
  /** Likewise, for the site's requests that are not urgent. They wait without a slot, so that urgent ones can pass. */
  giveWay?(): Promise<unknown> | undefined;
  /** Absent where robots.txt is ignored. */
  rules?: Rules;
  /** Given where a worker's time is limited. */
  keptReplies?: KeptReplies;
}

/** Sends one request when its turn has come, and lets its host learn from the answer. */
export class Sender {
  readonly hosts: Hosts;
  /** How many requests were sent whose replies would be lost with this worker. */
  spent = 0;
  private readonly otherSites: Semaphore;
  private readonly largeBodies = new Semaphore(LARGE_BODIES);
  private readonly open = new Set<Exchange>();

  constructor(private readonly options: SenderOptions) {
    this.otherSites = new Semaphore(options.toOtherSites);
    this.hosts = new Hosts(options, this);
    options.signal.addEventListener('abort', () => {
      for (const exchange of this.open) exchange.fail('cancelled');
    });
  }

  /** Sends nothing if the origin is lost or the URL forbidden. `mayOverlap` allows a second try beside the first. */
  async attempt(request: Request, isSite: boolean, isUrgent: boolean, mayOverlap = false): Promise<Answer> {
    const host = this.hosts.get(request.url.origin, isSite);
    const { gate, breaker } = host;
    const { giveWay, rules, keptReplies } = this.options;
    const kept = gate.hasLongDelay && (await keptReplies?.read(request));
    if (kept) return kept;
    await gate.slots.enter(isUrgent);
    const inTheWay = (): Promise<unknown> | undefined =>
      (isUrgent ? undefined : giveWay?.()) ?? (request.isExempt ? undefined : rules?.renewal(request.url.origin));
    for (let wait = isSite && inTheWay(); wait; wait = inTheWay()) {
      gate.slots.leave();
      await wait;
      await gate.slots.enter(isUrgent);
    }
    if (!isSite) await this.otherSites.enter(isUrgent);
    try {
      if (this.isForbidden(request, host)) return FORBIDDEN;
      const held = (): Promise<unknown> | null | undefined =>
        breaker.isInDoubt ? breaker.ensureUp(request) : (gate.exclusive ?? this.options.brake());
      for (let wait = held(); wait; wait = held()) await wait;
      if (breaker.lost) return { fault: breaker.lost, head: null };
      // Idle connections to thousands of other sites would use up the file descriptors.
      const sent = isSite || gate.slots.hasWaiters ? request : { ...request, isLast: true };
      const answer = await this.ask(sent, host, mayOverlap);
      if (gate.hasLongDelay && (await keptReplies?.keep(request, answer))) this.spent--;
      return answer;
    } finally {
      if (!isSite) this.otherSites.leave();
      gate.slots.leave();
    }
  }

  /** For a caller that has the gate to itself. It sends `gapMs` after the last request, and leaves the pace as it is. */
  async sendAlone(request: Request, isSite: boolean, gapMs?: number): Promise<Answer> {
    const host = this.hosts.get(request.url.origin, isSite);
    if (this.isForbidden(request, host, false)) return FORBIDDEN;
    await host.gate.turn(gapMs);
    return this.send(request, host);
  }

  private isForbidden({ url, isExempt }: Request, { isSite }: Host, wasAllowed = true): boolean {
    return isSite && !isExempt && Boolean(this.options.rules?.forbids(url, wasAllowed));
  }

  /** Sends a request at the host's pace, and learns from its answer. */
  private async ask(request: Request, host: Host, mayOverlap: boolean): Promise<Answer> {
    const { gate, breaker } = host;
    const { clock } = this.options;
    gate.underWay++;
    await gate.turn();
    const start = clock.elapsed();
    const sawPage = gate.ramp.time(gate.underWay);
    const answer = await (mayOverlap
      ? withSecondTry(request, gate, this.options, (one, signal, timeoutMs) => this.send(one, host, signal, timeoutMs))
      : this.send(request, host));
    gate.underWay--;
    if (answer === FORBIDDEN) return answer;

    const { head } = answer;
    if (asksForLess(answer)) gate.slowDown(start, head?.status === 429 || !breaker.isSteady);
    else if (head) gate.speedUp();
    if (asksForLess(answer) || answer.fault === 'timeout' || answer.fault === 'connection-lost') gate.ramp.fallBack();
    else if (sawPage && head && isSuccess(head) && contentType(head).kind === 'html') sawPage();
    breaker.saw(request, answer);
    return answer;
  }

  private async send(
    request: Request,
    host: Host,
    cancelling = request.forPage?.signal,
    timeoutMs = this.options.timeoutMs,
  ): Promise<Answer> {
    const { gate, breaker } = host;
    const { transport, signal, clock } = this.options;
    signal.throwIfAborted();
    const { forPage } = request;
    if (cancelling?.aborted) return { fault: 'cancelled', head: null };
    if (this.isForbidden(request, host)) return FORBIDDEN;
    this.spent++;
    const exchange = new Exchange(request, timeoutMs, this.largeBodies, clock, () => gate.turn());
    this.open.add(exchange);
    const cancel = (): void => exchange.fail('cancelled');
    cancelling?.addEventListener('abort', cancel);
    forPage?.onSent();
    transport.send(request, exchange);
    const answer = await exchange.answer;
    cancelling?.removeEventListener('abort', cancel);
    this.open.delete(exchange);
    signal.throwIfAborted();
    const { head } = answer;
    if (head && head.status !== 429) breaker.hasAnswered = true;
    if (head && !forPage && isBotWall(answer, host.isSite)) return { fault: 'bot-wall', head };
    const wait = requestedWait(answer);
    if (wait === null || wait > LONGEST_RETRY_AFTER_MS) return answer;
    if (head?.status === 429 || breaker.isWaitForAll(request)) gate.pause(wait);
    return answer;
  }
}
