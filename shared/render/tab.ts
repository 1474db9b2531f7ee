import type { Protocol } from 'devtools-protocol';
import type { Connection, Session } from './devtools.ts';
import { CLEAR_TAB, TELL_SOCKET, WATCH_ACTIVITY } from './in-page.ts';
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
/** Pages are shown alike on every machine. */
const SCREEN = { width: 1280, height: 720, screenWidth: 1280, screenHeight: 720, deviceScaleFactor: 1, mobile: false };
const DEVICE = { platform: 'Windows', platformVersion: '', architecture: 'x86', model: '', mobile: false };
const VISITOR = { userAgentMetadata: DEVICE, acceptLanguage: 'en-US,en' };
const PREFERENCES = [
  { name: 'prefers-color-scheme', value: 'light' },
  { name: 'prefers-reduced-motion', value: 'no-preference' },
  { name: 'prefers-contrast', value: 'no-preference' },
  { name: 'forced-colors', value: 'none' },
];

/**
 * Shows pages of one origin, one after another. It has a browser context of its own, and so shares neither storage nor
 * a process with the tabs beside it. Frames stay empty, so its pages can store nothing under another origin.
 */
export class Tab {
  hasCrashed = false;
  private readonly origin: string;
  private readonly userAgent: string;
  private readonly context: Promise<{ browserContextId: string }>;
  private readonly session: Promise<Session>;
  private frameId = '';
  private load: PageLoad | null = null;
  private onLost: (error: Error) => void = () => {};
  /** A page did not end well, or started something that may outlive its document. */
  private isSpent = false;

  constructor(
    private readonly connection: Connection,
    { url, userAgent }: RenderJob,
  ) {
    this.origin = new URL(url).origin;
    this.userAgent = userAgent;
    this.context = connection.browser.send('Target.createBrowserContext', {});
    this.session = this.open();
  }

  suits(connection: Connection, { url, userAgent }: RenderJob): boolean {
    return (
      !this.isSpent &&
      connection === this.connection &&
      new URL(url).origin === this.origin &&
      userAgent === this.userAgent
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
    const { browser } = this.connection;
    const closing = this.context.then((context) => browser.send('Target.disposeBrowserContext', context));
    return within(CLOSE_MS, closing).then(Boolean, () => false);
  }

  private async open(): Promise<Session> {
    const { browser } = this.connection;
    const context = await this.context;
    const [{ targetId }] = await Promise.all([
      browser.send('Target.createTarget', { ...context, url: 'about:blank' }),
      browser.send('Browser.setDownloadBehavior', { ...context, behavior: 'deny' }),
    ]);
    const { sessionId } = await browser.send('Target.attachToTarget', { targetId, flatten: true });
    const session = this.connection.session(sessionId);

    const onTarget = ({ targetInfo: target }: Protocol.Target.TargetCreatedEvent): void => {
      if (target.browserContextId !== context.browserContextId || target.targetId === targetId) return;
      // It is a pop-up, or a worker that pages share.
      this.isSpent = true;
      if (target.type === 'page') browser.send('Target.closeTarget', { targetId: target.targetId }).catch(() => {});
    };
    browser.on('Target.targetCreated', onTarget);
    session.on('ended', () => {
      browser.off('Target.targetCreated', onTarget);
      this.lose('the page was closed');
    });
    session.on('Inspector.targetCrashed', () => {
      this.hasCrashed = true;
      this.lose('the page crashed');
    });
    session.on('Runtime.bindingCalled', () => this.load?.denyStream());
    // These calls fail once the page has gone.
    session.on('Fetch.requestPaused', (paused) => void this.intercept(session, paused).catch(() => {}));
    session.on('Page.javascriptDialogOpening', ({ type }) => {
      session.send('Page.handleJavaScriptDialog', { accept: type === 'beforeunload' }).catch(() => {});
    });
    const [{ frameTree }] = await Promise.all([
      session.send('Page.getFrameTree'),
      session.send('Page.enable'),
      session.send('Fetch.enable', {}),
      this.watch(session),
      session.send('Runtime.addBinding', { name: TELL_SOCKET }),
      session.send('Page.addScriptToEvaluateOnNewDocument', { source: WATCH_ACTIVITY }),
      session.send('Emulation.setUserAgentOverride', { userAgent: this.userAgent, ...VISITOR }),
      session.send('Emulation.setDeviceMetricsOverride', SCREEN),
      session.send('Emulation.setEmulatedMedia', { features: PREFERENCES }),
      session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
    ]);
    this.frameId = frameTree.frame.id;
    await this.showBlankPage(session);
    return session;
  }

  /** Notes the errors of a page, and of what it starts as a target of its own, such as a worker. */
  private watch(session: Session): Promise<unknown> {
    session.on('Runtime.exceptionThrown', () => this.load?.noteError());
    session.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
      // A busy worker runs on for seconds after its page has gone.
      this.isSpent ||= targetInfo.type !== 'iframe';
      // The page's own sockets are told of by a script, as events for all its requests would slow it down.
      const inner = this.connection.session(sessionId).on('Network.webSocketCreated', () => this.load?.denyStream());
      const calls = [
        this.watch(inner),
        inner.send('Network.enable', {}),
        inner.send('Runtime.runIfWaitingForDebugger'),
      ];
      void Promise.allSettled(calls);
    });
    const attaching = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true };
    return Promise.all([session.send('Runtime.enable'), session.send('Target.setAutoAttach', attaching)]);
  }

  private lose(message: string): void {
    this.isSpent = true;
    this.onLost(new Error(message));
  }

  private async showBlankPage(session: Session): Promise<void> {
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

  private async intercept(session: Session, paused: PausedRequest): Promise<void> {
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
