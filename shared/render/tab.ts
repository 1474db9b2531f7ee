import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, CDPSession, Page } from 'playwright-core';
import { BODY_BYTES } from '../model/answer.ts';
import { withoutHash } from '../url/route.ts';
import { type Activity, READ_ACTIVITY, takeSnapshot, WATCH_ACTIVITY } from './in-page.ts';
import type { Rendering, RenderJob, Resource, ResourceSource } from './renderer.ts';
import { requestKey } from './request-key.ts';
import { Settling } from './settling.ts';
import { within } from './within.ts';

const OPEN_MS = 60_000;
const LOOK_MS = 30;
/** How long a page whose time is up has to give what it shows. */
const GRACE_MS = 2000;
const MOST_LOADS = 3;
/** These are links, and are checked as such. */
const LINKED = ['Media', 'Font', 'TextTrack', 'Manifest'];
/** The others only report on the visitor, or look ahead. */
const UNWANTED = [...LINKED, 'Ping', 'Prefetch', 'CSPViolationReport'];
/** On a stack they are part of a function's reply. */
const MOST_PASSED_OVER_BYTES = 500_000;

const made = (status: number, headers = {}, body = Buffer.alloc(0)): Resource => ({ status, headers, body });
/** A failed image would set off the page's `onerror`, which may replace the link that is to be checked. */
const BLANK_IMAGE = made(
  200,
  { 'content-type': 'image/svg+xml', 'access-control-allow-origin': '*' },
  Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'),
);
/** A navigation that gets this leaves the document as it is. */
const STAY = made(204);

interface PausedRequest {
  requestId: string;
  frameId: string;
  resourceType: string;
  request: { url: string; method: string; headers: Record<string, string>; postData?: string };
}

/** One page in a browser context of its own. */
export class Tab {
  private readonly startedAt = Date.now();
  private readonly settling = new Settling();
  /** A page is given one answer to each request, however often it asks. */
  private readonly answers = new Map<string, Promise<Resource | null>>();
  private readonly passedOver = new Set<string>();
  private passedOverBytes = 0;
  private frameId = '';
  private loads = 0;
  private leavesFor: string | null = null;
  private hadTrouble = false;
  private triedStream = false;
  private isOver = false;

  constructor(
    private readonly job: RenderJob,
    private readonly source: ResourceSource,
  ) {}

  /** Rejects if the page crashes or hangs, or `signal` aborts. The caller closes the context. */
  async render(context: Promise<BrowserContext>, signal: AbortSignal): Promise<Rendering> {
    const [page, session] = await within(OPEN_MS, this.open(context), signal);
    page.on('websocket', () => this.denyStream()).on('pageerror', () => (this.hadTrouble = true));
    page.on('popup', (popup) => void popup.close().catch(() => {}));
    const lost = new Promise<never>((_, reject) => {
      page.on('crash', () => reject(new Error('the page crashed')));
      page.on('close', () => reject(new Error('the page was closed')));
    });
    try {
      return await Promise.race([lost, this.run(session, signal)]);
    } finally {
      this.isOver = true;
    }
  }

  private async open(opening: Promise<BrowserContext>): Promise<[Page, CDPSession]> {
    const context = await opening;
    await context.addInitScript(WATCH_ACTIVITY);
    const page = await context.newPage();
    const session = await context.newCDPSession(page);
    this.frameId = (await session.send('Page.getFrameTree')).frameTree.frame.id;
    // Playwright's own routes would let a redirect's target go to the network. These calls fail once the page has gone.
    session.on('Fetch.requestPaused', (paused) => void this.intercept(session, paused).catch(() => {}));
    await session.send('Fetch.enable');
    return [page, session];
  }

  private async run(session: CDPSession, signal: AbortSignal): Promise<Rendering> {
    const isUnsettled = await Promise.race([this.settle(session), this.timeLimit(signal)]);
    this.isOver = true;
    return within(GRACE_MS + (isUnsettled ? 0 : this.job.timeoutMs), this.snapshot(session, isUnsettled), signal);
  }

  private async settle(session: CDPSession): Promise<false> {
    const { errorText } = await session.send('Page.navigate', { url: this.job.url });
    if (errorText) throw new Error(errorText);
    for (; !this.isOver; await sleep(LOOK_MS)) {
      const look = { expression: READ_ACTIVITY, awaitPromise: true, returnByValue: true };
      // It fails while the page reloads.
      const activity: Activity | undefined = (await session.send('Runtime.evaluate', look).catch(() => null))?.result
        .value;
      if (this.leavesFor !== null || (activity && this.settling.isSettled(activity))) break;
    }
    return false;
  }

