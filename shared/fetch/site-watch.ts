import type { Answer } from '../model/answer.ts';
import type { Clock } from '../model/clock.ts';
import type { Reason } from '../model/reason.ts';
import type { CanarySearch } from './canary-search.ts';
import type { Request } from './exchange.ts';
import type { HostGate } from './host-gate.ts';
import { troubleOf } from './trouble.ts';

const CANARIES = 2;
/** This many failures in a row put the origin in doubt. The bar rises while the doubts prove groundless. */
const STREAK = { least: 4, most: 64 };
const OUTAGE_WAITS_MS = [500, 1000, 2000];
const LONGEST_OUTAGE_WAIT_MS = 4000;
/** An origin counts as flaky for this long after a failure that passed. */
const FLAKY_MS = 60_000;
const MOST_WAITING_URLS = 1000;

export interface WatchTools {
  gate: HostGate;
  clock: Clock;
  signal: AbortSignal;
  /** How long an outage is waited out. */
  patienceMs: number;
  isLoggedIn: boolean;
  /** Pages that answered other workers, or the start pages. At least one, unless there is a `search`. */
  firstCanaries: Request[];
  search?: CanarySearch;
  /** Sends one request, `gapMs` after the last, and leaves the pace as it is. */
  ask(request: Request, gapMs: number): Promise<Answer>;
}

/** Tells whether one of the site's origins is up, by asking again for pages that have answered, and waits if not. */
export class SiteWatch {
  /** Set once an outage has outlasted our patience. Nothing more is asked of the origin. */
  lost: Reason | null = null;
  /** A canary has failed, and none has answered since. */
  isDown = false;
  /** How many outages were waited out. */
  outages = 0;
  /** In epoch milliseconds. */
  flakyUntil = 0;
  /** How many URLs answer 502, 503 or 504, and have not recovered. */
  overloadedUrls = 0;
  /** The newest first. A start page is the likeliest to come from a cache, so others push it out. */
  private readonly canaries: Request[];
  private goodAnswers = 0;
  /** The URLs that failed with `Retry-After`, each with `goodAnswers` at that time. */
  private readonly waiting = new Map<string, number>();
  private isPartClosed = false;
  private streak = 0;
  private streakLimit = STREAK.least;
  private hasProvedSteady = false;
  private check: Promise<void> | null = null;

  constructor(readonly tools: WatchTools) {
    this.canaries = tools.firstCanaries.slice(0, CANARIES);
  }

  get isFlaky(): boolean {
    return this.tools.clock.now() < this.flakyUntil;
  }

  /** It answers request after request, so the URLs that fail do not fail for our pace. */
  get isSteady(): boolean {
    return this.hasProvedSteady && !this.isFlaky;
  }

  get isInDoubt(): boolean {
    return this.lost === null && this.streak >= this.streakLimit;
  }

  sawAnswer(isTroubled: boolean): void {
    this.streak = isTroubled ? this.streak + 1 : 0;
    if (!isTroubled) this.goodAnswers++;
  }

  /** Whether a 5xx's `Retry-After` holds for the whole host. Not once a URL has failed twice while others answered. */
  sawWait({ url }: Request): boolean {
    const before = this.waiting.get(url.href);
    if (before !== undefined) this.isPartClosed ||= this.goodAnswers > before || this.hasProvedSteady;
    else if (this.waiting.size < MOST_WAITING_URLS) this.waiting.set(url.href, this.goodAnswers);
    return !this.isPartClosed || this.isFlaky || this.canaries.some((canary) => canary.url === url);
  }

  sawPage(request: Request): void {
    if (this.canaries.unshift(request) > CANARIES) this.canaries.pop();
  }

  sawPassingFailure(): void {
    this.flakyUntil = this.tools.clock.now() + FLAKY_MS;
    this.hasProvedSteady = false;
  }

  /** Resolves when the origin answers, or is lost. Other requests wait, and all callers share one check. */
  ensureUp(): Promise<void> {
    this.check ??= this.tools.gate.alone(async () => {
      const { outages } = this;
      await this.waitOut(0);
      if (this.lost === null && this.isInDoubt) await this.answersAgain(1, 0);
      this.streakLimit = this.outages > outages ? STREAK.least : Math.min(STREAK.most, 2 * this.streakLimit);
      this.streak = 0;
      this.check = null;
    });
    return this.check;
  }

  /** For a caller that has the gate to itself. */
  async waitOut(gapMs: number): Promise<void> {
    const { clock, signal, patienceMs, gate } = this.tools;
    const giveUpAt = clock.elapsed() + patienceMs;
    for (let tries = 0; this.lost === null; tries++) {
      const answer = await this.askCanary(gapMs);
      this.isDown = troubleOf(answer) !== null;
      if (!this.isDown) {
        if (tries === 0) return;
        this.outages++;
        this.sawPassingFailure();
        return gate.forgetSlowdown();
      }
      const left = giveUpAt - clock.elapsed();
      // With `Retry-After`, each try may take longer than all our patience.
      const leastTries = gate.pauseLeftMs > patienceMs / 2 ? 1 : OUTAGE_WAITS_MS.length;
      if (left <= 0 && tries >= leastTries) this.lost = this.causeOfLoss(answer);
      else await clock.sleep(Math.max(0, Math.min(left, OUTAGE_WAITS_MS[tries] ?? LONGEST_OUTAGE_WAIT_MS)), signal);
    }
  }

  /** Whether it answers so many times running, at this pace. For a caller that has the gate to itself. */
  async answersAgain(times: number, gapMs: number): Promise<boolean> {
    for (let asked = 0; asked < times; asked++) {
      if (troubleOf(await this.askCanary(gapMs)) === null) continue;
      this.sawPassingFailure();
      return false;
    }
    this.hasProvedSteady = true;
    if (this.isSteady) this.tools.gate.forgetSlowdown(0);
    return true;
  }

  private async askCanary(gapMs: number): Promise<Answer> {
    const { ask, search } = this.tools;
    const send = (request: Request): Promise<Answer> => ask({ ...request, method: 'GET', need: () => 'none' }, gapMs);
    if (search && this.canaries.length === 0) {
      const { answer, canary } = await search.ask(send);
      if (canary) this.sawPage(canary);
      return answer;
    }
    const answer = await send(this.canaries[0] as Request);
    // It may be this page alone that has begun to fail.
    if (troubleOf(answer) !== null) this.canaries.push(...this.canaries.splice(0, 1));
    return answer;
  }

  private causeOfLoss({ head }: Answer): Reason {
    return this.tools.isLoggedIn && (head?.status === 401 || head?.status === 403) ? 'logged-out' : 'host-down';
  }
}
