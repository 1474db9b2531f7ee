import { availableParallelism } from 'node:os';
import { Semaphore } from '../fetch/semaphore.ts';
import { removeAbandonedFolders } from './browser-folder.ts';
import { type BrowserBuild, type Chromium, launchChromium } from './chromium.ts';
import { findBrowser } from './find-browser.ts';
import type { Renderer, Rendering, RenderJob, ResourceSource } from './renderer.ts';
import { Tab } from './tab.ts';
import { within } from './within.ts';

/** A tab spends much of its time waiting. */
const TABS = Math.min(8, availableParallelism() + 2);
const CLOSE_MS = 10_000;

const notStarted = (error: unknown): Rendering => ({ fault: 'needs-browser', error });

function openAndRender(
  { browser }: Chromium,
  ...[job, source, signal]: Parameters<Renderer['render']>
): { rendering: Promise<Rendering>; close: () => Promise<void> } {
  const context = browser.newContext({ userAgent: job.userAgent, serviceWorkers: 'block', acceptDownloads: false });
  const rendering = new Tab(job, source)
    .render(context, signal)
    .catch((error): Rendering => ({ fault: 'render-failed', error }));
  return { rendering, close: async () => (await context).close() };
}

/** Renders one page in a browser that is started for it. */
export async function renderAlone(build: BrowserBuild, ...call: Parameters<Renderer['render']>): Promise<Rendering> {
  const chromium = await launchChromium(build).catch(notStarted);
  return 'browser' in chromium ? openAndRender(chromium, ...call).rendering.finally(chromium.close) : chromium;
}

/** This machine's browser. It is looked for, and started, when the first page needs it. */
export class BrowserRenderer implements Renderer {
  private readonly tabs = new Semaphore(TABS);
  private shared: Promise<Chromium> | null = null;
  private readonly closings: Promise<void>[] = [];
  private build: BrowserBuild | undefined;

  async render(job: RenderJob, source: ResourceSource, signal: AbortSignal): Promise<Rendering> {
    this.build ??= { path: findBrowser() ?? '' };
    if (this.build.path === '') return { fault: 'needs-browser' };
    await this.tabs.enter();
    try {
      return signal.aborted ? { fault: 'render-failed' } : await this.renderShared(this.build, job, source, signal);
    } finally {
      this.tabs.leave();
    }
  }

  /** Call once no page is being rendered. */
  async close(): Promise<void> {
    this.retire(this.shared);
    await Promise.all([...this.closings, removeAbandonedFolders()]);
  }

  private async renderShared(build: BrowserBuild, ...call: Parameters<Renderer['render']>): Promise<Rendering> {
    this.shared ??= launchChromium(build);
    const { shared } = this;
    const chromium = await shared.catch(notStarted);
    if (!('browser' in chromium)) return chromium;
    const tab = openAndRender(chromium, ...call);
    const rendering = await tab.rendering;
    const isClosed = await within(CLOSE_MS, tab.close()).then(
      () => true,
      () => false,
    );
    if (isClosed && chromium.browser.isConnected()) return rendering;
    this.retire(shared);
    // Any of its pages may have brought the browser down. Each gets one of its own, so that only that one is lost.
    return 'fault' in rendering && !call[2].aborted ? renderAlone(build, ...call) : rendering;
  }

  private retire(browser: Promise<Chromium> | null): void {
    if (!browser || browser !== this.shared) return;
    this.shared = null;
    this.closings.push(browser.then((chromium) => chromium.close()).catch(() => {}));
  }
}
