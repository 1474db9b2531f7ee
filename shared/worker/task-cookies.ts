import { LRUCache } from 'lru-cache';
import type { CookieJar } from 'tough-cookie';
import type { Role, Task } from '../model/batch.ts';
import type { CookieVault } from '../model/ports.ts';
import { NO_URL } from '../model/url-number.ts';
import { ChainCookies, sessionCookies, startCookies } from './cookies.ts';
import type { TaskRunner } from './task-runner.ts';

/** Cookies that were fetched for one URL serve its neighbours, while their session is likely to last. */
const WAYS_KEPT = { max: 1024, ttl: 60_000 };

/** The cookies that a worker's tasks begin with. */
export class TaskCookies {
  private session: Promise<CookieJar> | undefined;
  private startJar: CookieJar | null = null;
  private loadingJar: Promise<CookieJar> | undefined;
  private readonly byWay = new LRUCache<string, Promise<ChainCookies>>(WAYS_KEPT);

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

  /** Those of a visitor who has come by these pages. No task hands its cookies on, so the pages are asked for again. */
  async after(way: string[]): Promise<ChainCookies> {
    if (way.length === 0) return this.forRole('link');
    const key = way.join('\n');
    let cookies = this.byWay.get(key);
    if (!cookies) {
      cookies = this.walk(way);
      this.byWay.set(key, cookies);
    }
    return (await cookies).fork();
  }

  private async walk(way: string[]): Promise<ChainCookies> {
    const cookies = await this.after(way.slice(0, -1));
    const { chain } = await this.runner.follow({ taskId: NO_URL, url: way.at(-1) as string }, cookies);
    for (const { setCookies, visit } of chain.slice(-1)) await cookies.take(setCookies, visit.url);
    return cookies;
  }
}
