import { type Answer, isOverload } from '../model/answer.ts';
import type { Reason } from '../model/reason.ts';
import type { Controls } from './controls.ts';
import type { Request } from './exchange.ts';
import type { HostGate } from './host-gate.ts';
import type { HostsOptions } from './hosts.ts';
import { requestedWait } from './retry-policy.ts';
import { asksForLess, FORBIDDEN, isUnreached, troubleOf } from './trouble.ts';

/** This many failures in a row put the origin in doubt. The bar rises while the doubts prove groundless. */
const STREAK = { least: 4, most: 64 };
const OUTAGE_WAITS_MS = [500, 1000, 2000];
const LONGEST_OUTAGE_WAIT_MS = 4000;
/** An origin counts as flaky for this long after a failure that passed. */
const FLAKY_MS = 60_000;
/** An origin without controls gets another chance after this long. */
const UNREACHED_MS = 120_000;
const TROUBLED_URLS = { widespread: 10, mostKept: 1000 };

export interface BreakerTools extends Pick<HostsOptions, 'clock' | 'signal' | 'timeoutMs' | 'isLoggedIn'> {
  gate: HostGate;
  /** Sends one request, `gapMs` after the last, and leaves the pace as it is. */
  send(request: Request, gapMs?: number): Promise<Answer>;
  /** Sends one as the crawl's own are, though ahead of those that wait. */
  sendInLine(request: Request): Promise<Answer>;
}

function asControl({ url, headers, isLast }: Request): Request {
  return { url, headers, isLast, method: 'GET', need: () => 'none' };
}

/** The URLs whose last answer was trouble of one kind, each with the number of good answers until it began. */
class TroubledUrls {
  readonly since = new Map<string, number>();

  get isWidespread(): boolean {
    return this.since.size >= TROUBLED_URLS.widespread;
  }

  note({ href }: URL, isTroubled: boolean, goodAnswers: number): void {
    if (!isTroubled) this.since.delete(href);
    else if (!this.since.has(href) && this.since.size < TROUBLED_URLS.mostKept) this.since.set(href, goodAnswers);
  }
}

/** Holds an origin's requests back while it is down, and ends them if it stays so. */
export class Breaker {
  /** A control has failed, and none has answered since. */
  isDown = false;
  /** How many outages were waited out. */
  outages = 0;
  /** Both in epoch milliseconds. */
  troubledAt = 0;
  flakyUntil = 0;
  private goodAnswers = 0;
  /** Its controls answered several times running, and no failure has passed since. */
  private hasProvedSteady = false;
  /** The URLs that say 502, 503 or 504, or ask for a wait. */
  private readonly waiting = new TroubledUrls();
  /** Those that say 500. */
  private readonly failing = new TroubledUrls();
  /** A URL has failed twice while others answered, so such a wait holds for its own URL alone. */
  private isPartClosed = false;
  private loss: { reason: Reason; until: number } | null = null;
  private lastReached: Request | null = null;
  private streak = 0;
  private streakLimit = STREAK.least;
  private check: Promise<void> | null = null;
  private test: Promise<unknown> | null = null;

  constructor(
    readonly tools: BreakerTools,
    readonly controls: Controls,
    public hasAnswered: boolean,
  ) {}

  /** With controls, any failure may be the whole origin's. Without, all that can be told is whether it is reached. */
  get hasControls(): boolean {
    return this.controls.pages.length > 0 || (this.controls.candidates.length > 0 && this.hasAnswered);
  }

  /** Why nothing more is asked of it. */
  get lost(): Reason | null {
    return this.loss && this.tools.clock.elapsed() < this.loss.until ? this.loss.reason : null;
  }

  get isFlaky(): boolean {
    return this.tools.clock.now() < this.flakyUntil;
  }

  get isSteady(): boolean {
    return this.hasProvedSteady && !this.isFlaky;
  }

  get isWidelyOverloaded(): boolean {
    return !this.hasControls || this.waiting.isWidespread;
  }

  get isWidelyFailing(): boolean {
    return this.failing.isWidespread;
  }

  get isInDoubt(): boolean {
    return this.streak >= this.streakLimit && this.lost === null;
  }

  giveUp(reason: Reason): void {
    this.loss = { reason, until: this.hasControls ? Infinity : this.tools.clock.elapsed() + UNREACHED_MS };
  }

  saw(request: Request, answer: Answer): void {
    const isTroubled = troubleOf(answer) !== null;
    // Many servers refuse a HEAD, some a condition, and are none the worse for it.
    const mayBeRefused = this.hasControls && (request.method === 'HEAD' || request.plain);
    if (isTroubled && mayBeRefused && !asksForLess(answer)) return;
    if (isTroubled) this.troubledAt = this.tools.clock.now();
    if (!isUnreached(answer)) this.lastReached = request.plain ?? request;
    this.streak = this.fails(answer) ? this.streak + 1 : 0;
    if (this.streak === 0) this.goodAnswers++;
    const status = answer.head?.status ?? 0;
    this.waiting.note(request.url, isOverload(status) || requestedWait(answer) !== null, this.goodAnswers);
    this.failing.note(request.url, status === 500, this.goodAnswers);
    if (!isTroubled && answer.head && this.hasControls) this.controls.consider(request, answer.head);
  }

