import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import type { Page } from 'playwright-core';
import type { ProblemList } from '../../shared/console/jobs/problem-list.ts';
import type { ListedSite, SiteDetail } from '../../shared/console/routes/site-routes.ts';
import { findBrowser } from '../../shared/render/find-browser.ts';
import { grouped } from '../../shared/report/wording.ts';
import type { Crawl } from '../../shared/service/crawl-record.ts';
import { siteNameOf } from '../../shared/service/sites/site-record.ts';
import { launchChromium, NO_CHROMIUM } from '../chromium.ts';
import { measure } from '../measure.ts';
import { screensOf } from '../screen-list.ts';
import { serveGenerated } from '../sites/generated-site.ts';
import { renderTable } from '../table.ts';
import { program } from '../tools.ts';
import { type TwoRuns, withTwoRuns } from '../two-runs.ts';
import type { Row } from './row.ts';

const SITES = 50;
/** About as long as a person takes to open the console's link. */
const START_MS = 3000;
const BUSY_SITE = { urls: 1_000_000, pageBytes: 6000, linksPerPage: 50, port: 41_872 };
const OWNERS = { web: ['/*'], news: ['/news/*'], library: ['/library/*'] };

/** Notes when a screen is painted with all its parts: no call is open, and nothing says that it waits. */
const WATCH = `{
  let [open, calm] = [0, 0];
  const plainFetch = fetch;
  window.fetch = (...given) => (open++, plainFetch(...given).finally(() => open--));
  window.shown = new Promise((resolve) => requestAnimationFrame(function look() {
    calm = open === 0 && document.querySelector('h1') && !document.querySelector('.waiting') ? calm + 1 : 0;
    if (calm < 3) return requestAnimationFrame(look);
    resolve({ seconds: performance.now() / 1000, trouble: document.querySelector('.trouble')?.textContent });
  }));
}`;

type Call = <Reply>(method: string, path: string, body?: object) => Promise<Reply>;

const cacheIn = (folder: string): string[] => [
  'env',
  `HOME=${join(folder, 'home')}`,
  'XDG_CACHE_HOME=',
  'XDG_CONFIG_HOME=',
];

async function withConsole<Result>(
  folder: string,
  use: (address: URL, call: Call) => Promise<Result>,
): Promise<Result> {
  const [command = '', ...args] = [...cacheIn(folder), ...program('serve', '--port', '0')];
  const child = spawn(command, args, { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
  const exit = once(child, 'exit');
  const [said] = await Promise.race([once(child.stdout, 'data'), exit]);
  const address = new URL(String(said).replace('Console: ', ''));
  const call: Call = async (method, path, body) => {
    const headers = { authorization: `Bearer ${address.hash.replace('#token=', '')}` };
    const reply = await fetch(`${address.origin}/api${path}`, { method, headers, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(`${method} ${path}: ${await reply.text()}`);
    const value = reply.status === 204 ? {} : await reply.json();
    return Object(value).pending ? call(method, path, body) : (value as never);
  };
  return use(address, call).finally(() => child.kill() && exit);
}

async function addSmallSite(call: Call): Promise<void> {
  const server = createServer(({ url }, reply) =>
    reply.writeHead(url === '/' ? 200 : 404, { 'content-type': 'text/html' }).end('<a href="/gone">Gone</a>'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const { name } = await call<{ name: string }>('POST', '/sites', { address });
  const { id } = await call<Crawl>('POST', `/sites/${name}/runs`);
  while ((await call<Crawl>('GET', `/crawls/${id}`)).state === 'running') await sleep(200);
  server.close().closeAllConnections();
}

/** Adds the other sites, owners and acceptances, and builds the newer report's indexes. */
async function prepare({ folder, name, origin, reports }: TwoRuns): Promise<[string, string][]> {
  for (const command of ['links', 'search'])
    await measure([...cacheIn(folder), ...program(command, reports[1], '/none')], folder);
  return withConsole(folder, async (_, call) => {
    await call('PATCH', `/sites/127.0.0.1_${BUSY_SITE.port}`, {
      settings: { urls: [`http://127.0.0.1:${BUSY_SITE.port}/`] },
    });
    const { sites } = await call<{ sites: ListedSite[] }>('GET', '/sites');
    await pMap(Array.from({ length: SITES - sites.length }), () => addSmallSite(call), { concurrency: 2 });
    const { problems } = await call<ProblemList>('GET', `/sites/${name}/problems?state=all&limit=101`);
    const [deadUrl = '', ...known] = problems.map(({ url }) => url);
    await call('PATCH', `/sites/${name}`, {
      owners: OWNERS,
      accept: known.map((url) => ({ url, reason: 'Known', exact: true })),
    });
    const [newer = '', older = ''] = (await call<SiteDetail>('GET', `/sites/${name}`)).runs.map(({ id }) => id);
    return screensOf({ name, origin, older, newer, deadUrl });
  });
}

async function timeScreen(page: Page, address: string): Promise<number> {
  await page.goto(address, { waitUntil: 'commit' });
  const { seconds, trouble } = await page.evaluate<{ seconds: number; trouble?: string }>('window.shown');
  if (trouble) throw new Error(`${address} failed: ${trouble}`);
  return seconds;
}

/** In a console that has just started. */
function timeScreens(page: Page, folder: string, addresses: string[], isBusy: boolean): Promise<number[]> {
  return withConsole(folder, async (address, call) => {
    const site = isBusy && (await serveGenerated(BUSY_SITE));
    const crawl = site && (await call<Crawl>('POST', `/sites/${siteNameOf(site.origin)}/runs`));
    try {
      await Promise.all([page.goto(address.href), sleep(START_MS)]);
      const times = await pMap(addresses, (path) => timeScreen(page, address.origin + path), { concurrency: 1 });
      const { state = 'running' } = crawl ? await call<Crawl>('GET', `/crawls/${crawl.id}`) : {};
      if (state !== 'running') throw new Error('The crawl ended before the last screen.');
      return times;
    } finally {
      if (site) await site.stop();
    }
  });
}

/** From navigation until each screen of the console shows whole, at its first visit: alone, and beside a crawl at full speed. */
export const screensRow: Row = async ({ size }) => {
  const chromium = findBrowser();
  if (!chromium) return `Skipped: ${NO_CHROMIUM}.`;
  return withTwoRuns(size, async (runs) => {
    const screens = await prepare(runs);
    const browser = await launchChromium(chromium);
    try {
      const page = await browser.newPage();
      await page.addInitScript(WATCH);
      const addresses = screens.map(([, address]) => address);
      const idle = await timeScreens(page, runs.folder, addresses, false);
      const busy = await timeScreens(page, runs.folder, addresses, true);
      const table = renderTable<number>(
        [
          ['screen', (at) => screens[at]?.[0] ?? ''],
          ['alone, s', (at) => idle[at]?.toFixed(2) ?? ''],
          ['beside a crawl, s', (at) => busy[at]?.toFixed(2) ?? ''],
        ],
        [...screens.keys()],
      );
      return `${SITES} sites, one with two runs of ${grouped(runs.urls)} URLs. Headless Chromium ${browser.version()}.\n\n${table}`;
    } finally {
      await browser.close();
    }
  });
};
