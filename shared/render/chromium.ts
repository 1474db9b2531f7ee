import { rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser } from 'playwright-core';
import { makeBrowserFolder, removeAbandonedFolders } from './browser-folder.ts';

/** What is not intercepted (WebSockets, WebRTC, prefetches) finds no proxy, no name and no address. */
const NO_NETWORK = [
  '--proxy-server=http://proxy.invalid',
  '--proxy-bypass-list=<-loopback>',
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--disable-quic',
  // The headless shell knows the first spelling, and the full browser the second.
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
];
/** Playwright's defaults suit pages that one trusts. */
const UNSAFE_DEFAULTS = [
  '--disable-popup-blocking',
  '--disable-ipc-flooding-protection',
  '--enable-unsafe-swiftshader',
];
/** This list replaces Playwright's, so it starts with what that needs. The rest would double each page's processor time. */
const UNWANTED_FEATURES = [
  'HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,AvoidCorsURLLoaderRestartOnRedirect,DestroyProfileOnBrowserClose',
  'AvoidUnnecessaryBeforeUnloadCheckSync,PaintHolding,MediaRouter,OptimizationHints,Translate',
  'WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton',
  'SpareRendererForSitePerProcess',
  // With these a tab makes a new frame for each page, and keeps the last page alive.
  'RenderDocument,BackForwardCache',
];
const HEAP_MEGABYTES = 512;
const PROCESS_MEGABYTES = 1024;
const MEMORY_CHECK_MS = 200;
const START_MS = 60_000;

export interface BrowserBuild {
  path: string;
  args?: string[];
  /** What it can't start without. It gets none of this process's variables. */
  env?: Record<string, string>;
}

/** One running browser, with a home folder that is gone once it is. */
export interface Chromium {
  browser: Browser;
  close(): Promise<void>;
}

export async function launchChromium({ path, args = [], env }: BrowserBuild): Promise<Chromium> {
  const { chromium } = await import('playwright-core');
  await removeAbandonedFolders();
  const home = await makeBrowserFolder();
  const removeHome = (): void => {
    process.off('exit', removeHome);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
  process.on('exit', removeHome);
  try {
    // A plain launch would keep its profile outside the home folder.
    const context = await chromium.launchPersistentContext(join(home, 'profile'), {
      artifactsDir: join(home, 'artifacts'),
      executablePath: path,
      args: [
        ...args,
        ...NO_NETWORK,
        `--disable-features=${UNWANTED_FEATURES}`,
        `--js-flags=--max-old-space-size=${HEAP_MEGABYTES}`,
      ],
      ignoreDefaultArgs: UNSAFE_DEFAULTS,
      env: { HOME: home, TMPDIR: home, ...env },
      // The sandbox refuses to run as root.
      chromiumSandbox: process.getuid?.() !== 0 && !args.includes('--no-sandbox'),
      timeout: START_MS,
      // Signals are the caller's.
      ...{ handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false },
    });
    const browser = context.browser() as Browser;
    // On a sudden exit this now runs after Playwright has killed the browser.
    process.off('exit', removeHome).on('exit', removeHome);
    // It ends with the browser.
    if (process.platform === 'linux') limitMemory(browser).catch(() => {});
    return { browser, close: () => browser.close().then(removeHome, removeHome) };
  } catch (error) {
    removeHome();
    throw error;
  }
}

async function statusOf(id: number, field: 'RssAnon' | 'PPid'): Promise<number> {
  const status = await readFile(`/proc/${id}/status`, 'latin1').catch(() => '');
  return Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(status)?.[1] ?? 0);
}

/** A browser in a container numbers its processes for itself, so a number may be some other program's here. */
async function isOurs(id: number): Promise<boolean> {
  const parent = await statusOf(id, 'PPid');
  return parent === process.pid || (parent > 1 && (await isOurs(parent)));
}

/** The heap's limit does not cover buffers or the DOM. Tabs share no process, so only one page is lost. */
async function limitMemory(browser: Browser): Promise<void> {
  const session = await browser.newBrowserCDPSession();
  for (;;) {
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    for (const { id } of processInfo.filter(({ type }) => type === 'renderer')) {
      if ((await statusOf(id, 'RssAnon')) <= PROCESS_MEGABYTES * 1024 || !(await isOurs(id))) continue;
      try {
        process.kill(id, 'SIGKILL');
      } catch {
        // It has just ended by itself.
      }
    }
    await sleep(MEMORY_CHECK_MS, undefined, { ref: false });
  }
}
