import { type Answer, type Head, isOverload, isSuccess } from '../model/answer.ts';
import { kindByName } from '../model/kind.ts';
import { hasWallHeader, isWallPage } from './bot-wall.ts';
import { contentType } from './content-type.ts';
import { Exchange, type Request, type Transport } from './exchange.ts';
import { type Host, Hosts, type HostsOptions } from './hosts.ts';
import { neverExists } from './name-check.ts';
import { LONGEST_RETRY_AFTER_MS, overloadWaits, requestedWait, retryWait } from './retry-policy.ts';
import { SILENCE, withSecondTry } from './second-try.ts';
import { Semaphore } from './semaphore.ts';
import { asksForLess, FORBIDDEN, isNotInBucket, troubleOf } from './trouble.ts';
import { unpackStart } from './unpack.ts';

const LARGE_BODIES = 4;
/** How often one URL starts afresh because an outage touched it. */
const MOST_FRESH_STARTS = 3;
const WIDESPREAD_URLS = 10;
const MOST_WAITING_URLS = 1000;

/** What robots.txt says now. It can change while a request waits for its turn, or to be repeated. */
export interface Rules {
  /** If an origin's are too old: the wait for new ones. */
  renewal(origin: string): Promise<unknown> | undefined;
  /** `wasAllowed`: an earlier reading has let the URL through. */
  forbids(url: URL, wasAllowed: boolean): boolean;
}

/** Replies that only lead to another request: a redirect, or a HEAD's. Under a long delay that may be another worker's. */
export interface KeptReplies {
  read(request: Request): Promise<Head | null>;
  write(request: Request, head: Head): Promise<void>;
}

export interface FetcherOptions extends HostsOptions {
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
  /** Whether this machine can resolve any name at all. */
  namesResolve(): Promise<boolean>;
}

export interface FetchOptions {
  isSite: boolean;
  isUrgent?: boolean;
  /** The URL need not exist, so any client error is as good as a 404. */
  isOptional?: boolean;
  /** A firewall's 403 must not hide it, but a bucket's is believed. */
  isSitemap?: boolean;
  /** The rules of robots.txt do not apply to it. They never do to a sitemap. */
  isExempt?: boolean;
}

interface Attempt {
  answer: Answer;
  /** The origin is known to be down or the URL is forbidden, so nothing was sent; or else it was sent twice already. */
  isFinal: boolean;
}

/** The site's pages are read on another thread, which looks for a challenge there. */
function isBotWall(answer: Answer, isSite: boolean): boolean {
  if (answer.fault !== null) return false;
  const { head, body } = answer;
  if (hasWallHeader(head)) return true;
  const isReadLater = isSuccess(head) && (isSite || contentType(head).kind !== 'html');
  return !isReadLater && body.length > 0 && isWallPage(head.status, unpackStart(head, body).toString('latin1'));
}

/** Whether a 5xx's `Retry-After` holds for the whole host. */
function holdsForHost(host: Host, { url }: Request): boolean {
  const { waiting, breaker } = host;
  if (!breaker.hasControls) return true;
  const before = waiting.get(url.href);
  if (before !== undefined) host.isPartClosed ||= breaker.goodAnswers > before || breaker.hasProvedSteady;
  else if (waiting.size < MOST_WAITING_URLS) waiting.set(url.href, breaker.goodAnswers);
  return !host.isPartClosed || breaker.isFlaky || breaker.controls.pages.some((page) => page.url === url);
}

/** Asks politely, and again where a fault may pass. It rejects only when the signal aborts. */
export class Fetcher {
  readonly hosts: Hosts;
  /** How many requests were sent whose replies would be lost with this worker. */
  spent = 0;
  private readonly exempt = new WeakSet<Request>();
  private readonly otherSites: Semaphore;
  private readonly largeBodies = new Semaphore(LARGE_BODIES);
  private readonly open = new Set<Exchange>();

  constructor(private readonly options: FetcherOptions) {
    this.otherSites = new Semaphore(options.toOtherSites);
    this.hosts = new Hosts(options, async (request, host, gapMs) => {
      if (this.isForbidden(request, host, false)) return FORBIDDEN;
      await host.gate.turn(gapMs);
      return this.send(request, host);
    });
    options.signal.addEventListener('abort', () => {
      for (const exchange of this.open) exchange.fail('cancelled');
    });
  }

