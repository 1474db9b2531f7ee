import type { Browser, BrowserContext, CDPSession } from 'playwright-core';
import { CLEAR_TAB, WATCH_ACTIVITY } from './in-page.ts';
import { PageLoad, type PausedRequest, STAY } from './page-load.ts';
import type { Rendering, RenderJob, Resource, ResourceSource } from './renderer.ts';
import { within } from './within.ts';

const OPEN_MS = 60_000;
const CLEAR_MS = 10_000;
const CLOSE_MS = 10_000;
/** Garbage counts towards the next page's limit, so a tab that holds more is replaced. */
const MOST_KEPT_BYTES = 128_000_000;
/** Every page is opened from here, in a new tab too, so that it can't tell a kept tab from a new one. */
const BLANK_PATH = '/sitecensus-blank-page';
const BLANK_PAGE: Resource = {
  status: 200,
  headers: { 'content-type': 'text/html' },
  body: Buffer.from('<!doctype html><link rel="icon" href="data:,">'),
};

/**
 * Shows pages of one origin, one after another. It has a browser context of its own, and so shares neither storage nor
 * a process with the tabs beside it. Frames stay empty, so its pages can store nothing under another origin.
 */
export class Tab {
  hasCrashed = false;
  private readonly origin: string;
  private readonly userAgent: string;
  private readonly context: Promise<BrowserContext>;
  private readonly session: Promise<CDPSession>;
  private frameId = '';
  private load: PageLoad | null = null;
  private onLost: (error: Error) => void = () => {};
  /** A page did not end well, or started something that may outlive its document. */
  private isSpent = false;

  constructor(
    private readonly browser: Browser,
    { url, userAgent }: RenderJob,
  ) {
    this.origin = new URL(url).origin;
    this.userAgent = userAgent;
    this.context = browser.newContext({ userAgent, serviceWorkers: 'block', acceptDownloads: false });
    this.session = this.open();
  }

  suits(browser: Browser, { url, userAgent }: RenderJob): boolean {
    return (
      !this.isSpent && browser === this.browser && new URL(url).origin === this.origin && userAgent === this.userAgent
    );
  }

  async render(job: RenderJob, source: ResourceSource, signal: AbortSignal): Promise<Rendering> {
    try {
      const session = await within(OPEN_MS, this.session, signal);
      this.load = new PageLoad(job, source, this.frameId);
      const lost = new Promise<never>((_, reject) => (this.onLost = reject));
      const rendering = await this.load.run(session, lost, signal);
      this.isSpent ||= 'fault' in rendering || rendering.isUnsettled;
      return rendering;
    } catch (error) {
      this.isSpent = true;
      return { fault: 'render-failed', error };
    } finally {
      this.load = null;
    }
  }

  /** Ends the page, and removes all that it stored. Unless this gives `true`, the tab is only good for closing. */
  async clear({ timeoutMs }: RenderJob): Promise<boolean> {
    const limit = Math.min(timeoutMs, CLEAR_MS);
    if (!this.isSpent) await within(limit, this.removeTraces()).catch(() => (this.isSpent = true));
    return !this.isSpent;
  }

  /** `false` if the browser does not answer. */
  close(): Promise<boolean> {
    const closing = this.context.then((context) => context.close()).then(() => true);
    return within(CLOSE_MS, closing).catch(() => false);
  }

  private async open(): Promise<CDPSession> {
    const context = await this.context;
    await context.addInitScript(WATCH_ACTIVITY);
    const page = await context.newPage();
    page.on('websocket', () => this.load?.denyStream()).on('pageerror', () => this.load?.noteError());
    page.on('crash', () => {
      this.hasCrashed = true;
      this.lose('the page crashed');
    });
    page.on('close', () => this.lose('the page was closed'));
    page.on('popup', (popup) => {
      this.isSpent = true;
      popup.close().catch(() => {});
    });
    // A busy worker runs on for seconds after its page has gone.
    page.on('worker', () => (this.isSpent = true));

    const session = await context.newCDPSession(page);
    const { browserContextId } = (await session.send('Target.getTargetInfo')).targetInfo;
    session.on('Target.targetCreated', ({ targetInfo }) => {
      this.isSpent ||= targetInfo.browserContextId === browserContextId;
    });
    // Playwright's own routes would let a redirect's target go to the network. These calls fail once the page has gone.
    session.on('Fetch.requestPaused', (paused) => void this.intercept(session, paused).catch(() => {}));
    const [{ frameTree }] = await Promise.all([
      session.send('Page.getFrameTree'),
      session.send('Fetch.enable'),
      session.send('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'shared_worker' }] }),
    ]);
    this.frameId = frameTree.frame.id;
    await this.showBlankPage(session);
    return session;
  }

  private lose(message: string): void {
    this.isSpent = true;
    this.onLost(new Error(message));
  }

  private async showBlankPage(session: CDPSession): Promise<void> {
    const { errorText } = await session.send('Page.navigate', { url: this.origin + BLANK_PATH });
    if (errorText) throw new Error(errorText);
    const { exceptionDetails } = await session.send('Runtime.evaluate', { expression: CLEAR_TAB });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    await session.send('Page.resetNavigationHistory');
  }

  /** The document goes first: its timers, and what it does on leaving, could store more. */
  private async removeTraces(): Promise<void> {
    const session = await this.session;
    await this.showBlankPage(session);
    const [{ totalSize, embedderHeapUsedSize = 0, backingStorageSize = 0 }] = await Promise.all([
      session.send('Runtime.getHeapUsage'),
      session.send('Storage.clearDataForOrigin', { origin: this.origin, storageTypes: 'all' }),
      session.send('Network.clearBrowserCookies'),
      // Answers that we give are cached only in the process's memory, which this empties.
      session.send('Network.setCacheDisabled', { cacheDisabled: true }),
    ]);
    this.isSpent ||= totalSize + embedderHeapUsedSize + backingStorageSize > MOST_KEPT_BYTES;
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
    const { load } = this;
    const isDocument = paused.resourceType === 'Document';
    // A page that goes back in its history stays where it is.
    if (isDocument && paused.request.url === this.origin + BLANK_PATH) return load ? STAY : BLANK_PAGE;
    if (!load) return isDocument ? STAY : null;
    const resource = await load.answer(paused);
    // A request can outlive its page, and a redirect would then be taken for a request of the next.
    return load === this.load || isDocument ? resource : null;
  }
}
