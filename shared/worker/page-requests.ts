import { setMaxListeners } from 'node:events';
import type { LRUCache } from 'lru-cache';
import { unpack } from '../fetch/unpack.ts';
import { type Head, header, headerValues } from '../model/answer.ts';
import type { Reason } from '../model/reason.ts';
import { isGraphQlQuery } from '../render/graphql.ts';
import type { PageRequest, Resource, ResourceSource } from '../render/renderer.ts';
import { isSendable } from '../settings/option-values.ts';
import { isSameSite } from '../url/mount.ts';
import type { Captured } from './archive/capture.ts';
import type { ChainCookies } from './cookies.ts';
import { heldByRobots } from './robots-check.ts';
import { mapStrings } from './secrets-edge.ts';
import type { WorkerTools } from './task-runner.ts';

/** Another try would probably get the same. */
const isLasting = (status: number): boolean => status < 500 && status !== 429;

const MOST_A_PAGE = { requests: 1000, bytes: 100_000_000 };
/** The crawl's own headers stand for these. An override could turn a GET into anything. */
const UNSENT_HEADERS =
  /^(host|user-agent|accept-encoding|te|trailer|(if|proxy|sec-ch)-.*|x-(http-)?method(-override)?)$/;
/** The body is unpacked, cookies stay in our jar, and the browser has nowhere to report to. */
const UNSHOWN_HEADERS = /^(content-(encoding|length)|transfer-encoding|set-cookie2?|alt-svc|nel|report.*|link)$/;

export interface Download {
  isSent: boolean;
  reply: Promise<{ resource: Resource; setCookies: string[]; captured?: Captured } | null>;
}

function webUrl(asked: string): URL | null {
  const url = URL.parse(asked);
  return url && /^https?:$/.test(url.protocol) ? Object.assign(url, { username: '', password: '', hash: '' }) : null;
}

function shownHeaders(head: Head): Record<string, string> {
  const shown = Object.entries(head.headers).filter(([name, value]) => value && !UNSHOWN_HEADERS.test(name));
  return Object.fromEntries(shown.map(([name, value]) => [name, [value].flat().join(', ')]));
}

/** Makes one page's requests through the crawl's fetcher. */
export class PageRequests implements ResourceSource {
  /** A request was refused, or failed. */
  hadFailure = false;
  /** A visitor would probably have got something from the site that the page did not. */
  isIncomplete = false;
  /** It loads another site's script, whose own requests may be all that failed. */
  hasForeignCode = false;
  /** Data that it asked to read did not come. A 404 is an answer, and analytics mostly write. */
  readonly lostReads = { onSite: false, elsewhere: false };
  /** The site's scripts and style sheets that answered with an error. */
  readonly missingCode: URL[] = [];
  /** With `archive`: the URLs that it asked to read, and the answers that it got. */
  readonly asked = new Set<string>();
  readonly captured = new Set<Captured>();
  private readonly awaited = new Set<Download>();
  private readonly ending = new AbortController();
  private readonly used = { requests: 0, bytes: 0 };
  private checking = 0;

  constructor(
    private readonly page: string,
    private readonly cookies: ChainCookies,
    private readonly tools: WorkerTools,
    private readonly cache: LRUCache<string, Download>,
  ) {
    setMaxListeners(0, this.ending.signal);
  }

  get isQueued(): boolean {
    return this.checking > 0 || [...this.awaited].some(({ isSent }) => !isSent);
  }

  /** Gives up the requests that only this page waits for. */
  end(): void {
    this.ending.abort();
  }

  /** For what the browser was not given, and the archive needs. */
  noteUnloaded(asked: string): void {
    const url = webUrl(asked);
    if (url) this.asked.add(url.href);
  }

  async load(asked: PageRequest): Promise<Resource | null> {
    const url = webUrl(asked.url);
    if (!url) return null;
    const { known, edge } = this.tools;
    // A start page is rendered before the site is known.
    const isSite = known.scope.isSite(url.href) || (known.site.hosts.length === 0 && isSameSite(url.href, this.page));
    // A page or a redirect may repeat the crawl's secrets to another site.
    const request = isSite ? asked : mapStrings(asked, edge.withhold);
    if (!isSite) url.href = url.origin + edge.withhold(url.pathname + url.search);
    if (this.tools.spec.settings.archive && request.body === undefined) this.asked.add(url.href);
    // These reject only when the crawl ends.
    const refusal = await this.refusal(request, url, isSite).catch((): Reason => 'cancelled');
    const resource = refusal ? null : await this.fetch(request, url, isSite).catch(() => null);
    const status = resource?.status ?? 500;
    if (!isLasting(status)) this.noteLostQuery(request, url, refusal ?? (resource ? 'http-error' : 'error'));
    this.hadFailure ||= status >= 400;
    this.isIncomplete ||= isSite && refusal !== 'excluded' && !isLasting(status);
    this.hasForeignCode ||= request.isCode && !isSite && !request.headers.accept?.startsWith('text/css');
    // Without an `Origin`, a page can't read what another site answers.
    const isRead = !request.isCode && refusal !== 'unsafe-action' && (isSite || 'origin' in request.headers);
    if (isRead && refusal !== 'excluded' && status >= 400 && status !== 404)
      this.lostReads[isSite ? 'onSite' : 'elsewhere'] = true;
    if (isSite && request.isCode && status >= 400 && resource) this.missingCode.push(url);
    return resource;
  }

