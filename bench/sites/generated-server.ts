// The process behind `serveGenerated`. It sends its port, then answers each message with its log.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { GeneratedPages, pdfWith } from './generated-pages.ts';
import type { GeneratedSite } from './generated-site.ts';
import { MOST_CONNECTIONS, type ServerLog } from './served-site.ts';

const site: GeneratedSite = JSON.parse(process.argv[2] ?? '');
const pages = new GeneratedPages(site);
const sent = new Uint8Array(site.urls);
let requests = 0;
let waitedMs = 0;
let waiting = 0;
let mostWaiting = 0;

function delayOf(id: number | undefined): number {
  const { slow, delayMs = 0 } = site;
  return slow && id !== undefined && id % slow.every === slow.every - 1 ? slow.delayMs : delayMs;
}

const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
  const id = pages.find(request.url ?? '');
  const delay = delayOf(id);
  requests++;
  waitedMs += delay;
  if (id !== undefined && request.method === 'GET') sent[id] = 1;

  if (site.documentEvery && request.url?.startsWith('/files/paper-'))
    return void response.setHeader('content-type', 'application/pdf').end(pdfWith(`This is ${request.url}`));
  const body = id === undefined ? '<h1>Not found</h1>' : pages.render(id);
  const headers = { 'content-type': 'text/html; charset=utf-8', 'content-length': body.length };
  const reply = (): void => void response.writeHead(id === undefined ? 404 : 200, headers).end(body, 'latin1');
  if (delay === 0) return reply();
  mostWaiting = Math.max(mostWaiting, ++waiting);
  setTimeout(() => {
    waiting--;
    reply();
  }, delay);
});

process.on('message', () => {
  const log: ServerLog = { requests, waitedSeconds: waitedMs / 1000, mostWaiting, pages: new Set() };
  for (const [id, wasSent] of sent.entries()) if (wasSent) log.pages.add(`page ${id}`);
  process.send?.(log);
  sent.fill(0);
  requests = 0;
  waitedMs = 0;
  mostWaiting = 0;
});
process.on('disconnect', () => process.exit());
server.listen(site.port ?? 0, '127.0.0.1', MOST_CONNECTIONS, () =>
  process.send?.((server.address() as AddressInfo).port),
);