  /**
   * A failure of one of the site's URLs is given as it came only if it is the URL's own; otherwise a fault says why
   * that is not known. A HEAD is sent once: whatever goes wrong with it, the GET that follows decides.
   */
  async fetch(request: Request, options: FetchOptions): Promise<Answer> {
    const { isSite, isUrgent = false, isOptional, isSitemap, isExempt = isSitemap } = options;
    const host = this.hosts.get(request.url.origin, isSite);
    if (isExempt) this.exempt.add(request);
    // Another site is asked a control only once, as no verdict hangs on it.
    if (request.method === 'HEAD' || (isOptional && !isSite))
      return (await this.attempt(request, host, isUrgent)).answer;
    const { breaker, confirmer } = host;
    for (let starts = 1; ; starts++) {
      const { outages } = breaker;
      const { answer, isFinal } = await this.withRetries(request, host, isUrgent || starts > 1);
      const status = answer.fault === null ? answer.head.status : 0;
      const isAbsent = isOptional
        ? status >= 400 && status < 500 && status !== 429
        : isSitemap && isNotInBucket(answer);
      const trouble = isSite && !isAbsent ? troubleOf(answer) : null;
      if (trouble === null) return this.inPerspective(answer, host);
      if (!breaker.hasControls) {
        // No URL has answered yet, so nothing tells this one's error from the site's.
        const isUnproved = trouble === 'refusal' && status !== 0 && status !== 429;
        return isUnproved ? { fault: 'http-error', head: answer.head } : this.inPerspective(answer, host);
      }
      if (trouble === 'refusal' && !isFinal) return this.inPerspective(await confirmer.confirm(request, answer), host);
      if (breaker.lost === null) await breaker.ensureUp(request);
      if (breaker.lost !== null) return { fault: breaker.lost, head: answer.head };
      if (breaker.outages === outages || starts > MOST_FRESH_STARTS) return this.inPerspective(answer, host);
    }
  }

  /** For one of the site's URLs. Like a HEAD, it is sent once: if it fails, the plain request that follows decides. */
  async fetchIfChanged(plain: Request, conditions: Record<string, string>): Promise<Answer> {
    const request = { ...plain, headers: { ...plain.headers, ...conditions }, plain };
    return (await this.attempt(request, this.hosts.get(plain.url.origin, true), false)).answer;
  }

  /** For a log-in form. Nothing repeats it, not even where the connection fails. */
  async fetchOnce(given: Request): Promise<Answer> {
    const request = { ...given, isOnce: true };
    this.exempt.add(request);
    return (await this.attempt(request, this.hosts.get(request.url.origin, true), true)).answer;
  }

  /** For what a page in the browser waits for. It goes first, and its failure is no verdict, so is not looked into. */
  async fetchForPage(request: Request, isSite: boolean): Promise<Answer> {
    return (await this.withRetries(request, this.hosts.get(request.url.origin, isSite), true)).answer;
  }

  private async withRetries(request: Request, host: Host, isUrgent: boolean): Promise<Attempt> {
    const { clock, signal, timeoutMs } = this.options;
    const { breaker, isSite } = host;
    const waits: number[] = [];
    // The site's own silence is an outage, which its breaker waits out.
    const mayOverlap = !isSite && !request.forPage && !request.isOnce && !request.sinkFor;
    let overloaded = 0;
    for (;;) {
      const attempt = await this.attempt(request, host, isUrgent || waits.length > 0, mayOverlap && waits.length === 0);
      const { answer, isFinal } = attempt;
      const wasOverloaded = overloaded;
      overloaded = Number(isOverload(answer.head?.status ?? 0));
      host.overloadedUrls += overloaded - wasOverloaded;
      const hasPassed = waits.length > 0 && !isFinal && troubleOf(answer) === null;
      if (hasPassed && breaker.hasControls) breaker.sawPassingFailure();

      const isWidespread = !breaker.hasControls || host.overloadedUrls >= WIDESPREAD_URLS;
      const afterOverload = isSite && overloaded ? overloadWaits(isWidespread, 2 * timeoutMs) : undefined;
      const wait = isFinal ? null : retryWait(answer, waits, afterOverload);
      if (wait === null) return attempt;
      waits.push(wait);
      await clock.sleep(wait, signal);
    }
  }

