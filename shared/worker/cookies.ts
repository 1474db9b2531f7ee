import { hash } from 'node:crypto';
import type { Cookie, CookieJar } from 'tough-cookie';
import type { Task } from '../model/batch.ts';
import { CensusError } from '../model/census-error.ts';
import type { CookieVault } from '../model/ports.ts';

/** Where the vault has the cookies of a log-in by form. */
export const SESSION_KEY = 'session';

/** Most crawls meet no cookie, and do not load the library. */
async function newJar(): Promise<CookieJar> {
  return new (await import('tough-cookie')).CookieJar(undefined, { looseMode: true });
}

const nameOf = (pair: string): string => pair.slice(0, Math.max(0, pair.indexOf('='))).trim();

/** As in a browser, a cookie that the site sets replaces an earlier one of its name. */
function mergeCookies(earlier: string, later: string): string {
  if (earlier === '' || later === '') return earlier + later;
  const replaced = new Set(later.split(';').map(nameOf));
  const kept = earlier.split(/;\s*/).filter((pair) => pair !== '' && !replaced.has(nameOf(pair)));
  return [...kept, later].join('; ');
}

/** Whether a reply sets a cookie that its request, which had the header `sent`, lacked or had with another value. */
export function addsCookie(setCookies: string[], sent = ''): boolean {
  return setCookies.some((text) => !sent.split(/;\s*/).includes(text.replace(/;.*/s, '').trim()));
}

/** The cookies of one task: the start URLs', and over them those that its own redirects set. */
export class ChainCookies {
  constructor(
    private readonly ofStart: CookieJar | null,
    private own: CookieJar | null = null,
  ) {}

  get hasOwn(): boolean {
    return this.own !== null;
  }

  /** A copy, for the requests of the task's page. */
  fork(): ChainCookies {
    return new ChainCookies(this.ofStart, this.own?.cloneSync());
  }

  addTo(headers: Record<string, string>, url: string, isSite: boolean): Record<string, string> {
    // A visitor's cookie would be renewed along the way. Ours is not, so it is sent past its time.
    const ofStart = isSite ? this.ofStart?.getCookieStringSync(url, { expire: false }) : '';
    const cookies = mergeCookies(ofStart ?? '', this.own?.getCookieStringSync(url) ?? '');
    return cookies === '' ? headers : { ...headers, cookie: mergeCookies(headers.cookie ?? '', cookies) };
  }

  async take(setCookies: string[], url: string): Promise<void> {
    for (const text of setCookies) {
      const { Cookie, getPublicSuffix } = await import('tough-cookie');
      this.own ??= await newJar();
      const cookie = Cookie.parse(text, { loose: true });
      if (!cookie) continue;
      // RFC 6265, 5.3, step 5: a host that is itself a public suffix, as `intranet` is, may name itself. The jar refuses that.
      const { hostname } = new URL(url);
      if (cookie.cdomain() === hostname && !getPublicSuffix(hostname, { ignoreError: true })) cookie.domain = null;
      this.own.setCookieSync(cookie, url, { ignoreError: true });
    }
  }

  /** Its own cookies, as `name=value`. */
  async list(): Promise<string[]> {
    return (await this.living()).map((cookie) => cookie.cookieString());
  }

  private async living(): Promise<Cookie[]> {
    return (await this.own?.store.getAllCookies())?.filter((cookie) => cookie.TTL() > 0) ?? [];
  }

  /** Saves those of a start URL or a log-in. Gives a hash of their names and places, if there are any. */
  async saveIn(vault: CookieVault, key: number | string): Promise<string | undefined> {
    const cookies = await this.living();
    if (cookies.length === 0) return undefined;
    await vault.write(key, JSON.stringify(cookies));
    return hash('sha1', String(cookies.map(({ domain, path, key }) => [domain, path, key]).sort()), 'base64url');
  }
}

/** Keeps cookies for as long as the process lives. */
export function memoryVault(): CookieVault {
  const saved = new Map<number | string, string>();
  return {
    read: async (key) => saved.get(key) ?? null,
    write: async (key, json) => void saved.set(key, json),
  };
}

type CookieListener = (cookie: string, url: string) => void;

async function restore(jar: CookieJar, saved: string | null, url: string, onCookie?: CookieListener): Promise<void> {
  const { Cookie } = await import('tough-cookie');
  for (const fields of JSON.parse(saved ?? '[]')) {
    const cookie = Cookie.fromJSON(fields);
    if (!cookie) continue;
    await jar.store.putCookie(cookie);
    onCookie?.(cookie.cookieString(), url);
  }
}

/** The cookies that the log-in by the form at `url` ended with. */
export async function sessionCookies(url: string, vault: CookieVault, onCookie: CookieListener): Promise<CookieJar> {
  const jar = await newJar();
  await restore(jar, await vault.read(SESSION_KEY), url, onCookie);
  return jar;
}

/**
 * The cookies that the start URLs with these numbers set, over those of the `session`. If the vault has lost them, as after
 * `resume`, the URL is requested again with `revisit`, which says whether it answered.
 */
export async function startCookies(
  setters: number[],
  startUrls: string[],
  vault: CookieVault,
  revisit: (task: Task) => Promise<boolean>,
  onCookie?: CookieListener,
  session?: CookieJar | null,
): Promise<CookieJar> {
  const jar = session?.cloneSync() ?? (await newJar());
  for (const taskId of setters) {
    const url = startUrls[taskId] ?? '';
    const saved = await vault.read(taskId);
    if (saved === null && !(await revisit({ taskId, url, role: 'start' })))
      throw new CensusError(`The crawl needs the cookies of ${url}, which does not answer now. Resume it later.`);
    await restore(jar, saved ?? (await vault.read(taskId)), url, onCookie);
  }
  return jar;
}