  /** The time that requests wait for their turn at a host is not counted. */
  private async timeLimit(signal: AbortSignal): Promise<true> {
    for (let spent = 0; spent < this.job.timeoutMs && !this.isOver; ) {
      const before = performance.now();
      await sleep(LOOK_MS, undefined, { signal });
      // Nor is a long stretch in which this thread was busy, and answered no request.
      if (!this.source.isQueued) spent += Math.min(performance.now() - before, 10 * LOOK_MS);
    }
    return true;
  }

  /** In a world of its own, where nothing that the page has redefined applies. */
  private async snapshot(session: CDPSession, isUnsettled: boolean): Promise<Rendering> {
    const { executionContextId } = await session.send('Page.createIsolatedWorld', { frameId: this.frameId });
    const taking = { expression: takeSnapshot(BODY_BYTES), contextId: executionContextId, returnByValue: true };
    const { html, location } = (await session.send('Runtime.evaluate', taking)).result.value;
    if (html === null) return { fault: 'too-large' };
    // A script that sends the visitor on works as a refresh does.
    const target = this.leavesFor?.replace(/[&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
    const refresh = target ? `<meta http-equiv="refresh" content="0;url=${target}">` : '';
    const { hadTrouble, triedStream } = this;
    return { html: html + refresh, location, hadTrouble, triedStream, isUnsettled, passedOver: [...this.passedOver] };
  }

  private async intercept(session: CDPSession, paused: PausedRequest): Promise<void> {
    const { requestId } = paused;
    const resource = await this.answer(paused);
    if (!resource) return void (await session.send('Fetch.failRequest', { requestId, errorReason: 'Failed' }));
    await session.send('Fetch.fulfillRequest', {
      requestId,
      responseCode: resource.status,
      // The browser has a phrase for common statuses only, and wants one.
      responsePhrase: 'OK',
      responseHeaders: Object.entries(resource.headers).map(([name, value]) => ({ name, value })),
      body: resource.body.toString('base64'),
    });
  }

  private async answer(paused: PausedRequest): Promise<Resource | null> {
    const { resourceType: type, request } = paused;
    const { url, method, postData } = request;
    const headers = Object.fromEntries(
      Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value]),
    );
    const isImage = type === 'Image' || (type === 'Other' && headers.accept?.startsWith('image/'));
    const isFrame = type === 'Document' && paused.frameId !== this.frameId && method === 'GET';
    if (isImage || isFrame || LINKED.includes(type)) this.passOver(url);
    if (type === 'Document') return this.navigate(paused);
    if (isImage) return BLANK_IMAGE;
    if (UNWANTED.includes(type) || headers['sec-purpose']?.startsWith('prefetch')) return null;
    if (method === 'OPTIONS' && headers['access-control-request-method']) return preflightAnswer(headers);
    if (type === 'EventSource' || (type !== 'Script' && headers.accept === 'text/event-stream'))
      return this.denyStream();

    const isRead = method === 'GET' || method === 'HEAD';
    // Other methods go on as a POST without a body, which is refused.
    const body = isRead ? undefined : method === 'POST' ? (postData ?? '') : '';
    const wanted = { url, headers, isCode: type === 'Script' || type === 'Stylesheet', body };
    const key = requestKey(wanted, this.startedAt);
    const answer = this.answers.get(key) ?? this.source.load(wanted);
    this.answers.set(key, answer);
    return this.settling.during(url, answer);
  }

  /** A frame's page, and a page that this one leaves for, are links: the crawl reads them in their turn. */
  private navigate({ frameId, request: { url, method } }: PausedRequest): Resource {
    if (frameId !== this.frameId) return STAY;
    const isSelf = url === withoutHash(this.job.url);
    if (method === 'GET' && isSelf && ++this.loads <= MOST_LOADS) return this.job.page;
    if (method === 'GET' && !isSelf) this.leavesFor ??= url;
    else this.hadTrouble = true;
    return STAY;
  }

  private passOver(url: string): void {
    if (this.passedOver.has(url) || this.passedOverBytes + url.length > MOST_PASSED_OVER_BYTES) return;
    this.passedOver.add(url);
    this.passedOverBytes += url.length;
  }

  private denyStream(): null {
    this.triedStream = true;
    return null;
  }
}

/** The request that follows is only sent if it reads, and its answer's own headers decide whether the page may see it. */
function preflightAnswer(headers: Record<string, string>): Resource {
  return made(204, {
    'access-control-allow-origin': headers.origin ?? '*',
    'access-control-allow-methods': headers['access-control-request-method'] ?? '',
    'access-control-allow-headers': headers['access-control-request-headers'] ?? '',
    'access-control-allow-credentials': 'true',
  });
}
