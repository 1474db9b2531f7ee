import { type Answer, isSuccess } from '../model/answer.ts';
import type { Request } from './exchange.ts';
import { asksForLess, troubleOf } from './trouble.ts';

const MOST_CANDIDATES = 1000;
const CANDIDATES_A_TRY = 8;

/**
 * A check has no start page that is known to answer. Until one of an origin's pages has, this finds a canary when one
 * is needed: the origin's `/`, or else some URL of the list. Many servers refuse `/` and are none the worse for it.
 */
export class CanarySearch {
  /** `/`, if it may be requested. */
  home: Request | null = null;
  private readonly candidates: Request[] = [];
  private answered: Request | null = null;
  private tries = 0;

  get isPossible(): boolean {
    return this.candidates.length > 0;
  }

  get isFull(): boolean {
    return this.candidates.length >= MOST_CANDIDATES;
  }

  /** For a URL that is about to be requested. */
  propose(request: Request): void {
    if (!this.isFull) this.candidates.push(request);
  }

  /** For a URL that answered with something other than a page: a file or a redirect. */
  sawAnswer(request: Request): void {
    this.answered ??= request;
  }

  /** Gives the answer of the first that has no trouble, or else a failure. */
  async ask(send: (request: Request) => Promise<Answer>): Promise<{ answer: Answer; canary?: Request }> {
    let failure: Answer | undefined;
    for (const request of this.nextTry()) {
      const answer = await send(request);
      // The server in front of a dead application still redirects, and knows what is missing.
      const wantsSuccess = (failure?.head?.status ?? 0) >= 500;
      if (troubleOf(answer) === null && (!wantsSuccess || (answer.head && isSuccess(answer.head))))
        return { answer, canary: request };
      failure ??= answer;
      // Such trouble is seldom one URL's, and more requests would only add to it.
      if (answer.fault !== null || asksForLess(answer)) break;
    }
    return { answer: failure as Answer };
  }

  /** Neighbours in a list tend to fail alike, so those of one try lie far apart. */
  private nextTry(): Request[] {
    const stride = Math.ceil(this.candidates.length / CANDIDATES_A_TRY);
    const offset = this.tries++ % stride;
    const spread = this.candidates.filter((_, index) => index % stride === offset);
    return [this.home, this.answered, ...spread].filter((request) => request !== null);
  }
}
