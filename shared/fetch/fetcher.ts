import type { Answer } from '../model/answer.ts';
import type { Request } from './exchange.ts';
import type { Host, Hosts } from './hosts.ts';
import { neverExists } from './name-check.ts';
import { overloadWaits, retryWait } from './retry-policy.ts';
import { SILENCE } from './second-try.ts';
import { Sender, type SenderOptions } from './sender.ts';
import { FORBIDDEN, isNotInBucket, type Trouble, troubleOf } from './trouble.ts';

/** How often one URL starts afresh because an outage touched it, or its failure changed. */
const MOST_FRESH_STARTS = 3;
/** So many of a confirmation's tries go beside the crawl, as does the retry whose place its last one takes. */
const EARLY_TRIES = 3;

export interface FetcherOptions extends SenderOptions {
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
}

type Retried = { answer: Answer; lastTryAt?: number };

/** The trouble that controls must look into. */
function troubleOnSite(answer: Answer, { isSite, isOptional, isSitemap }: FetchOptions): Trouble | null {
  const status = answer.fault === null ? answer.head.status : 0;
  const isAbsent = isOptional ? status >= 400 && status < 500 && status !== 429 : isSitemap && isNotInBucket(answer);
  return isSite && !isAbsent ? troubleOf(answer) : null;
}

/** Asks again where a fault may pass, until an answer can be believed. It rejects only when the signal aborts. */
export class Fetcher {
  readonly sender: Sender;
  readonly hosts: Hosts;

  constructor(private readonly options: FetcherOptions) {
    this.sender = new Sender(options);
    this.hosts = this.sender.hosts;
  }

  /**
   * A failure of one of the site's URLs is given as it came only if it is the URL's own; otherwise a fault says why
   * that is not known. A HEAD or a conditional request is sent once: if it fails, the plain GET that follows decides.
   */
  async fetch(request: Request, options: FetchOptions): Promise<Answer> {
    const { isSite, isUrgent = false, isOptional } = options;
    // Another site is asked a control only once, as no verdict hangs on it.
    const isSentOnce = request.method !== 'GET' || request.plain || (isOptional && !isSite);
    if (isSentOnce) return this.sender.attempt(request, isSite, isUrgent);
    const host = this.hosts.get(request.url.origin, isSite);
    const { breaker, confirmer } = host;
    // What it last said to the confirmer. Among the crawl's requests, a rate limit's refusal may hide that.
    let changedTo: Answer | undefined;
    for (let starts = 1; ; starts++) {
      const { outages } = breaker;
      const { answer, lastTryAt } = await this.withRetries(request, options, isUrgent || starts > 1, changedTo);
      const trouble = troubleOnSite(answer, options);
      if (trouble === null) return this.inPerspective(answer, host);
      if (!breaker.hasControls) {
        // No URL has answered yet, so nothing tells this one's error from the site's.
        const isUnproved = trouble === 'refusal' && answer.fault === null && answer.head.status !== 429;
        return isUnproved ? { fault: 'http-error', head: answer.head } : this.inPerspective(answer, host);
      }
      const mayStartAfresh = starts <= MOST_FRESH_STARTS;
      if (trouble === 'refusal' && breaker.lost === null) {
        const last = await confirmer.confirm(request, changedTo ?? answer, lastTryAt);
        if (!('changedTo' in last)) return this.inPerspective(last, host);
        if (!mayStartAfresh) return { fault: 'overloaded', head: answer.head };
        ({ changedTo } = last);
        continue;
      }
      if (breaker.lost === null) await breaker.ensureUp(request);
      if (breaker.lost !== null) return { fault: breaker.lost, head: answer.head };
      if (breaker.outages === outages || !mayStartAfresh) return answer;
    }
  }

  /** For what a page in the browser waits for. It goes first, and its failure is no verdict, so is not looked into. */
  async fetchForPage(request: Request, isSite: boolean): Promise<Answer> {
    return (await this.withRetries(request, { isSite }, true)).answer;
  }

  /**
   * On a calm origin a refusal is confirmed during its pauses, by tries between controls. The one that ends the pauses
   * is then left to the confirmer, for `lastTryAt`. They are never cut short: a cache may keep the controls up.
   */
  private async withRetries(
    request: Request,
    options: FetchOptions,
    isUrgent: boolean,
    changedTo?: Answer,
  ): Promise<Retried> {
    const { clock, signal, timeoutMs } = this.options;
    const { breaker, confirmer, isSite } = this.hosts.get(request.url.origin, options.isSite);
    const waits: number[] = [];
    // The site's own silence is an outage, which its breaker waits out.
    const mayOverlap = !isSite && !request.forPage && !request.sinkFor;
    // A control in line may wait for robots.txt, so that must not wait for one.
    const mayTryEarly = !request.forPage && !request.isExempt;
    let [earlyTries, dueAt] = [0, 0];
    for (let first: Answer | undefined; ; ) {
      const isFirst = first === undefined;
      const answer = await this.sender.attempt(request, isSite, isUrgent || !isFirst, mayOverlap && isFirst);
      first ??= answer;
      const isTroubled = troubleOf(answer) !== null;
      if (!isTroubled && !isFirst && answer !== FORBIDDEN && breaker.hasControls) breaker.sawPassingFailure();
      if (!isTroubled || answer === SILENCE || (answer.fault !== null && answer.fault === breaker.lost))
        return { answer };

      const afterOverload = isSite ? overloadWaits(breaker.isWidelyOverloaded, 2 * timeoutMs) : undefined;
      const waitAfter = (failure: Answer): number | null =>
        retryWait(failure, waits, afterOverload, isSite && confirmer.mayBeOutage(failure));
      const wait = waitAfter(answer) ?? waitAfter(changedTo ?? answer);
      const isCalm =
        mayTryEarly && troubleOnSite(answer, options) === 'refusal' && confirmer.isCalm(answer, changedTo ?? first);
      if (isFirst || !isCalm) [earlyTries, dueAt] = [0, clock.elapsed()];
      if (isCalm) {
        if (earlyTries >= EARLY_TRIES + Number(wait !== null)) return { answer, lastTryAt: dueAt + (wait ?? 0) };
        await breaker.testBesideCrawl();
        // The first pause stays empty, since most faults pass in it.
        if (wait === null || !isFirst) {
          earlyTries++;
          continue;
        }
      }
      if (wait === null) return { answer };
      waits.push(wait);
      dueAt += wait;
      await clock.sleep(Math.max(0, dueAt - clock.elapsed()), signal);
    }
  }

  /** A host that answered a moment ago is not gone, and a name is not missing because our network is. */
  private async inPerspective(answer: Answer, { breaker, origin }: Host): Promise<Answer> {
    if (answer.fault !== 'host-not-found' && answer.fault !== 'connection-refused') return answer;
    if (breaker.hasAnswered) return { fault: 'host-down', head: null };
    const isInDoubt = answer.fault === 'host-not-found' && !neverExists(new URL(origin).hostname);
    return isInDoubt && !(await this.options.namesResolve()) ? { fault: 'local-network', head: null } : answer;
  }
}
