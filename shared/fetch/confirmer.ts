import type { Answer } from '../model/answer.ts';
import { hash32 } from '../tables/fingerprint-set.ts';
import type { Breaker } from './breaker.ts';
import type { Request } from './exchange.ts';
import { requestedWait } from './retry-policy.ts';
import { asksForLess, troubleOf } from './trouble.ts';

const URLS_A_ROUND = 8;
/**
 * How many rounds in a row a URL must fail. A site that refuses requests at random passes a round's test one time in
 * ten at most. One round is enough after early tries, or where several URLs have proved the same failure to be lasting.
 */
const ROUNDS = { once: 1, calm: 4, flaky: 7 };
const URLS_TO_BE_FAMILIAR = 8;
const GAP_MS = { least: 125, most: 2000 };
/** Then a URL is left without a verdict. */
const GIVE_UP = { rounds: 16, milliseconds: 240_000 };

/**
 * A good answer, a failure that is the URL's own, or a fault that says why neither could be had. Or else it now fails in
 * another way, which may have pauses of its own.
 */
type Finding = Answer | { changedTo: Answer };

interface Suspect {
  request: Request;
  answer: Answer;
  rounds: number;
  /** Set if it has failed its early tries: when its pauses are over, in the clock's elapsed time. */
  lastTryAt?: number;
  /** How it failed at first, and in how many rounds running. */
  readonly failure: string;
  failedRounds: number;
  giveUpAt?: number;
  resolve(finding: Finding): void;
  reject(error: unknown): void;
}

const failureOf = ({ fault, head }: Answer): string => fault ?? String(head?.status);

/** From 1 to 2. At an even pace, each try could come just after another client has used up a rate limit. */
const offBeat = ({ request, rounds }: Suspect): number => 1 + hash32(`${rounds} ${request.url.pathname}`) / 2 ** 32;

/**
 * Tells a URL's own failure from its site's. A round asks for a few failing URLs one at a time, with nothing else under
 * way. It counts only if a control answers before them, and twice after them at the same pace: one answer could be the
 * one that a rate limit lets through.
 */
export class Confirmer {
  private suspects: Suspect[] = [];
  private gapMs = 0;
  private readonly provedLasting = new Map<string, number>();

  constructor(private readonly breaker: Breaker) {}

  /** Whether a refusal may be asked for again at once: nothing says that the origin is in trouble, or wants a rest. */
  isCalm(answer: Answer, first: Answer): boolean {
    const { hasControls, isFlaky } = this.breaker;
    const isPlain = failureOf(answer) === failureOf(first) && !asksForLess(answer) && requestedWait(answer) === null;
    return isPlain && hasControls && !isFlaky && !this.isFamiliar(answer) && !this.mayBeOutage(answer);
  }

  /** An application that has lost its database says 500 for every page, but for those that a cache still holds. */
  mayBeOutage(answer: Answer): boolean {
    const { isWidelyFailing, controls } = this.breaker;
    return answer.head?.status === 500 && (isWidelyFailing || controls.areCached) && !this.isFamiliar(answer);
  }

  private isFamiliar(answer: Answer): boolean {
    return (this.provedLasting.get(failureOf(answer)) ?? 0) >= URLS_TO_BE_FAMILIAR;
  }

  async confirm(request: Request, answer: Answer, lastTryAt?: number): Promise<Finding> {
    // The control that opens its round takes about as long as it did.
    await this.sleepUntil((lastTryAt ?? 0) - (answer.head?.milliseconds ?? 0));
    const suspect = { request, answer, failure: failureOf(answer), lastTryAt, rounds: 0, failedRounds: 0 };
    return new Promise((resolve, reject) => {
      if (this.suspects.push({ ...suspect, resolve, reject }) === 1) void this.run();
    });
  }

  private async sleepUntil(time = 0): Promise<void> {
    const { clock, signal } = this.breaker.tools;
    if (time > clock.elapsed()) await clock.sleep(time - clock.elapsed(), signal);
  }

  private async run(): Promise<void> {
    try {
      while (this.suspects.length > 0) {
        const settled = await this.breaker.tools.gate.alone(() => this.round());
        this.suspects = this.suspects.filter((suspect) => !settled.includes(suspect));
      }
    } catch (error) {
      for (const { reject } of this.suspects.splice(0)) reject(error);
    }
  }

  /** Gives the suspects that it settled. */
  private async round(): Promise<Suspect[]> {
    const { breaker } = this;
    this.gapMs = breaker.isFlaky ? Math.max(GAP_MS.least, this.gapMs) : 0;
    await breaker.waitOut((this.suspects[0] as Suspect).request, this.gapMs);
    const { lost } = breaker;
    if (lost !== null) {
      for (const { answer, resolve } of this.suspects) resolve({ fault: lost, head: answer.head });
      return [...this.suspects];
    }

    const group: Suspect[] = [];
    // One that comes meanwhile still joins.
    for (const suspect of this.suspects) {
      await this.sleepUntil(suspect.lastTryAt);
      suspect.answer = await breaker.tools.send(suspect.request, this.gapMs * offBeat(suspect));
      if (group.push(suspect) === URLS_A_ROUND) break;
    }
    const failing = group.filter(({ answer }) => troubleOf(answer) !== null).length;
    if (failing < group.length) breaker.sawPassingFailure();
    const counts = failing === 0 || (await breaker.answersAgain(2, this.gapMs));
    if (!counts) this.gapMs = Math.min(GAP_MS.most, 2 * this.gapMs);
    return group.filter((suspect) => {
      const answer = this.settle(suspect, counts);
      if (answer !== undefined) suspect.resolve(answer);
      return answer !== undefined;
    });
  }

  /** `undefined` while it needs more rounds. */
  private settle(suspect: Suspect, roundCounts: boolean): Finding | undefined {
    const { answer, failure, lastTryAt } = suspect;
    if (troubleOf(answer) === null) return answer;
    if (roundCounts && failureOf(answer) !== failure) return { changedTo: answer };

    suspect.failedRounds = roundCounts ? suspect.failedRounds + 1 : 0;
    const calmRounds = lastTryAt !== undefined || this.isFamiliar(answer) ? ROUNDS.once : ROUNDS.calm;
    if (suspect.failedRounds >= (this.breaker.isFlaky ? ROUNDS.flaky : calmRounds)) {
      this.provedLasting.set(failure, (this.provedLasting.get(failure) ?? 0) + 1);
      return answer;
    }
    suspect.lastTryAt = undefined;
    const now = this.breaker.tools.clock.elapsed();
    suspect.giveUpAt ??= now + GIVE_UP.milliseconds;
    const isHopeless = ++suspect.rounds >= GIVE_UP.rounds || now >= suspect.giveUpAt;
    return isHopeless ? { fault: 'overloaded', head: answer.head } : undefined;
  }
}