  private async attempt(request: Request, host: Host, isUrgent: boolean, mayOverlap = false): Promise<Attempt> {
    const { gate, isSite, breaker } = host;
    const { giveWay, rules } = this.options;
    const kept = gate.hasLongDelay && (await this.options.keptReplies?.read(request));
    if (kept) return { answer: { fault: null, head: kept, body: Buffer.alloc(0) }, isFinal: false };
    await gate.slots.enter(isUrgent);
    const inTheWay = (): Promise<unknown> | undefined =>
      (isUrgent ? undefined : giveWay?.()) ??
      (this.exempt.has(request) ? undefined : rules?.renewal(request.url.origin));
    for (let wait = isSite && inTheWay(); wait; wait = inTheWay()) {
      gate.slots.leave();
      await wait;
      await gate.slots.enter(isUrgent);
    }
    if (!isSite) await this.otherSites.enter(isUrgent);
    try {
      if (this.isForbidden(request, host)) return { answer: FORBIDDEN, isFinal: true };
      const held = (): Promise<unknown> | null | undefined =>
        breaker.isInDoubt ? breaker.ensureUp(request) : (gate.exclusive ?? this.options.brake());
      for (let wait = held(); wait; wait = held()) await wait;
      if (breaker.lost) return { answer: { fault: breaker.lost, head: null }, isFinal: true };
      // Idle connections to thousands of other sites would use up the file descriptors.
      const sent = isSite || gate.slots.hasWaiters ? request : { ...request, isLast: true };
      const answer = await this.ask(sent, host, mayOverlap);
      if (gate.hasLongDelay) await this.keep(request, answer);
      return { answer, isFinal: answer === FORBIDDEN || answer === SILENCE };
    } finally {
      if (!isSite) this.otherSites.leave();
      gate.slots.leave();
    }
  }

  private isForbidden(request: Request, { isSite }: Host, wasAllowed = true): boolean {
    return isSite && Boolean(this.options.rules?.forbids(request.url, wasAllowed)) && !this.exempt.has(request);
  }

  private async keep(request: Request, answer: Answer): Promise<void> {
    if (answer.fault !== null || !this.options.keptReplies) return;
    const isRedirect = answer.head.status >= 300 && answer.head.status < 400 && troubleOf(answer) === null;
    if (!isRedirect && request.method !== 'HEAD') return;
    await this.options.keptReplies.write(request, answer.head);
    this.spent--;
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
    const isSteady = breaker.hasProvedSteady && !breaker.isFlaky;
    if (asksForLess(answer)) gate.slowDown(start, head?.status === 429 || !isSteady);
    else if (head) gate.speedUp();
    if (asksForLess(answer) || answer.fault === 'timeout' || answer.fault === 'connection-lost') gate.ramp.fallBack();
    else if (sawPage && head && isSuccess(head) && contentType(head).kind === 'html') sawPage();

    // Many servers refuse a HEAD, some a condition, and are none the worse for it.
    const isTroubled = troubleOf(answer) !== null;
    const mayBeRefused = breaker.hasControls && (request.method === 'HEAD' || request.plain);
    if (isTroubled && mayBeRefused && !asksForLess(answer)) return answer;
    if (isTroubled) host.troubledAt = clock.now();
    breaker.saw(request.plain ?? request, answer);
    if (isTroubled || !head || head.status >= 400 || !breaker.hasControls || request.forPage) return answer;
    const kind = head.status === 304 ? (kindByName(request.url.pathname) ?? 'html') : contentType(head).kind;
    if (kind === 'html' && (isSuccess(head) || head.status === 304)) breaker.controls.addPage(request.plain ?? request);
    else breaker.controls.answered = request;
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
    if (head?.status === 429 || holdsForHost(host, request)) gate.pause(wait);
    return answer;
  }

  /** A host that answered a moment ago is not gone, and a name is not missing because our network is. */
  private async inPerspective(answer: Answer, { breaker, origin }: Host): Promise<Answer> {
    if (answer.fault !== 'host-not-found' && answer.fault !== 'connection-refused') return answer;
    if (breaker.hasAnswered) return { fault: 'host-down', head: null };
    const isInDoubt = answer.fault === 'host-not-found' && !neverExists(new URL(origin).hostname);
    return isInDoubt && !(await this.options.namesResolve()) ? { fault: 'local-network', head: null } : answer;
  }
}
