import { STATUS_CODES } from 'node:http';
import type { ClientHttp2Session, ClientHttp2Stream } from 'node:http2';
import { Duplex } from 'node:stream';
import type { TLSSocket } from 'node:tls';
import { declaredLength, type Head, headersFrom } from '../../model/answer.ts';
import { type Flow, HEADER_BYTES, type Receiver, type Request } from '../exchange.ts';
import { FrameWatcher } from './http2-frames.ts';

/** It takes long to load, and many crawls never meet it. */
const http2 = (): typeof import('node:http2') => process.getBuiltinModule('node:http2');

/** RFC 9113, 8.2.2 and 8.3.1. */
const HTTP1_HEADERS = /^(host|connection|keep-alive|proxy-connection|te|transfer-encoding|upgrade|http2-settings)$/;
/** The default of 64 KiB would allow one such piece for each round trip. */
const WINDOW_BYTES = { stream: 1 << 18, connection: 1 << 24 };
const IDLE_MS = 4000;
const PING_MS = 1000;
/**
 * A cancelled stream's window of data may still arrive. In Node.js 24, a connection falls silent after about a thousand
 * such frames (nghttp2's glitch limit). These limits and the window keep it below that.
 */
const MOST_CANCELS = 8;
const MOST_STREAMS = 16;

/**
 * One HTTP/2 connection. undici's client would not do: it drops every stream at a GOAWAY, which nginx sends after
 * each thousand requests, and takes a stream that was cut short for a whole one.
 */
export class Http2Connection {
  hasAnswered = false;
  /** Settles once the server has heard of the streams that were cancelled. Until then they count against its limit. */
  cancelsHeard: Promise<unknown> = Promise.resolve();
  private readonly session: ClientHttp2Session;
  private readonly frames = new FrameWatcher();
  private streams = 0;
  /** One, until the server's settings arrive. */
  private mostStreams = 1;
  private cancels = 0;
  private isRetired = false;

  constructor(
    origin: string,
    private readonly socket: TLSSocket,
    onClose: () => void,
  ) {
    socket.on('data', (bytes: Buffer) => this.frames.take(bytes));
    this.session = http2().connect(origin, {
      // Given the socket itself, the session would keep its bytes from other listeners.
      createConnection: () => Duplex.from({ readable: socket, writable: socket }),
      settings: { enablePush: false, initialWindowSize: WINDOW_BYTES.stream, maxHeaderListSize: HEADER_BYTES },
      maxHeaderListPairs: 2000,
      maxSessionMemory: 512,
    });
    this.session
      .on('connect', () => this.session.destroyed || this.session.setLocalWindowSize(WINDOW_BYTES.connection))
      .on('remoteSettings', ({ maxConcurrentStreams = 1 }) => {
        this.mostStreams = Math.min(maxConcurrentStreams, MOST_STREAMS);
      })
      // Each stream hears of it too.
      .on('error', () => {})
      .on('close', onClose)
      .on('timeout', () => this.streams === 0 && this.close())
      .setTimeout(IDLE_MS);
  }

  /** A request never queues for a stream: where there is no room, it opens another connection. */
  get hasRoom(): boolean {
    return this.streams < this.mostStreams && !this.isRetired && !this.session.closed && !this.session.destroyed;
  }

  /** Keeps a stream for the request, and sends it after `turn`. */
  send(request: Request, receiver: Receiver, turn: Promise<unknown>): void {
    this.streams++;
    if (request.isLast) this.retire();
    turn
      .then(() => {
        const stream = this.session.request(headersOf(request), { endStream: request.body === undefined });
        if (request.body !== undefined) stream.end(request.body);
        this.read(stream, request, receiver);
      })
      .catch((error) => {
        this.release();
        receiver.fail(error);
      });
  }

  /** Takes no more requests, and closes once those under way have ended. */
  retire(): void {
    this.isRetired = true;
    if (this.streams === 0) this.close();
  }

  close(): void {
    this.session.destroy();
    // After its GOAWAY, a session would wait for the server to hang up.
    setImmediate(() => this.socket.destroy());
  }

  private read(stream: ClientHttp2Stream, { method }: Request, receiver: Receiver): void {
    let declaredBytes: number | null = null;
    /** Known from the last frame on. */
    let sentBytes: number | null = null;
    let receivedBytes = 0;
    /** Node can tell of data before the head that came with it. */
    let early: Buffer[] | null = [];
    let isOver = false;
    let fault = new Error('the stream was closed early');
    const flow: Flow = {
      pause: () => sentBytes === null && stream.pause(),
      resume: () => stream.resume(),
      abort: () => {
        isOver = true;
        if (sentBytes === null && !stream.closed) this.noteCancel();
        stream.close(http2().constants.NGHTTP2_CANCEL);
        stream.resume();
      },
    };
    const takeData = (chunk: Buffer): void => {
      receivedBytes += chunk.length;
      if (!isOver) receiver.takeData(chunk);
    };
    const stopWatching = this.frames.watch(stream.id ?? 0, (bodyBytes) => {
      sentBytes = bodyBytes;
      // What a paused stream holds would be lost if the server hung up.
      stream.resume();
    });
    stream
      .on('response', (headers: { ':status'?: number }, _: number, raw: string[] = []) => {
        const head = headOf(headers[':status'] ?? 0, raw);
        declaredBytes = method === 'HEAD' ? 0 : declaredLength(head);
        this.hasAnswered = true;
        if (!isOver) receiver.takeHead(head);
        early?.forEach(takeData);
        early = null;
      })
      .on('data', (chunk: Buffer) => (early ? early.push(chunk) : takeData(chunk)))
      .on('error', (error) => {
        fault = error;
      })
      .on('close', () => {
        stopWatching();
        this.release();
        if (isOver) return;
        const isWhole = !early && (receivedBytes === declaredBytes || receivedBytes === sentBytes);
        if (isWhole) receiver.end();
        else receiver.fail(fault);
      });
    receiver.connected(flow);
  }

  private noteCancel(): void {
    this.streams++;
    if (++this.cancels >= MOST_CANCELS) this.retire();
    this.cancelsHeard = new Promise((heard) => {
      setTimeout(heard, PING_MS).unref();
      // Node sends the cancel after this turn, and a ping would overtake it.
      setImmediate(() => (this.session.destroyed ? heard(null) : this.session.ping(heard)));
    }).then(() => this.release());
  }

  private release(): void {
    if (--this.streams === 0 && (this.isRetired || this.session.closed)) this.close();
  }
}

function headersOf({ url, method, headers }: Request): Record<string, string> {
  return {
    ':method': method,
    ':authority': headers.host ?? url.host,
    ':scheme': 'https',
    ':path': url.href.slice(url.origin.length),
    ...Object.fromEntries(Object.entries(headers).filter(([name]) => !HTTP1_HEADERS.test(name))),
  };
}

/** As HTTP/1.1 would give it: with a reason phrase, no pseudo-headers, and repeated headers kept apart. */
function headOf(status: number, raw: string[]): Head {
  // A reply's one pseudo-header comes first (RFC 9113, 8.3).
  const headers = headersFrom(raw.slice(2));
  return { status, statusText: STATUS_CODES[status] ?? '', headers };
}
