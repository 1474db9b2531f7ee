import { request as httpRequest, type RequestOptions } from 'node:http';
import { request as httpsRequest } from 'node:https';
import type { Exchange, Request } from './exchange.ts';
import { faultOf } from './faults.ts';

/**
 * Asks on a connection of its own with Node's forgiving parser. Old servers end header lines with a bare line feed,
 * which browsers accept and undici does not.
 */
export function sendLeniently(request: Request, exchange: Exchange, options: RequestOptions): void {
  const { url, method, headers } = request;
  const send = url.protocol === 'https:' ? httpsRequest : httpRequest;
  const outgoing = send(url, { ...options, method, headers, agent: false, insecureHTTPParser: true }, (reply) => {
    exchange.connected({ pause: () => reply.pause(), resume: () => reply.resume(), abort: () => outgoing.destroy() });
    reply.on('data', (chunk: Buffer) => exchange.takeData(chunk));
    reply.on('end', () => exchange.end());
    reply.on('error', () => exchange.fail('damaged-body'));
    exchange.takeHead({ status: reply.statusCode ?? 0, statusText: reply.statusMessage ?? '', headers: reply.headers });
  });
  outgoing.on('error', (error) => exchange.fail(faultOf(error)));
  outgoing.end();
  void exchange.answer.then(() => outgoing.destroy());
}
