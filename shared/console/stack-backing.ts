import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { LRUCache } from 'lru-cache';
import { ApiClient } from '../client/api-client.ts';
import { fetchFromStack } from '../client/crawl-on-stack.ts';
import { Semaphore } from '../fetch/semaphore.ts';
import { DiskStore } from '../local/disk-store.ts';
import { CensusError } from '../model/census-error.ts';
import type { ApiReply } from '../service/api/api-format.ts';
import type { Crawl } from '../service/crawl-record.ts';
import { allSchedules, type Backing } from './backing.ts';

const KEPT_MS = 14 * 24 * 3600 * 1000;
/** Only this often are all crawls listed again, to see those that another console has removed. */
const ALL_AGAIN_MS = 600_000;

/** A crawl that is over never changes, so only the list's newest part is asked for again. */
class CrawlList {
  private known = new Map<string, Crawl>();
  private wholeAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly api: ApiClient) {}

  forget(id: string): void {
    this.known.delete(id);
  }

  async refresh(): Promise<Crawl[]> {
    const isWhole = performance.now() - this.wholeAt > ALL_AGAIN_MS;
    const before = isWhole ? new Map<string, Crawl>() : this.known;
    const unseen = new Set([...before.values()].flatMap(({ id, state }) => (state === 'running' ? id : [])));
    const now = new Map(before);
    for (let after: string | null | undefined; after !== null; ) {
      const query = { limit: isWhole ? 100 : 25, after };
      const { crawls, next }: ApiReply<'CrawlList'> = await this.api.call('GET', ['crawls'], { query });
      for (const crawl of crawls) {
        now.set(crawl.id, crawl);
        unseen.delete(crawl.id);
      }
      after = unseen.size === 0 && crawls.some(({ id }) => before.has(id)) ? null : next;
    }
    for (const id of unseen) now.delete(id);
    this.known = now;
    if (isWhole) this.wholeAt = performance.now();
    return [...now.values()].sort((a, b) => b.startedAt.localeCompare(a.startedAt));
  }
}

async function removeUnused(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const path of (await readdir(folder)).map((name) => join(folder, name)))
    if (Date.now() - (await stat(path)).mtimeMs > KEPT_MS) await rm(path, { recursive: true, force: true });
}

/** A stack, called with the user's credentials. Its reports are downloaded to the user's cache as they are looked at. */
export async function stackBacking(apiUrl: string): Promise<Backing> {
  const api = new ApiClient(apiUrl);
  if ((await api.send('GET', ['sites'])).status === 404)
    throw new CensusError('That stack is older than the console. Deploy this version, and start the console again.');
  const home = join(envPaths('sitecensus', { suffix: '' }).cache, 'stacks', hash('sha256', apiUrl).slice(0, 16));
  await removeUnused(join(home, 'reports'));

  const list = new CrawlList(api);
  const send: Backing['send'] = async (method, path, options) => {
    // Only a call with a body carries an idempotency key, and a second try must start nothing.
    const answer = await api.send(method, path, method === 'POST' ? { body: {}, ...options } : options);
    if (method === 'DELETE' && path[0] === 'crawls' && answer.status === 204) list.forget(path[1] ?? '');
    if (method !== 'GET') for (const cache of [crawls, schedules]) cache.clear();
    return answer;
  };
  // However many browsers are open, the stack is asked no more often than this.
  const crawls = new LRUCache<0, Crawl[]>({
    max: 1,
    ttl: 1500,
    ignoreFetchAbort: true,
    fetchMethod: () => list.refresh(),
  });
  const schedules = new LRUCache<0, ApiReply<'Schedule'>[]>({
    max: 1,
    ttl: 60_000,
    ignoreFetchAbort: true,
    fetchMethod: () => allSchedules({ send }),
  });

  const downloads = new Map<string, Promise<unknown>>();
  const turns = new Semaphore(3);
  return {
    name: apiUrl,
    isStack: true,
    send,
    crawls: () => crawls.forceFetch(0),
    schedules: () => schedules.forceFetch(0),
    async reportOf(id, needs) {
      const out = join(home, 'reports', `${hash('sha256', id).slice(0, 20)}-${needs}`);
      if (!downloads.has(out) && !existsSync(join(out, 'report.json'))) {
        const download = turns
          .enter()
          .then(() => fetchFromStack(apiUrl, id, { out, pages: needs === 'pages' }).finally(() => turns.leave()));
        downloads.set(
          out,
          download.finally(() => downloads.delete(out)),
        );
      }
      await downloads.get(out);
      await utimes(out, new Date(), new Date());
      return out;
    },
    async logInOf({ loggedIn }, { reach, schedule }) {
      const ofSchedule = (await schedules.forceFetch(0)).find(({ name }) => name === schedule);
      // Without the log-in, a page may lack a link that members still meet.
      if (!(loggedIn || reach?.loggedIn || ofSchedule?.loggedIn)) return {};
      throw new CensusError(
        'Nothing was checked: this site needs its log-in, which never leaves the stack. The next run will tell what is fixed.',
      );
    },
    notes: new DiskStore(home),
    tick: async () => {},
    close: async () => {},
  };
}
