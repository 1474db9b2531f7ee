import { once } from 'node:events';
import { connect as connectTcp, isIP, type LookupFunction, type Socket } from 'node:net';
import { connect as connectTls, type TLSSocket } from 'node:tls';
import { LRUCache } from 'lru-cache';
import { type buildConnector, errors } from 'undici';
import { systemClock } from '../model/clock.ts';
import { Deadline } from './deadline.ts';

type Connect = buildConnector.connector;
/** undici's tunnels obey `signal` too. */
type Target = buildConnector.Options & { signal?: AbortSignal };

const TLS_SESSIONS = 200;

/** undici takes the brackets off an IPv6 address, and a URL does not. */
const endpointOf = ({ hostname, port }: Pick<URL, 'hostname' | 'port'>): string =>
  `${hostname.replace(/^\[|]$/g, '')} ${port || 443}`;

/** Takes a connection away from undici, which gives this error to the request that the connection was made for. */
export class Http2Chosen extends Error {
  constructor(readonly socket: TLSSocket) {
    super('the server chose HTTP/2');
  }
}

/** Opens undici's connections, to the host itself or through a proxy's tunnel, and agrees on the protocol. */
export class Connector {
  /** Errors from connections that went to the host itself, as opposed to a proxy. */
  readonly directErrors = new WeakSet<Error>();
  /** When each host's certificate ends. A resumed session shows none, so the last one seen stands. */
  private readonly certificateEnds = new LRUCache<string, number>({ max: 5 * TLS_SESSIONS });
  private readonly tlsSessions = new LRUCache<string, Buffer>({ max: TLS_SESSIONS });

  constructor(
    private readonly lookup: LookupFunction,
    private readonly timeoutMs: number,
    private readonly closing: AbortSignal,
  ) {}

  readonly direct: Connect = ({ hostname, port, signal }: Target, done) => {
    // Node's own 250 ms gives up on the working address of a far host.
    const options = { lookup: this.lookup, autoSelectFamilyAttemptTimeout: 2000, highWaterMark: 65_536, signal };
    const socket = connectTcp({ ...options, host: hostname, port: Number(port) });
    once(socket.setNoDelay().setKeepAlive(true, 60_000), 'connect').then(
      () => done(null, socket),
      (error) => done(error, null),
    );
  };

  /** Adds a time limit to `connect`, and for https, TLS that offers `protocols`. */
  over(connect: Connect, protocols: string[]): Connect {
    return (target, done) => {
      const attempt = new AbortController();
      const abort = (): void => attempt.abort();
      const deadline = new Deadline(this.timeoutMs, systemClock, abort);
      this.closing.addEventListener('abort', abort);
      void this.open(connect, target, protocols, attempt.signal)
        .finally(() => {
          deadline.cancel();
          this.closing.removeEventListener('abort', abort);
        })
        .then(
          (socket) => {
            const isHttp2 = (socket as TLSSocket).alpnProtocol === 'h2';
            if (isHttp2) done(new Http2Chosen(socket as TLSSocket), null);
            else done(null, socket);
          },
          (cause) => {
            const error = attempt.signal.aborted ? new errors.ConnectTimeoutError() : cause;
            if (connect === this.direct) this.directErrors.add(error);
            done(error, null);
          },
        );
    };
  }

  certificateEnd(url: URL): number | undefined {
    return this.certificateEnds.get(endpointOf(url));
  }

  private async open(connect: Connect, target: Target, protocols: string[], signal: AbortSignal): Promise<Socket> {
    const isSecure = target.protocol === 'https:';
    const port = target.port || (isSecure ? '443' : '80');
    const host = target.port ? target.host : `${target.host}:${port}`;
    const plain: Target = { ...target, protocol: 'http:', host, port, signal };
    const socket = await new Promise<Socket>((resolve, reject) => {
      connect(plain, (error, opened) => (error ? reject(error) : resolve(opened)));
    });
    if (!isSecure) return socket;

    // With a `Host` header, undici names that host.
    const servername = target.servername || (isIP(target.hostname) ? undefined : target.hostname);
    const key = `${servername} ${host}`;
    const session = this.tlsSessions.get(key);
    const secure = connectTls({ socket, host: target.hostname, servername, session, ALPNProtocols: protocols });
    secure.on('session', (ticket) => this.tlsSessions.set(key, ticket));
    secure.on('error', () => this.tlsSessions.delete(key));
    try {
      await once(secure, 'secureConnect', { signal });
      const end = Date.parse(secure.getPeerCertificate()?.valid_to ?? '');
      if (end) this.certificateEnds.set(endpointOf(target), end);
      return secure;
    } catch (error) {
      secure.destroy();
      throw error;
    }
  }
}
