import { type Answer, BODY_BYTES, declaredLength, type Head } from '../model/answer.ts';
import type { Clock } from '../model/clock.ts';
import type { Reason } from '../model/reason.ts';
import { Deadline } from './deadline.ts';
import type { Semaphore } from './semaphore.ts';

/** How much of a body is needed. `'start'` asks for its first bytes, and to be asked again with them. */
export type Need = 'all' | 'start' | 'none';

/** Takes a body of any size as it comes. */
export interface Sink {
  /** `false` cuts the body off as too large. While a promise is pending, no more is read. */
  take(chunk: Buffer): Promise<unknown> | boolean;
}

export interface Request {
  url: URL;
  method: 'GET' | 'HEAD' | 'POST';
  headers: Record<string, string>;
  body?: string;
  need(head: Head, start: Buffer | null): Need;
  /** The body counts as read once it has this many bytes. */
  enoughBytes?: number;
  /** Where a body that is all needed goes, in place of the answer. The time-out then holds for each megabyte. */
  sinkFor?(head: Head): Sink;
  /** The connection is not kept. */
  isLast?: boolean;
  /** It is never sent again, since the server may have acted on it. */
  isOnce?: boolean;
  /** The rules of robots.txt do not apply to it. */
  isExempt?: boolean;
  /** Set for a conditional request: the same one without its conditions. */
  plain?: Request;
  /** Set if a page in the browser asks. Once `signal` aborts, the answer is `cancelled`. */
  forPage?: { onSent(): void; signal?: AbortSignal };
}

/** Sends requests, and tells each one's exchange what happens. */
export interface Transport {
  send(request: Request, exchange: Exchange): void;
  close(): Promise<void>;
}

export interface Flow {
  pause(): void;
  resume(): void;
  abort(reason: Error): void;
}

/** Hears what becomes of a request on one connection. */
export interface Receiver extends Pick<Exchange, 'connected' | 'takeHead' | 'takeData' | 'end'> {
  fail(error: Error): void;
}

/** Chromium's limit. */
export const HEADER_BYTES = 262_144;
const START_BYTES = 16_384;
/** Reading this much of an unwanted body is cheaper than a new connection. */
const DRAIN_BYTES = 65_536;
const DRAIN_MS = 200;
/** Bodies past this size take turns, so that many endless replies at once cannot fill the memory. */
const LARGE_BYTES = 2_000_000;
const BYTES_A_TIMEOUT = 1_000_000;
const NO_BYTES = Buffer.alloc(0);
const CUT_OFF = new Error('the reply was cut off');

/** One request's reply as it arrives: keeps what is needed of it, within the limits of time and size. */
export class Exchange {
  readonly answer: Promise<Answer>;
  private settle: ((answer: Answer) => void) | null = null;
  private flow: Flow | null = null;
  private head: Head | null = null;
  private need: Need = 'all';
  private chunks: Buffer[] = [];
  private received = 0;
  private sink: Sink | undefined;
  private isPaused = false;
  private renewedAt = 0;
  private deadline: Deadline;
  /** When the request was sent, put off by each wait of our own. */
  private start: number;

  constructor(
    private readonly request: Request,
    private readonly timeoutMs: number,
    private readonly largeBodies: Semaphore,
    private readonly clock: Clock,
    private readonly turn?: () => Promise<void> | undefined,
  ) {
    this.start = clock.elapsed();
    this.answer = new Promise((resolve) => {
      this.settle = resolve;
    });
    this.deadline = new Deadline(timeoutMs, clock, () => this.fail('timeout'));
  }

  get isOver(): boolean {
    return this.settle === null;
  }

  /** A wait on our side does not count against the time-out. */
  whileWeWait<T>(wait: Promise<T>): Promise<T> {
    const since = this.clock.elapsed();
    return this.deadline.excluding(wait).finally(() => {
      this.start += this.clock.elapsed() - since;
    });
  }