  /** Whether the `Retry-After` of this request's 5xx holds for the whole host. */
  isWaitForAll({ url }: Request): boolean {
    if (!this.hasControls) return true;
    const before = this.waiting.since.get(url.href);
    if (before !== undefined) this.isPartClosed ||= this.goodAnswers > before || this.hasProvedSteady;
    return !this.isPartClosed || this.isFlaky || this.controls.pages.some((page) => page.url === url);
  }

  sawPassingFailure(): void {
    this.flakyUntil = this.tools.clock.now() + FLAKY_MS;
    this.hasProvedSteady = false;
  }

  /** Resolves when the origin answers, or is lost. Other requests wait, and all callers share one check. */
  ensureUp(suspect: Request): Promise<void> {
    const work = async (): Promise<void> => {
      const { outages } = this;
      await this.waitOut(suspect, this.hasControls ? 0 : undefined);
      if (this.hasControls && this.isInDoubt) await this.answersAgain(1, 0);
      this.streakLimit = this.outages > outages ? STREAK.least : Math.min(STREAK.most, 2 * this.streakLimit);
      this.streak = 0;
      this.check = null;
    };
    this.check ??= this.hasControls ? this.tools.gate.alone(work) : work();
    return this.check;
  }

  /** For two time-outs. An origin that has never answered may be gone for good, which is no outage to wait for. */
  async waitOut(suspect: Request, gapMs?: number): Promise<void> {
    const { clock, signal, timeoutMs, gate } = this.tools;
    const isKnown = this.hasAnswered || this.hasControls;
    const giveUpAt = clock.elapsed() + (isKnown ? 2 * timeoutMs : 0);
    for (let tries = 0; this.lost === null; tries++) {
      const answer = await this.askForSignOfLife(suspect, gapMs);
      this.isDown = this.fails(answer);
      if (!this.isDown) {
        if (tries === 0) return;
        this.outages++;
        this.sawPassingFailure();
        return gate.forgetSlowdown();
      }
      const left = giveUpAt - clock.elapsed();
      // With `Retry-After`, each try may take longer than all our patience.
      const leastTries = !this.hasControls ? 0 : gate.pauseLeftMs > timeoutMs ? 1 : OUTAGE_WAITS_MS.length;
      if (left <= 0 && tries >= leastTries) this.giveUp(this.causeOfLoss(answer));
      else await clock.sleep(Math.max(0, Math.min(left, OUTAGE_WAITS_MS[tries] ?? LONGEST_OUTAGE_WAIT_MS)), signal);
    }
  }

  /** Makes it flaky unless its controls answer twice running. The crawl goes on, and all callers share one test. */
  async testBesideCrawl(): Promise<void> {
    this.test ??= this.answersAgain(2, 0, this.tools.sendInLine);
    await this.test;
    this.test = null;
  }

  /** Whether its controls answer so many times running, at this pace. By default, for a caller that has the gate to itself. */
  async answersAgain(times: number, gapMs: number, send = this.tools.send): Promise<boolean> {
    for (let asked = 0; asked < times; asked++) {
      const answer = await this.controls.ask((request) => send(asControl(request), gapMs));
      if (answer !== FORBIDDEN && !this.fails(answer)) continue;
      this.sawPassingFailure();
      return false;
    }
    this.hasProvedSteady = true;
    if (!this.isFlaky) this.tools.gate.forgetSlowdown(0);
    return true;
  }

  private fails(answer: Answer): boolean {
    return this.hasControls ? troubleOf(answer) !== null : isUnreached(answer);
  }

  /** Takes the best request that robots.txt allows. */
  private async askForSignOfLife(suspect: Request, gapMs?: number): Promise<Answer> {
    const ask = (request: Request): Promise<Answer> => this.tools.send(asControl(request), gapMs);
    let answer = this.hasControls ? await this.controls.ask(ask) : FORBIDDEN;
    for (const request of [this.lastReached ?? { ...suspect, url: new URL('/', suspect.url) }, suspect])
      if (answer === FORBIDDEN) answer = await ask(request);
    return answer;
  }

  private causeOfLoss({ fault, head }: Answer): Reason {
    if (!this.hasControls) return fault ?? 'rate-limited';
    return this.tools.isLoggedIn && (head?.status === 401 || head?.status === 403) ? 'logged-out' : 'host-down';
  }
}
