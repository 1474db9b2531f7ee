import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import type { LookupFunction } from 'node:net';
import type { Head } from '../model/answer.ts';
import { type Exchange, HEADER_BYTES, type Request } from './exchange.ts';
import { faultOf } from './faults.ts';

/**
 * Asks on a connection of its own with Node's forgiving parser. Old servers end header lines with a bare line feed,
 * which browsers accept and undici does not.
 */
export function sendLeniently(
  request: Request,
  exchange: Exchange,
  lookup: LookupFunction,
  complete: (head: Head) => Head,
): void {
  const { url, method, headers } = request;
  const send = url.protocol === 'https:' ? httpsRequest : httpRequest;
  const options = { method, headers, lookup, agent: false, insecureHTTPParser: true, maxHeaderSize: HEADER_BYTES };
  const outgoing = send(url, options, (reply) => {
    exchange.connected({ pause: () => reply.pause(), resume: () => reply.resume(), abort: () => outgoing.destroy() });
    reply.on('data', (chunk: Buffer) => exchange.takeData(chunk));
    reply.on('end', () => exchange.end());
    reply.on('error', () => exchange.fail('damaged-body'));
    exchange.takeHead(
      complete({ status: reply.statusCode ?? 0, statusText: reply.statusMessage ?? '', headers: reply.headers }),
    );
  });
  outgoing.on('error', (error) => exchange.fail(faultOf(error)));
  outgoing.end(request.body);
  void exchange.answer.then(() => outgoing.destroy());
}
