import { type Answer, type Head, isSuccess } from '../model/answer.ts';
import { kindByName } from '../model/kind.ts';
import { contentType } from './content-type.ts';
import type { Request } from './exchange.ts';
import { asksForLess, FORBIDDEN, troubleOf } from './trouble.ts';

const PAGES_KEPT = 2;
const CANDIDATES = { most: 1000, aTry: 8 };

/** `Age` is the standard's sign (RFC 9111, 5.1). Others are named like `X-Cache`, `CF-Cache-Status` and `Cache-Status`. */
function isFromCache({ headers }: Head): boolean {
  const saysHit = ([name, value]: [string, unknown]): boolean =>
    name.includes('cache') && /(\b|_|refresh)hit\b|^(stale|updating)$/i.test(String(value));
  return headers.age !== undefined || Object.entries(headers).some(saysHit);
}

/** The URLs that tell whether an origin is well: pages that have answered or, until one has, the next best. */
export class Controls {
  /** The newest first. A start page is the likeliest to come from a cache, so others push it out. */
  private kept: Request[] = [];
  /** `/`, if it may be requested. Many servers refuse it and are none the worse for that. */
  home: Request | null = null;
  /** The last URL that answered with a file or a redirect. */
  private answered: Request | null = null;
  /** A check has no start page, so its rows are tried. */
  candidates: Request[] = [];
  /** A cache has answered for one, so they may be well while the server behind it is not. */
  areCached = false;
  private tries = 0;

  /** `known` gives the pages that Plan knows to have answered. */
  constructor(private readonly known: () => Request[]) {}

  get pages(): Request[] {
    if (this.kept.length === 0) this.kept = this.known().slice(0, PAGES_KEPT);
    return this.kept;
  }

  get wantsCandidates(): boolean {
    return this.pages.length === 0 && this.candidates.length < CANDIDATES.most;
  }

  /** Takes a request that met no trouble. */
  consider(request: Request, head: Head): void {
    if (head.status >= 400 || request.forPage) return;
    const kind = head.status === 304 ? (kindByName(request.url.pathname) ?? 'html') : contentType(head).kind;
    if (kind === 'html' && (isSuccess(head) || head.status === 304)) this.addPage(request.plain ?? request);
    else this.answered = request;
  }

  private addPage(request: Request): void {
    if (request.url === this.pages[0]?.url) return;
    if (this.pages.unshift(request) > PAGES_KEPT) this.pages.length = PAGES_KEPT;
  }

  /** Gives a good answer if it finds one, and otherwise the first failure. `FORBIDDEN` means that none is left. */
  async ask(send: (request: Request) => Promise<Answer>): Promise<Answer> {
    let failure: Answer | undefined;
    for (const request of this.nextTry()) {
      const answer = await send(request);
      if (answer === FORBIDDEN) {
        this.forget(request);
        return this.ask(send);
      }
      // The server in front of a dead application still redirects, and knows what is missing.
      const wantsSuccess = (failure?.head?.status ?? 0) >= 500;
      if (troubleOf(answer) === null && (!wantsSuccess || (answer.head && isSuccess(answer.head)))) {
        if (this.pages.length === 0) this.addPage(request);
        this.areCached ||= answer.head !== null && isFromCache(answer.head);
        return answer;
      }
      failure ??= answer;
      // Such trouble is seldom one URL's, and more requests would only add to it.
      if (answer.fault !== null || asksForLess(answer)) break;
    }
    // It may be this page alone that has begun to fail.
    this.pages.push(...this.pages.splice(0, 1));
    return failure ?? FORBIDDEN;
  }

  private forget({ url }: Request): void {
    const isOther = (request: Request | null): boolean => request?.url.href !== url.href;
    this.kept = this.kept.filter(isOther);
    this.candidates = this.candidates.filter(isOther);
    if (!isOther(this.home)) this.home = null;
    if (!isOther(this.answered)) this.answered = null;
  }

  /** Neighbours in a list tend to fail alike, so the rows of one try lie far apart. */
  private nextTry(): Request[] {
    if (this.pages.length > 0 || this.candidates.length === 0) return this.pages.slice(0, 1);
    const stride = Math.ceil(this.candidates.length / CANDIDATES.aTry);
    const offset = this.tries++ % stride;
    const spread = this.candidates.filter((_, index) => index % stride === offset);
    return [this.home, this.answered, ...spread].filter((request) => request !== null);
  }
}
