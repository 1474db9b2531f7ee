import type { Answer } from '../model/answer.ts';
import type { Breaker } from './breaker.ts';
import type { Request } from './exchange.ts';
import { troubleOf } from './trouble.ts';

const URLS_A_ROUND = 8;
/**
 * How many rounds in a row a URL must fail. A site that refuses requests at random passes a round's test one time in
 * ten at most. One round is enough where several URLs have already proved the same failure to be lasting. An
 * obstacle leads to no verdict anyway, and may take a time-out each round.
 */
const ROUNDS = { familiar: 1, calm: 4, flaky: 7, obstacle: 2 };
const URLS_TO_BE_FAMILIAR = 8;
const GAP_MS = { least: 125, most: 2000 };
/** Then a URL is left without a verdict. */
const GIVE_UP = { rounds: 16, milliseconds: 240_000 };

interface Suspect {
  request: Request;
  answer: Answer;
  rounds: number;
  /** How it failed in the last round, and in how many running. */
  failure?: string;
  failedRounds: number;
  giveUpAt?: number;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

const failureOf = ({ fault, head }: Answer): string => fault ?? String(head?.status);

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

  /** Gives a good answer, a failure that is the URL's own, or a fault that says why neither could be had. */
  confirm(request: Request, answer: Answer): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.suspects.push({ request, answer, rounds: 0, failedRounds: 0, resolve, reject }) === 1) void this.run();
    });
  }

  private async run(): Promise<void> {
    try {
      while (this.suspects.length > 0) {
        const settled = await this.breaker.tools.gate.alone(() => this.round(this.suspects.slice(0, URLS_A_ROUND)));
        this.suspects = this.suspects.filter((suspect) => !settled.includes(suspect));
      }
    } catch (error) {
      for (const { reject } of this.suspects.splice(0)) reject(error);
    }
  }

  /** Gives the suspects that it settled. */
  private async round(group: Suspect[]): Promise<Suspect[]> {
    const { breaker } = this;
    this.gapMs = breaker.isFlaky ? Math.max(GAP_MS.least, this.gapMs) : 0;
    await breaker.waitOut((group[0] as Suspect).request, this.gapMs);
    const { lost } = breaker;
    if (lost !== null) {
      for (const { answer, resolve } of this.suspects) resolve({ fault: lost, head: answer.head });
      return [...this.suspects];
    }

    for (const suspect of group) suspect.answer = await breaker.tools.send(suspect.request, this.gapMs);
    const failing = group.filter(({ answer }) => troubleOf(answer) !== null).length;
    if (failing < group.length) breaker.sawPassingFailure();
    const counts = failing === 0 || (await breaker.answersAgain(2, this.gapMs));
    if (!counts) this.gapMs = Math.min(GAP_MS.most, 2 * this.gapMs);
    return group.filter((suspect) => {
      const answer = this.settle(suspect, counts);
      if (answer) suspect.resolve(answer);
      return answer !== null;
    });
  }

  private settle(suspect: Suspect, roundCounts: boolean): Answer | null {
    const { answer } = suspect;
    const trouble = troubleOf(answer);
    if (trouble === null) return answer;

    const proved = this.provedLasting.get(failureOf(answer)) ?? 0;
    const calmRounds = proved >= URLS_TO_BE_FAMILIAR ? ROUNDS.familiar : ROUNDS.calm;
    if (!roundCounts || failureOf(answer) !== suspect.failure) suspect.failedRounds = 0;
    suspect.failure = failureOf(answer);
    suspect.failedRounds += Number(roundCounts);
    const needed = trouble === 'obstacle' ? ROUNDS.obstacle : this.breaker.isFlaky ? ROUNDS.flaky : calmRounds;
    if (suspect.failedRounds >= needed) {
      this.provedLasting.set(failureOf(answer), proved + 1);
      return answer;
    }
    const now = this.breaker.tools.clock.elapsed();
    suspect.giveUpAt ??= now + GIVE_UP.milliseconds;
    return ++suspect.rounds >= GIVE_UP.rounds || now >= suspect.giveUpAt
      ? { fault: 'overloaded', head: answer.head }
      : null;
  }
}
