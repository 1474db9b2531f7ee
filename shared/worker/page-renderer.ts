import { LRUCache } from 'lru-cache';
import { contentType } from '../fetch/content-type.ts';
import { unpack } from '../fetch/unpack.ts';
import { headerValues } from '../model/answer.ts';
import type { Document } from '../model/document.ts';
import { loadedUrls } from '../model/link-list.ts';
import type { Reason } from '../model/reason.ts';
import { verdictOf } from '../model/verdict.ts';
import { decodeMarkup } from '../read/decode-text.ts';
import type { Renderer, Rendering, Resource } from '../render/renderer.ts';
import { withoutHash } from '../url/route.ts';
import { weightOf } from './backlog.ts';
import type { BodyJob } from './body-job.ts';
import type { ChainCookies } from './cookies.ts';
import { type Download, PageRequests } from './page-requests.ts';
import { renderFault, showsSomething, troubleOf } from './render-fault.ts';
import type { WorkerTools } from './task-runner.ts';
import type { Hop, UrlVisitor, Visited } from './url-visitor.ts';

const SHELLS_KEPT = 16;
const DOWNLOAD_BYTES = 64_000_000;

/** The page as the browser gets it: with the type and the charset that the crawl read it in. */
function asResource({ head, body: received }: BodyJob): Resource {
  const body = unpack(head, Buffer.from(received)) as Buffer;
  const { charset, isXhtml } = contentType(head);
  const type = `${isXhtml ? 'application/xhtml+xml' : 'text/html'}; charset=${decodeMarkup(body, charset).encoding}`;
  const policy = headerValues(head, 'content-security-policy').join(', ');
  return { status: 200, headers: { 'content-type': type, ...(policy && { 'content-security-policy': policy }) }, body };
}

/** It is read as it was served, so its links are followed, and the gap says that there may be more. */
function asServed(served: Visited): Visited {
  const page = served.visit.page && { ...served.visit.page, isBlank: undefined };
  return { ...served, visit: { ...served.visit, page, renderGap: 'needs-browser' } };
}

/** The links that were served are still checked: a missing script is often why a page is empty. */
function unsure({ visit, setCookies }: Visited, reason: Reason, error?: unknown): Visited {
  return { visit: { ...visit, ...verdictOf({ cause: reason }), page: undefined }, setCookies, error };
}

/** Visits a URL, and has the browser make the page where it needs that. */
export class PageRenderer {
  /** What pages have in common, so that it is fetched once. */
  private readonly downloads = new LRUCache<string, Download>({ maxSize: DOWNLOAD_BYTES });
  /** An app's routes all start from the same served page. */
  private readonly shells = new LRUCache<string, Promise<Visited>>({ max: SHELLS_KEPT });

  constructor(
    private readonly tools: WorkerTools,
    private readonly visitor: UrlVisitor,
    /** Absent where there is no browser to be had. */
    private readonly renderer?: Renderer,
  ) {}

  async visit(hop: Hop, cookies: ChainCookies): Promise<Visited> {
    const url = hop.url.href;
    const isRoute = url.includes('#');
    const served = isRoute ? await this.shellOf(hop) : await this.visitor.visit(hop);
    if (!served.shell && !isRoute) return served;
    const { shell, ...rest } = served;
    const visited = { ...rest, visit: { ...served.visit, url } };
    if (!shell) return visited;
    if (this.tools.spec.settings.render === 'never') return asServed(visited);
    if (!isRoute) this.shells.set(url, Promise.resolve(served));
    const own = cookies.fork();
    await own.take(headerValues(shell.head, 'set-cookie'), url);
    const requests = new PageRequests(url, own, this.tools, this.downloads);
    const rendered = await this.render(hop, visited, shell, requests);
    if (!this.tools.spec.settings.archive || hop.role === 'probe') return rendered;
    // A replay starts from the page as it was served, whose scripts may since have removed what it loads.
    const { links, browserLoads } = served.visit;
    rendered.visit.browserLoads = { urls: [...loadedUrls(links), ...(browserLoads?.urls ?? []), ...requests.asked] };
    return { ...rendered, captured: [...requests.captured] };
  }

  private async shellOf(hop: Hop): Promise<Visited> {
    const url = withoutHash(hop.url.href);
    const visiting = this.shells.get(url) ?? this.visitor.visit({ ...hop, url: new URL(url), role: 'link' });
    this.shells.set(url, visiting);
    const visited = await visiting;
    if (!visited.shell) this.shells.delete(url);
    return visited;
  }

  private async render(hop: Hop, served: Visited, shell: BodyJob, requests: PageRequests): Promise<Visited> {
    const rendering = await this.inBrowser(hop, shell, requests);
    if ('fault' in rendering) {
      const isOfUse =
        rendering.fault === 'needs-browser' &&
        !hop.url.href.includes('#') &&
        showsSomething(hop.url.href, await this.documentOf(shell));
      return isOfUse
        ? { ...asServed(served), error: rendering.error }
        : unsure(served, rendering.fault, rendering.error);
    }

    const { html, location, passedOver = [] } = rendering;
    if (this.tools.spec.settings.archive) for (const url of passedOver) requests.noteUnloaded(url);
    if (URL.parse(location)?.origin !== hop.url.origin) return unsure(served, 'render-failed');
    const archiving = hop.role === 'probe' ? null : shell.archiving;
    const job = { ...shell, url: hop.url.href, isWatched: hop.isWatched, archiving, rendered: { html, location } };
    const trouble = troubleOf(rendering, requests);
    const fault = Object.values(trouble).includes(true)
      ? renderFault(hop.url.href, await this.documentOf(shell), await this.documentOf(job), trouble)
      : undefined;
    if (fault === 'still-empty' || fault === 'render-failed') return unsure(served, fault);
    const { visit, ...rest } = await this.visitor.readJob(job);
    const unread = { page: undefined, links: undefined, findings: undefined };
    return {
      ...rest,
      setCookies: served.setCookies,
      visit: { ...served.visit, ...unread, ...visit, renderGap: fault },
    };
  }

  private async documentOf(job: BodyJob): Promise<Document> {
    return (await this.visitor.readJob({ ...job, wantsDocument: true })).document ?? { links: [] };
  }

  private async inBrowser({ url, routeQuery = '' }: Hop, shell: BodyJob, requests: PageRequests): Promise<Rendering> {
    const { spec, unrendered, signal } = this.tools;
    if (!this.renderer) return { fault: 'needs-browser' };
    const { userAgent, timeout } = spec.settings;
    const job = { url: url.href + routeQuery, page: asResource(shell), userAgent, timeoutMs: 1000 * timeout };
    unrendered.change(weightOf(shell.body.length));
    const rendering = await this.renderer.render(job, requests, signal);
    unrendered.change(-weightOf(shell.body.length));
    requests.end();
    signal.throwIfAborted();
    return rendering;
  }
}