  /** The archive asks again for a URL that failed, but only the page can send a POST. */
  private noteLostQuery({ body }: PageRequest, url: URL, reason: Reason): void {
    const { spec, edge } = this.tools;
    if (!spec.settings.archive || body === undefined || !isGraphQlQuery(body)) return;
    const capture = { url: edge.hideUrl(url.href), status: 0, mime: '', post: edge.hide(body), reason };
    this.captured.add({ capture, request: { headers: {} } });
  }

  /** `include` and `external` choose what is checked. They do not stop what a page needs in order to be read. */
  private async refusal({ body }: PageRequest, url: URL, isSite: boolean): Promise<Reason | null> {
    if (++this.used.requests > MOST_A_PAGE.requests || this.used.bytes > MOST_A_PAGE.bytes) return 'too-large';
    const { scope, unsafeLinks } = this.tools.known;
    const name = this.tools.edge.hideUrl(url.href);
    const isUnsafe = scope.isUnsafe(name) || unsafeLinks.mayHold(name);
    const refusal = scope.startRefusal(name) ?? (isUnsafe ? 'unsafe-action' : null);
    if (refusal) return refusal;
    this.checking++;
    const held = await heldByRobots(this.tools, { url, role: 'link', isSite }).finally(() => this.checking--);
    return held?.visit.reason ?? (body === undefined || isGraphQlQuery(body) ? null : 'unsafe-action');
  }

  private async fetch(
    { headers: asked, isCode, body }: PageRequest,
    url: URL,
    isSite: boolean,
  ): Promise<Resource | null> {
    const own = Object.entries(asked).filter(([name, value]) => !UNSENT_HEADERS.test(name) && isSendable(name, value));
    const ours = this.tools.headersFor(url.origin);
    const merged: Record<string, string> = { ...Object.fromEntries(own), ...ours, accept: asked.accept ?? '*/*' };
    if (!isSendable('accept', merged.accept ?? '')) merged.accept = '*/*';
    const headers = this.cookies.addTo(merged, url.href, isSite);
    const key = JSON.stringify([url.href, body, isCode ? headers.origin : { ...headers, referer: undefined }]);

    const download = this.cache.get(key) ?? this.download(key, isCode, isSite, { url, headers, body });
    this.awaited.add(download);
    const reply = await download.reply.finally(() => this.awaited.delete(download));
    await this.cookies.take(reply?.setCookies ?? [], url.href);
    if (reply?.captured) this.captured.add(reply.captured);
    this.used.bytes += reply?.resource.body.length ?? 0;
    return reply?.resource ?? null;
  }

  /** Code is shared while it is on its way. Data is shared once it is here, unless the server forbids that. */
  private download(
    key: string,
    isCode: boolean,
    isSite: boolean,
    request: { url: URL; headers: Record<string, string>; body?: string },
  ): Download {
    const onSent = (): void => {
      download.isSent = true;
    };
    const forPage = { onSent, signal: isCode ? undefined : this.ending.signal };
    const method = request.body === undefined ? 'GET' : 'POST';
    const fetching = this.tools.fetcher.fetchForPage({ ...request, method, need: () => 'all', forPage }, isSite);
    const reply = fetching.then(async (answer) => {
      this.cache.delete(key);
      if (answer.fault !== null) return null;
      const { head } = answer;
      const body = unpack(head, answer.body);
      if (typeof body === 'string') return null;
      const setCookies = headerValues(head, 'set-cookie');
      const isPrivate = setCookies.length > 0 || /no-store/i.test(header(head, 'cache-control') ?? '');
      if (isLasting(head.status) && (isCode || !isPrivate))
        this.cache.set(key, download, { size: key.length + body.length });
      const resource = { status: head.status, headers: shownHeaders(head), body };
      // A part of a file would replay in the place of the whole.
      if (!this.tools.spec.settings.archive || !isLasting(head.status) || head.status === 206)
        return { resource, setCookies };
      const { url, ...sent } = request;
      if (isSite) for (const one of setCookies) this.tools.edge.takeCookie(one, url.href, false);
      const { captureOf } = await import('./archive/capture.ts');
      const captured = await captureOf(this.tools, { url: url.href, request: sent, head, body: answer.body });
      return { resource, setCookies, captured };
    });
    const download: Download = { isSent: false, reply };
    if (isCode) this.cache.set(key, download, { size: key.length });
    return download;
  }
}
