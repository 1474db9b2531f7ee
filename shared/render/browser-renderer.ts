import { availableParallelism } from 'node:os';
import { Semaphore } from '../fetch/semaphore.ts';
import { removeAbandonedFolders } from './browser-folder.ts';
import { type BrowserBuild, type Chromium, launchChromium } from './chromium.ts';
import { findBrowser } from './find-browser.ts';
import type { Renderer, Rendering, RenderJob, ResourceSource } from './renderer.ts';
import { Tab } from './tab.ts';

/** A tab spends much of its time waiting. */
export const TABS = Math.min(8, 3 * availableParallelism());

const notStarted = (error: unknown): Rendering => ({ fault: 'needs-browser', error });

/** Renders one page in a browser that is started for it. */
export async function renderAlone(build: BrowserBuild, ...call: Parameters<Renderer['render']>): Promise<Rendering> {
  const chromium = await launchChromium(build).catch(notStarted);
  if (!('connection' in chromium)) return chromium;
  return new Tab(chromium.connection, call[0]).render(...call).finally(chromium.close);
}

/** This machine's browser. It is looked for, and started, when the first page needs it. */
export class BrowserRenderer implements Renderer {
  private readonly tabs = new Semaphore(TABS);
  /** Cleared, and ready for a page. The longest unused is first. */
  private readonly idleTabs: Tab[] = [];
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
    if (!('connection' in chromium)) return chromium;
    const [job, , signal] = call;
    const kept = this.takeIdleTab(chromium, job);
    const tab = kept ?? new Tab(chromium.connection, job);
    const rendering = await tab.render(...call);
    const mayBeInherited = kept !== undefined && tab.hasCrashed;
    if (await tab.clear(job)) {
      this.idleTabs.push(tab);
      return rendering;
    }
    const isBrowserSound = (await tab.close()) && !chromium.connection.browser.hasEnded;
    if (!isBrowserSound) this.retire(shared);
    // Another page may have brought the browser down, or left the tab short of memory. Alone, only the culprit is lost.
    const isInDoubt = 'fault' in rendering && (!isBrowserSound || mayBeInherited);
    return isInDoubt && !signal.aborted ? renderAlone(build, ...call) : rendering;
  }

  /** If none suits the page, one makes way for the tab that will be opened. */
  private takeIdleTab({ connection }: Chromium, job: RenderJob): Tab | undefined {
    const index = this.idleTabs.findLastIndex((tab) => tab.suits(connection, job));
    if (index >= 0) return this.idleTabs.splice(index, 1)[0];
    void this.idleTabs.shift()?.close();
    return undefined;
  }

  private retire(browser: Promise<Chromium> | null): void {
    if (!browser || browser !== this.shared) return;
    this.shared = null;
    this.closings.push(browser.then((chromium) => chromium.close()).catch(() => {}));
  }
}
