import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { onTestFinished } from 'vitest';
import { systemClock } from '../../shared/model/clock.ts';

export const range = (length, make) => Array.from({ length }, (_, index) => make(index));
export const anchors = (...hrefs) => hrefs.map((href) => `<a href="${href}">go</a>`).join('\n');
export const typed = (type, body: string | Buffer = '.', headers = {}) => ({
  body,
  headers: { 'content-type': type, ...headers },
});
export const answer = (status, headers = {}, body = '') => ({ status, headers, body });
export const movedTo = (location, status = 301, headers = {}) => answer(status, { location, ...headers });

/**
 * Serves `pages` on loopback until the test ends. A page is HTML text, a `{ status, headers, body }`, or a function of
 * (request, response) that gives one of those, or nothing if it answers by itself. `*` stands for every other path.
 */
export async function serve(pages = {}, { host = '127.0.0.1', tls = undefined, closeWithTest = true } = {}) {
  let inFlight = 0;
  const site = {
    pages,
    origin: '',
    clock: systemClock,
    log: [],
    mostInFlight: 0,
    connections: 0,
    requestsFor: (path) => site.log.filter((entry) => entry.path === path),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };

  async function respond(request, response) {
    site.log.push({ method: request.method, path: request.url, headers: request.headers, time: site.clock.elapsed() });
    site.mostInFlight = Math.max(site.mostInFlight, ++inFlight);
    const page = site.pages[request.url] ?? site.pages['*'] ?? answer(404);
    const made = typeof page === 'function' ? await page(request, response) : page;
    inFlight--;
    if (made === undefined) return;
    const { status = 200, headers, body } = typeof made === 'string' ? typed('text/html; charset=utf-8', made) : made;
    response.writeHead(status, { 'content-length': Buffer.byteLength(body), ...headers }).end(body);
  }

  const server = tls ? createTlsServer(tls, respond) : createServer(respond);
  server.on('connection', () => site.connections++);
  await new Promise((listening) => server.listen(0, host, listening));
  site.origin = `${tls ? 'https' : 'http'}://${host}:${server.address().port}`;
  if (closeWithTest) onTestFinished(site.close);
  return site;
}

/** A page that sends spaces for as long as anyone reads. Its `sent` counts the bytes. */
export function endless(type, { length = undefined } = {}) {
  const block = Buffer.alloc(1 << 16, ' ');
  const page = (request, response) => {
    response.writeHead(200, { 'content-type': type, ...(length && { 'content-length': length }) });
    const send = () => {
      do page.sent += block.length;
      while (response.write(block) && !response.destroyed);
    };
    if (request.method === 'HEAD') response.end();
    else response.on('drain', send).emit('drain');
  };
  page.sent = 0;
  return page;
}
