import { randomUUID } from 'node:crypto';
import { stringify } from 'node:querystring';
import { text as readText } from 'node:stream/consumers';
import { CensusError } from '../model/census-error.ts';
import type { ApiReply, CrawlRequest } from '../service/api/api-format.ts';
import type { Crawl } from '../service/crawl-record.ts';
import { isLoopback } from '../url/loopback.ts';
import { exchange, expectAvailable, HttpError, type Reply } from './persistent-http.ts';
import { notAnApi, refusalOf } from './refusals.ts';
import { type Signer, signerFor } from './signer.ts';

const LARGEST_PAGE = 100;
/** It says so with a 500, which no later try would change. */
const LOCALSTACK_HAS_NO_ROUTE = /Unable to find operation/;
/** No crawl and no schedule can have this name. */
const NOBODY = '_';

export interface CallOptions {
  query?: Record<string, string | number | undefined>;
  body?: object;
  idempotencyKey?: string;
}

export interface ApiAnswer {
  status: number;
  value: unknown;
}

/** The API's own answer to a request that is wrong. */
export class ApiError extends HttpError {}

/** The address that routes are relative to. */
export function apiAddress(apiUrl: string): URL {
  const base = URL.canParse(apiUrl) ? new URL(apiUrl) : null;
  // Requests carry a signature, and may carry a site's password.
  if (!base || !(base.protocol === 'https:' || (base.protocol === 'http:' && isLoopback(base)))) {
    throw new CensusError("--remote or SITECENSUS_API must be the stack's https address, as `cdk deploy` prints it.");
  }
  return new URL(base.origin + base.pathname.replace(/\/*$/, '/'));
}

/** A deployed stack's API. Its faults are `CensusError`s. */
export class ApiClient {
  /** How far this machine's clock was ahead of the last reply's `Date`. */
  secondsAhead: number | null = null;
  readonly #base: URL;
  readonly #sign: Signer;

  constructor(apiUrl: string) {
    this.#base = apiAddress(apiUrl);
    this.#sign = signerFor(this.#base, process.env);
  }

  startCrawl(body: CrawlRequest): Promise<Crawl> {
    return this.call('POST', ['crawls'], { body });
  }

  /** The newest ones. */
  crawls(limit: number): Promise<Crawl[]> {
    return this.#list('crawls', limit);
  }

  crawl(id: string): Promise<ApiReply<'CrawlDetail'>> {
    return this.call('GET', ['crawls', id]);
  }

  pages(id: string, after?: string): Promise<ApiReply<'PageList'>> {
    return this.call('GET', ['crawls', id, 'pages'], { query: { after } });
  }

  cancel(id: string): Promise<Crawl> {
    return this.call('POST', ['crawls', id, 'cancel']);
  }

  schedules(): Promise<ApiReply<'Schedule'>[]> {
    return this.#list('schedules');
  }

  async removeSchedule(name: string): Promise<void> {
    await this.call('DELETE', ['schedules', name]);
  }

  /** Throws if a route is shut to this caller. Each call is one that the API can only turn down, or that only reads. */
  async tryEveryRoute(): Promise<void> {
    const calls = [
      () => this.crawls(1),
      () => this.#list('schedules', 1),
      () => this.startCrawl({}),
      () => this.crawl(NOBODY),
      () => this.pages(NOBODY),
      () => this.cancel(NOBODY),
      () => this.call('PUT', ['schedules', NOBODY], { body: {} }),
      () => this.removeSchedule(NOBODY),
    ];
    for (const call of calls) await call().catch((error) => error instanceof ApiError || Promise.reject(error));
  }

  async #list<Name extends string, Item>(name: Name, most?: number): Promise<Item[]> {
    const items: Item[] = [];
    for (let after: string | null | undefined; after !== null && items.length < (most ?? Infinity); ) {
      const query = { limit: most && Math.min(LARGEST_PAGE, most - items.length), after };
      const page: Record<Name, Item[]> & { next: string | null } = await this.call('GET', [name], { query });
      items.push(...page[name]);
      after = page.next;
    }
    return items;
  }

  /** Calls any route. Each segment of `path` is escaped. */
  async call<T>(method: string, path: string[], options?: CallOptions): Promise<T> {
    const { status, value } = await this.send(method, path, options);
    if (status < 300) return value as T;
    // Only an item can be missing from the API.
    if (status === 404 && path.length === 1) throw notAnApi(`has no ${path[0]} (status 404)`);
    const said = messageOf(value, status);
    // The command sends only settings that it knows itself.
    const hint = said.endsWith('is not a setting') ? ' of this stack, which is older. Run "sitecensus doctor".' : '';
    throw new ApiError(said + hint, status);
  }

  /** The same, but whatever the API itself answers is an answer. */
  send(method: string, path: string[], options: CallOptions = {}): Promise<ApiAnswer> {
    const { query = {}, body: value, idempotencyKey = randomUUID() } = options;
    // "." and ".." would lead to another route.
    const odd = path.find((segment) => /^\.*$/.test(segment));
    if (odd !== undefined) throw new CensusError(`"${odd}" is neither an id nor a name.`);
    const url = new URL(path.map(encodeURIComponent).join('/'), this.#base);
    url.search = stringify(Object.fromEntries(Object.entries(query).filter(([, item]) => item !== undefined)));

    const body = value && JSON.stringify(value);
    const headers: Record<string, string> = body ? { 'content-type': 'application/json' } : {};
    // Such a call starts something, and a second try must not start it again.
    if (body && method === 'POST') headers['idempotency-key'] = idempotencyKey;
    const unsigned = { method, url, body, headers };
    const read = (reply: Reply): Promise<ApiAnswer> => this.#read(reply);
    return exchange(url, read, async () => ({ method, body, headers: await this.#sign(unsigned) }));
  }

  async #read(reply: Reply): Promise<ApiAnswer> {
    const { statusCode, headers } = reply;
    const time = Date.parse(String(headers.date));
    this.secondsAhead = Number.isNaN(time) ? null : (Date.now() - time) / 1000;
    const text = await readText(reply);
    const value = statusCode === 204 ? {} : parsed(text);
    if (!LOCALSTACK_HAS_NO_ROUTE.test(text)) expectAvailable(this.#base, reply);
    // API Gateway's own errors have no `__type`.
    if ((value as { __type?: string } | null)?.__type)
      throw notAnApi('is the address of an AWS service or an emulator');
    if (value === undefined) throw notAnApi(`answered ${statusCode}, without JSON`);
    if (statusCode === 401 || statusCode === 403) throw refusalOf(messageOf(value, statusCode));
    return { status: statusCode, value };
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function messageOf(reply: unknown, status: number): string {
  // API Gateway spells its own field either way.
  const { message, Message } = (reply ?? {}) as Partial<ApiReply<'Error'>> & { Message?: string };
  // After its first line, a message about a signature quotes the request with its session token.
  return String(message ?? Message ?? `The API answered ${status}.`).split('\n')[0] ?? '';
}
