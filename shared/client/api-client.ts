import { randomUUID } from 'node:crypto';
import { CensusError } from '../model/census-error.ts';
import type { ApiReply, CrawlRequest, ScheduleRequest } from '../service/api/api-format.ts';
import type { Crawl } from '../service/crawl-record.ts';
import { isLoopback } from '../url/loopback.ts';
import { exchange, type Reply } from './persistent-http.ts';
import { type Signer, signerFor } from './signer.ts';

const LARGEST_PAGE = 100;

interface CallOptions {
  query?: Record<string, string | number | undefined>;
  headers?: Record<string, string>;
  body?: object;
}

/** A deployed stack's API. Its faults are `CensusError`s. */
export class ApiClient {
  readonly #base: URL;
  readonly #sign: Signer;

  constructor(apiUrl: string) {
    const base = URL.canParse(apiUrl) ? new URL(apiUrl) : null;
    // Requests carry a signature, and may carry a site's password.
    if (!base || !(base.protocol === 'https:' || (base.protocol === 'http:' && isLoopback(base)))) {
      throw new CensusError("--remote must be the stack's https address, as `cdk deploy` prints it.");
    }
    this.#base = new URL(base.origin + base.pathname.replace(/\/*$/, '/'));
    this.#sign = signerFor(this.#base, process.env);
  }

  startCrawl(body: CrawlRequest): Promise<Crawl> {
    return this.#call('POST', ['crawls'], { body, headers: { 'idempotency-key': randomUUID() } });
  }

  /** The newest ones. */
  async crawls(limit: number): Promise<Crawl[]> {
    const crawls: Crawl[] = [];
    for (let after: string | null | undefined; after !== null && crawls.length < limit; ) {
      const size = Math.min(LARGEST_PAGE, limit - crawls.length);
      const page: ApiReply<'CrawlList'> = await this.#call('GET', ['crawls'], { query: { limit: size, after } });
      crawls.push(...page.crawls);
      after = page.next;
    }
    return crawls;
  }

  crawl(id: string): Promise<ApiReply<'CrawlDetail'>> {
    return this.#call('GET', ['crawls', id]);
  }

  pages(id: string, after?: string): Promise<ApiReply<'PageList'>> {
    return this.#call('GET', ['crawls', id, 'pages'], { query: { after } });
  }

  cancel(id: string): Promise<Crawl> {
    return this.#call('POST', ['crawls', id, 'cancel']);
  }

  putSchedule(name: string, body: ScheduleRequest): Promise<ApiReply<'Schedule'>> {
    return this.#call('PUT', ['schedules', name], { body });
  }

  async schedules(): Promise<ApiReply<'Schedule'>[]> {
    const schedules: ApiReply<'Schedule'>[] = [];
    for (let after: string | null | undefined; after !== null; ) {
      const page: ApiReply<'ScheduleList'> = await this.#call('GET', ['schedules'], { query: { after } });
      schedules.push(...page.schedules);
      after = page.next;
    }
    return schedules;
  }

  async removeSchedule(name: string): Promise<void> {
    await this.#call('DELETE', ['schedules', name]);
  }

  #call<T>(method: string, path: string[], { query = {}, headers = {}, body: value }: CallOptions = {}): Promise<T> {
    // "." and ".." would lead to another route.
    const odd = path.find((segment) => /^\.*$/.test(segment));
    if (odd !== undefined) throw new CensusError(`"${odd}" is neither an id nor a name.`);
    const url = new URL(path.map(encodeURIComponent).join('/'), this.#base);
    const given = Object.entries(query).flatMap(([name, item]) => (item === undefined ? [] : { name, item }));
    url.search = given.map(({ name, item }) => `${name}=${encodeURIComponent(item)}`).join('&');

    const body = value && JSON.stringify(value);
    const unsigned = {
      method,
      url,
      body,
      headers: { ...headers, ...(body && { 'content-type': 'application/json' }) },
    };
    return exchange(url, async () => ({ method, body, headers: await this.#sign(unsigned) }), this.#read<T>);
  }

  async #read<T>({ statusCode, body }: Reply): Promise<T> {
    const text = await body.text();
    let value: unknown;
    try {
      value = statusCode === 204 ? {} : JSON.parse(text);
    } catch {
      throw new CensusError(`--remote does not name a sitecensus API: it answered ${statusCode}, without JSON.`);
    }
    if (statusCode < 300) return value as T;
    // API Gateway spells its own field either way.
    const { message, Message } = (value ?? {}) as Partial<ApiReply<'Error'>> & { Message?: string };
    // After its first line, a message about a signature quotes the request with its session token.
    const [said = ''] = String(message ?? Message ?? `The API answered ${statusCode}.`).split('\n');
    if (statusCode !== 401 && statusCode !== 403) throw new CensusError(said);
    throw new CensusError(`The API refused the call; check --remote and your right to execute-api:Invoke. ${said}`);
  }
}
