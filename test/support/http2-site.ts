import { once } from 'node:events';
import { createSecureServer } from 'node:http2';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { certificateMaker } from './certificates.ts';
import { scratchFolder } from './command.ts';

/** A certificate for 127.0.0.2 or for elsewhere.test, and the environment in which the command trusts it. */
export function trustedCertificate(use = 'loopback') {
  const folder = scratchFolder();
  const make = certificateMaker(folder);
  make('root', { use: 'authority' });
  return { folder, tls: make('site', { issuer: 'root', use }), env: { NODE_EXTRA_CA_CERTS: join(folder, 'root.pem') } };
}

/** Offers HTTP/2 and HTTP/1.1. `respond` gives HTML, or nothing if it answers by itself. */
export async function serveHttp2(respond, { use = 'loopback', isHttp1Refused = false, ...options } = {}) {
  const { tls, env } = trustedCertificate(use);
  const site = { origin: '', env, log: [], mostInFlight: 0, connections: 0, server: null };
  let inFlight = 0;
  site.server = createSecureServer({ ...tls, allowHTTP1: true, ...options }, async (request, response) => {
    site.log.push({ path: request.url, version: request.httpVersion, headers: request.headers });
    site.mostInFlight = Math.max(site.mostInFlight, ++inFlight);
    response.on('close', () => inFlight--);
    if (isHttp1Refused && request.httpVersion === '1.1') return response.writeHead(426).end();
    if (/robots|sitemap|probe/.test(request.url)) return response.writeHead(404).end();
    const html = await respond(request, response);
    if (html) response.writeHead(200, { 'content-type': 'text/html' }).end(html);
  });
  site.server.on('connection', () => site.connections++);
  await once(site.server.listen(0, '127.0.0.2'), 'listening');
  onTestFinished(() => void site.server.close());
  site.origin = `https://127.0.0.2:${site.server.address().port}`;
  return site;
}
