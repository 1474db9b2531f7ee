import type { Answer } from '../model/answer.ts';
import type { Reason } from '../model/reason.ts';
import { Controls } from './controls.ts';
import type { Request } from './exchange.ts';
import type { HostGate } from './host-gate.ts';
import type { HostsOptions } from './hosts.ts';
import { FORBIDDEN, isUnreached, troubleOf } from './trouble.ts';

/** This many failures in a row put the origin in doubt. The bar rises while the doubts prove groundless. */
const STREAK = { least: 4, most: 64 };
const OUTAGE_WAITS_MS = [500, 1000, 2000];
const LONGEST_OUTAGE_WAIT_MS = 4000;
/** An origin counts as flaky for this long after a failure that passed. */
const FLAKY_MS = 60_000;
/** An origin without controls gets another chance after this long. */
const UNREACHED_MS = 120_000;

export interface BreakerTools extends Pick<HostsOptions, 'clock' | 'signal' | 'timeoutMs' | 'isLoggedIn'> {
  gate: HostGate;
  /** Sends one request, `gapMs` after the last, and leaves the pace as it is. */
  send(request: Request, gapMs?: number): Promise<Answer>;
}

/** Holds an origin's requests back while it is down, and ends them if it stays so. */
export class Breaker {
  readonly controls = new Controls();
  /** A control has failed, and none has answered since. */
  isDown = false;
  /** How many outages were waited out. */
  outages = 0;
  /** In epoch milliseconds. */
  flakyUntil = 0;
  goodAnswers = 0;
  /** Its controls answered several times running, and no failure has passed since. */
  hasProvedSteady = false;
  private loss: { reason: Reason; until: number } | null = null;
  private lastReached: Request | null = null;
  private streak = 0;
  private streakLimit = STREAK.least;
  private check: Promise<void> | null = null;

  constructor(
    readonly tools: BreakerTools,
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

  get isInDoubt(): boolean {
    return this.streak >= this.streakLimit && this.lost === null;
  }

  giveUp(reason: Reason): void {
    this.loss = { reason, until: this.hasControls ? Infinity : this.tools.clock.elapsed() + UNREACHED_MS };
  }

  saw(request: Request, answer: Answer): void {
    if (!isUnreached(answer)) this.lastReached = request;
    this.streak = this.fails(answer) ? this.streak + 1 : 0;
    if (this.streak === 0) this.goodAnswers++;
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

  /** Whether its controls answer so many times running, at this pace. For a caller that has the gate to itself. */
  async answersAgain(times: number, gapMs: number): Promise<boolean> {
    for (let asked = 0; asked < times; asked++) {
      const answer = await this.askControl(gapMs);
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
    let answer = this.hasControls ? await this.askControl(gapMs) : FORBIDDEN;
    for (const request of [this.lastReached ?? { ...suspect, url: new URL('/', suspect.url) }, suspect])
      if (answer === FORBIDDEN) answer = await this.ask(request, gapMs);
    return answer;
  }

  private askControl(gapMs?: number): Promise<Answer> {
    return this.controls.ask((request) => this.ask(request, gapMs));
  }

  private ask({ url, headers, isLast }: Request, gapMs?: number): Promise<Answer> {
    return this.tools.send({ url, headers, isLast, method: 'GET', need: () => 'none' }, gapMs);
  }

  private causeOfLoss({ fault, head }: Answer): Reason {
    if (!this.hasControls) return fault ?? 'rate-limited';
    return this.tools.isLoggedIn && (head?.status === 401 || head?.status === 403) ? 'logged-out' : 'host-down';
  }
}
