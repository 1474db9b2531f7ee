import { Agent, type ClientRequest, type ClientRequestArgs, request } from 'node:http';
import type { Socket } from 'node:net';
import type { TLSSocket } from 'node:tls';
import { HEADER_BYTES, type Request } from '../exchange.ts';
import { type Connector, logInHeader } from './connector.ts';

/** Most servers close an idle connection after 5 s or more. */
const IDLE_MS = 4000;

export type Outgoing = Pick<Request, 'url' | 'headers' | 'body' | 'isLast'> & { method: string };
type Options = ClientRequestArgs & { outgoing: Outgoing };

/** Takes a connection away from the agent, which gives this error to the request that the connection was made for. */
export class Http2Chosen extends Error {
  constructor(readonly socket: TLSSocket) {
    super('the server chose HTTP/2');
  }
}

/** Sends requests over HTTP/1.1, and keeps each origin's connections alive. */
export class Http1Agent extends Agent {
  constructor(
    private readonly connector: Connector,
    private readonly protocols = ['http/1.1'],
  ) {
    super({ keepAlive: true, timeout: IDLE_MS });
  }

  /** It has no time limit once it is connected. */
  send(outgoing: Outgoing): ClientRequest {
    const { url, method, body, isLast } = outgoing;
    const forwarder = this.connector.forwarderOf(url);
    const headers: Record<string, string> = { host: url.host, ...outgoing.headers };
    if (isLast) headers.connection = 'close';
    if (forwarder) Object.assign(headers, logInHeader('proxy-authorization', forwarder));
    const options: Options = {
      outgoing,
      agent: this,
      method,
      path: forwarder ? url.href : url.href.slice(url.origin.length),
      headers,
      // Old servers end header lines with a bare line feed, and browsers accept that.
      insecureHTTPParser: true,
      maxHeaderSize: HEADER_BYTES,
    };
    return request(options)
      .on('error', () => {})
      .end(body);
  }

  override getName({ outgoing }: Options): string {
    return outgoing.url.origin;
  }

  override createConnection({ outgoing }: Options, connected?: unknown): undefined {
    const done = connected as (error: Error | null, socket?: Socket) => void;
    const { url, headers } = outgoing;
    this.connector.open(url, headers.host ?? url.host, this.protocols).then((socket) => {
      if ((socket as TLSSocket).alpnProtocol === 'h2') done(new Http2Chosen(socket as TLSSocket));
      else done(null, socket);
    }, done);
  }
}
