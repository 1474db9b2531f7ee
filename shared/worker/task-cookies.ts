import { LRUCache } from 'lru-cache';
import type { CookieJar } from 'tough-cookie';
import { Semaphore } from '../fetch/semaphore.ts';
import type { Role, Task } from '../model/batch.ts';
import type { CookieVault } from '../model/ports.ts';
import { NO_URL } from '../model/url-number.ts';
import { ChainCookies, sessionCookies, startCookies } from './cookies.ts';
import type { TaskRunner } from './task-runner.ts';

/** Cookies that were fetched for one URL serve its neighbours, while their session is likely to last. */
const WAYS_KEPT = { max: 1024, ttl: 60_000 };
/** If so many URLs gain nothing from cookies of their own, the site is taken to let neighbours share them. */
const MOST_FRUITLESS_VISITS = 32;
const LONE_VISITORS_AT_ONCE = 16;

/** The cookies that a worker's tasks begin with. */
export class TaskCookies {
  private session: Promise<CookieJar> | undefined;
  private startJar: CookieJar | null = null;
  private loadingJar: Promise<CookieJar> | undefined;
  private readonly byWay = new LRUCache<string, Promise<ChainCookies>>(WAYS_KEPT);
  private readonly loneVisitors = new Semaphore(LONE_VISITORS_AT_ONCE);
  private loneVisitsLeft = MOST_FRUITLESS_VISITS;

  constructor(
    private readonly runner: Pick<TaskRunner, 'spec' | 'known' | 'edge' | 'runTask' | 'follow'>,
    private readonly vault: CookieVault,
  ) {}

  /** As far as they are loaded. */
  get forControl(): ChainCookies {
    return new ChainCookies(this.startJar);
  }

  /** Those of the log-in and, but for a start URL, those of the start URLs. */
  async forRole(role: Role): Promise<ChainCookies> {
    const { known, spec, edge } = this.runner;
    const { cookieSetters } = known.site;
    const { login, urls } = spec.settings;
    const onCookie = (cookie: string, url: string): void => edge.takeCookie(cookie, url, true);
    if (login !== undefined) this.session ??= sessionCookies(login, this.vault, onCookie);
    const session = this.session ? await this.session : null;
    this.startJar ??= session;
    if (role === 'start' || !cookieSetters) return new ChainCookies(session);
    const revisit = async (task: Task): Promise<boolean> =>
      (await this.runner.runTask(task)).chain.at(-1)?.visit.outcome === 'ok';
    this.loadingJar ??= startCookies(cookieSetters, urls, this.vault, revisit, onCookie, session);
    this.startJar = await this.loadingJar;
    return new ChainCookies(this.startJar);
  }

  /**
   * What `ask` gets with the cookies of a visitor who has come by these pages, or `null`. No task hands its cookies on,
   * so the pages are asked for again. Shared cookies may be spent, as where each reply replaces the session id.
   */
  async asVisitor<Answer>(
    way: string[],
    ask: (cookies: ChainCookies) => Promise<Answer | null>,
  ): Promise<Answer | null> {
    const shared = await this.sharedAfter(way);
    if (!shared.hasOwn) return null;
    const answer = await ask(shared);
    if (answer) return answer;
    await this.loneVisitors.enter();
    try {
      if (this.loneVisitsLeft-- <= 0) return null;
      const cookies = await this.forRole('link');
      for (const page of way) await this.visit(page, cookies);
      const loneAnswer = await ask(cookies);
      if (loneAnswer) this.loneVisitsLeft = Number.POSITIVE_INFINITY;
      return loneAnswer;
    } finally {
      this.loneVisitors.leave();
    }
  }

  private async sharedAfter(way: string[]): Promise<ChainCookies> {
    const page = way.at(-1);
    if (page === undefined) return this.forRole('link');
    const key = way.join('\n');
    let cookies = this.byWay.get(key);
    if (!cookies) {
      cookies = this.sharedAfter(way.slice(0, -1)).then((before) => this.visit(page, before));
      this.byWay.set(key, cookies);
    }
    return (await cookies).fork();
  }

  private async visit(url: string, cookies: ChainCookies): Promise<ChainCookies> {
    const { chain } = await this.runner.follow({ taskId: NO_URL, url }, cookies);
    for (const { setCookies, visit } of chain.slice(-1)) await cookies.take(setCookies, visit.url);
    return cookies;
  }
}
