import { setTimeout as sleep } from 'node:timers/promises';
import { BODY_BYTES } from '../model/answer.ts';
import { withoutHash } from '../url/route.ts';
import type { Session } from './devtools.ts';
import { type Activity, READ_ACTIVITY, takeSnapshot } from './in-page.ts';
import type { Rendering, RenderJob, Resource, ResourceSource } from './renderer.ts';
import { requestKey } from './request-key.ts';
import { Settling } from './settling.ts';
import { within } from './within.ts';

const LOOK_MS = 30;
/** How long a page whose time is up has to give what it shows. */
const GRACE_MS = 2000;
const MOST_LOADS = 3;
/** These are links, and are checked as such. */
const LINKED = ['Image', 'Media', 'Font', 'TextTrack', 'Manifest'];
/** The others only report on the visitor, or look ahead. */
const UNWANTED = [...LINKED, 'Ping', 'Prefetch', 'CSPViolationReport'];
/** On a stack they are part of a function's reply. */
const MOST_PASSED_OVER_BYTES = 500_000;

const made = (status: number, headers = {}, body: Buffer = Buffer.alloc(0)): Resource => ({ status, headers, body });
/** A failed image would set off the page's `onerror`, which may replace the link that is to be checked. */
const blankImage = (type: string, body: Buffer): Resource =>
  made(200, { 'content-type': type, 'access-control-allow-origin': '*' }, body);
const BLANK_GIF = blankImage(
  'image/gif',
  Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64'),
);
/** `use`, whose URL has a fragment, takes nothing else, but the browser builds a document for each, in about 2 ms. */
const BLANK_SVG = blankImage(
  'image/svg+xml',
  Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'),
);
/** A navigation that gets this leaves the document as it is. */
export const STAY = made(204);

export interface PausedRequest {
  requestId: string;
  frameId: string;
  resourceType: string;
  request: { url: string; urlFragment?: string; method: string; headers: Record<string, string>; postData?: string };
}

/** One page's stay in a tab: the answers to its requests, and the wait for its document. */
export class PageLoad {
  private readonly startedAt = Date.now();
  private readonly settling = new Settling();
  /** A page is given one answer to each request, however often it asks. */
  private readonly answers = new Map<string, Promise<Resource | null>>();
  private readonly passedOver = new Set<string>();
  private passedOverBytes = 0;
  private loads = 0;
  private leavesFor: string | null = null;
  private hadTrouble = false;
  private triedStream = false;
  private isOver = false;

  constructor(
    private readonly job: RenderJob,
    private readonly source: ResourceSource,
    private readonly frameId: string,
  ) {}

  /** Rejects if the page hangs, `lost` rejects or `signal` aborts. */
  async run(session: Session, lost: Promise<never>, signal: AbortSignal): Promise<Rendering> {
    const isUnsettled = await Promise.race([lost, this.settle(session), this.timeLimit(signal)]).finally(() => {
      this.isOver = true;
    });
    const snapshot = Promise.race([lost, this.snapshot(session, isUnsettled)]);
    return within(GRACE_MS + (isUnsettled ? 0 : this.job.timeoutMs), snapshot, signal);
  }

  noteError(): void {
    this.hadTrouble = true;
  }

  denyStream(): null {
    this.triedStream = true;
    return null;
  }

  private async settle(session: Session): Promise<false> {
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
  private async snapshot(session: Session, isUnsettled: boolean): Promise<Rendering> {
    // Each later page of the tab gets every world that was ever made in it, so they all use the same one.
    const world = { frameId: this.frameId, worldName: 'sitecensus' };
    const { executionContextId } = await session.send('Page.createIsolatedWorld', world);
    const taking = { expression: takeSnapshot(BODY_BYTES), contextId: executionContextId, returnByValue: true };
    const { html, location } = (await session.send('Runtime.evaluate', taking)).result.value;
    if (html === null) return { fault: 'too-large' };
    // A script that sends the visitor on works as a refresh does.
    const target = this.leavesFor?.replace(/[&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
    const refresh = target ? `<meta http-equiv="refresh" content="0;url=${target}">` : '';
    const { hadTrouble, triedStream } = this;
    return { html: html + refresh, location, hadTrouble, triedStream, isUnsettled, passedOver: [...this.passedOver] };
  }

  /** `null` fails the request. */
  async answer(paused: PausedRequest): Promise<Resource | null> {
    const { resourceType: type, request } = paused;
    // Until this page has been served, only the one before it can be asking.
    if (this.loads === 0 && type !== 'Document') return null;
    const { url, method, postData } = request;
    const headers = Object.fromEntries(
      Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value]),
    );
    const isIcon = type === 'Other' && headers.accept?.startsWith('image/');
    const isFrame = type === 'Document' && paused.frameId !== this.frameId && method === 'GET';
    if (isIcon || isFrame || LINKED.includes(type)) this.passOver(url);
    if (type === 'Document') return this.navigate(paused);
    if (type === 'Image') return request.urlFragment || /svg/i.test(url) ? BLANK_SVG : BLANK_GIF;
    // The tab's icon is the browser's own affair, and slow to draw.
    if (isIcon || UNWANTED.includes(type) || headers['sec-purpose']?.startsWith('prefetch')) return null;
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