  /** A request that is sent again keeps to the host's pace too. */
  resend(send: () => void): void {
    if (this.request.isOnce) this.fail('connection-lost');
    const turn = this.isOver ? undefined : this.turn?.();
    if (turn) this.whileWeWait(turn).then(send, () => this.fail('cancelled'));
    else send();
  }

  connected(flow: Flow): void {
    this.flow = flow;
    if (this.isOver) flow.abort(CUT_OFF);
  }

  takeHead(head: Head): void {
    if (this.isOver || head.status < 200) return;
    this.head = head;
    this.decide(head, this.request.method === 'HEAD' ? 'none' : this.request.need(head, null));
  }

  takeData(chunk: Buffer): void {
    if (this.isOver || !this.head) return;
    const before = this.received;
    this.received += chunk.length;
    if (this.need !== 'none' && !this.sink) this.chunks.push(chunk);

    if (this.sink) this.pour(this.sink, chunk);
    else if (this.need === 'none' && this.received > DRAIN_BYTES) this.succeed();
    else if (this.need === 'start' && this.received >= START_BYTES) this.decide(this.head, this.needByStart(this.head));
    else if (this.received >= (this.request.enoughBytes ?? Number.POSITIVE_INFINITY)) this.succeed();
    else if (this.received > BODY_BYTES) this.fail('too-large');
    else if (before <= LARGE_BYTES && this.received > LARGE_BYTES) void this.waitForRoom();
  }

  end(): void {
    this.flow = null;
    this.succeed();
  }

  fail(fault: Reason): void {
    if (this.isOver) return;
    const need = this.head && this.need === 'start' ? this.needByStart(this.head) : this.need;
    if (need === 'all') this.finish({ fault, head: this.head });
    else this.succeed();
  }

  private needByStart(head: Head): Need {
    return this.request.need(head, Buffer.concat(this.chunks)) === 'all' ? 'all' : 'none';
  }

  private decide(head: Head, need: Need): void {
    this.need = need;
    if (this.request.method === 'HEAD') return;
    if (need === 'all') this.sink = this.request.sinkFor?.(head);
    if (this.sink) return;
    const length = declaredLength(head) ?? 0;
    if (need === 'all' && length > BODY_BYTES && !this.request.enoughBytes) this.fail('too-large');
    if (need !== 'none') return;
    if (length > DRAIN_BYTES) {
      this.succeed();
    } else {
      this.deadline.cancel();
      this.deadline = new Deadline(DRAIN_MS, this.clock, () => this.succeed());
    }
  }

  private pour(sink: Sink, chunk: Buffer): void {
    const taken = sink.take(chunk);
    if (taken === false) this.fail('too-large');
    if (taken === false || this.isPaused) return;
    if (this.received - this.renewedAt >= BYTES_A_TIMEOUT) {
      this.renewedAt = this.received;
      this.deadline.cancel();
      this.deadline = new Deadline(this.timeoutMs, this.clock, () => this.fail('timeout'));
    }
    if (taken !== true) void this.pauseFor(taken);
  }

  private async pauseFor(wait: Promise<unknown>): Promise<void> {
    this.isPaused = true;
    this.flow?.pause();
    await this.whileWeWait(wait);
    this.isPaused = false;
    this.flow?.resume();
  }

  private async waitForRoom(): Promise<void> {
    await this.pauseFor(this.largeBodies.enter());
    await this.answer;
    this.largeBodies.leave();
  }

  private succeed(): void {
    const body = this.chunks.length > 1 ? Buffer.concat(this.chunks) : (this.chunks[0] ?? NO_BYTES);
    this.finish(this.head ? { fault: null, head: this.head, body } : { fault: 'bad-reply', head: null });
  }

  private finish(answer: Answer): void {
    const { settle, flow } = this;
    if (settle && answer.head) answer.head.milliseconds = Math.round(this.clock.elapsed() - this.start);
    this.settle = null;
    this.flow = null;
    this.chunks = [];
    this.deadline.cancel();
    flow?.abort(CUT_OFF);
    settle?.(answer);
  }
}
