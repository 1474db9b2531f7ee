// The process behind `serveEveryday`. It sends its port, then answers each message with its log.
import { once } from 'node:events';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EverydaySite } from './everyday-site.ts';
import { Prose } from './prose.ts';
import { MOST_CONNECTIONS, type ServerLog } from './served-site.ts';

const CHILDREN = 10;
const DEAD_EVERY = 20;

const site: EverydaySite = JSON.parse(process.argv[2] ?? '');
const emptyLog = (): ServerLog => ({ requests: 0, waitedSeconds: 0, mostWaiting: 0, pages: new Set() });
let log = emptyLog();
let waiting = 0;

async function listen(address: string, listener: RequestListener): Promise<number> {
  const server = createServer({ keepAliveTimeout: 60_000 }, listener).listen(0, address, MOST_CONNECTIONS);
  await once(server, 'listening');
  return (server.address() as AddressInfo).port;
}

/** Each has an address of its own, since crawlers limit their connections by host. */
function otherHosts(subnet: number, count: number, listener: RequestListener): Promise<string[]> {
  const addresses = Array.from({ length: count }, (_, n) => `127.${subnet}.${Math.floor(n / 250)}.${1 + (n % 250)}`);
  return Promise.all(addresses.map(async (address) => `http://${address}:${await listen(address, listener)}`));
}

function send(response: ServerResponse, status: number, title: string, body = ''): void {
  response
    .writeHead(status, { 'content-type': 'text/html; charset=utf-8' })
    .end(`<!doctype html><html lang="en"><title>${title}</title><h1>${title}</h1>${body}`);
}

const answering = await otherHosts(1, site.hosts, async ({ url = '' }, response) => {
  await sleep(site.otherDelayMs);
  if (url.startsWith('/article-')) send(response, 200, url.slice(1));
  else send(response, 404, 'Not found');
});
const silent = await otherHosts(2, site.silentHosts, () => {});
const failing = Array.from({ length: site.failingPages }, (_, n) => `/failing-${n}`);
const pathOf = (page: number): string => (page === 0 ? '/' : `/page-${page}`);

function linksOf(page: number): string[] {
  const children = Array.from({ length: CHILDREN }, (_, n) => CHILDREN * page + n + 1);
  const outward = [2 * page, 2 * page + 1].map(
    (link) => `${answering[link % site.hosts]}/${link % (2 * DEAD_EVERY) === 1 ? 'removed' : 'article'}-${link}`,
  );
  // The last of them is on the last page, where it leaves the least time to wait for it.
  const troubled = [...failing, ...silent.map((origin) => `${origin}/article`)].filter(
    (_, n, all) => page === Math.ceil(((n + 1) * site.pages) / all.length) - 1,
  );
  return [...children.filter((child) => child < site.pages).map(pathOf), ...outward, ...troubled];
}

const prose = new Prose();
const pages = new Map(
  Array.from({ length: site.pages }, (_, page) => {
    const paragraphs = linksOf(page).map((url) => `<p>${prose.sentence()}<a href="${url}">${prose.phrase()}</a>`);
    return [pathOf(page), { title: `Page ${page}`, body: paragraphs.join('') }];
  }),
);

const port = await listen('127.0.0.1', async ({ url = '', method }, response) => {
  const page = pages.get(url);
  log.requests++;
  log.waitedSeconds += site.delayMs / 1000;
  log.mostWaiting = Math.max(log.mostWaiting, ++waiting);
  await sleep(site.delayMs);
  waiting--;
  if (page && method === 'GET') log.pages.add(url);
  if (page) send(response, 200, page.title, page.body);
  else if (failing.includes(url)) send(response, 500, 'Internal server error');
  else send(response, 404, 'Not found');
});

process.on('message', () => {
  process.send?.(log);
  log = emptyLog();
});
process.on('disconnect', () => process.exit());
process.send?.(port);
