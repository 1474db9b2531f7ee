import { contentType } from '../../fetch/content-type.ts';
import type { Sink } from '../../fetch/exchange.ts';
import type { Semaphore } from '../../fetch/semaphore.ts';
import { declaredLength, type Head } from '../../model/answer.ts';
import { ARCHIVE_LIMITS } from '../../model/archive.ts';
import type { Reason } from '../../model/reason.ts';
import type { Spool } from '../../storage/spool.ts';
import { mapBytes } from '../secrets-edge.ts';
import type { WorkerTools } from '../task-runner.ts';

/** Bodies past this size take turns, as each holds a few pieces in memory. */
const LARGE_BYTES = 2_000_000;
/** A body that names no length, and has not ended after so many time-outs, is taken for a live stream. */
const LONGEST_IN_TIMEOUTS = 10;
const STREAM_TYPE = /^(multipart\/x-mixed-replace|text\/event-stream)$/;
/** A secret may lie across two chunks. An even number, for UTF-16. */
const OVERLAP_BYTES = 16_384;

/** One reply's body on its way into a spool, within the archive's limits. */
export class BodySink implements Sink {
  /** Why the body was cut off. */
  refusal: Reason | undefined;
  /** Whether its bytes, as they came, repeat a secret. */
  showsSecret = false;
  private lastBytes: Buffer = Buffer.alloc(0);
  private turn: Promise<void> | undefined;
  private wait: Promise<unknown> | undefined;
  private hasFailed = false;
  private endsBy: number;

  constructor(
    private readonly tools: WorkerTools,
    private readonly head: Head,
    readonly spool: Spool,
    private readonly limits: { roomBytes: number; largeBodies: Semaphore },
  ) {
    const longestMs = declaredLength(head) === null ? LONGEST_IN_TIMEOUTS * 1000 * tools.spec.settings.timeout : 1e15;
    this.endsBy = tools.backend.clock.elapsed() + longestMs;
  }

  take(chunk: Buffer): Promise<unknown> | boolean {
    const { spool, head, tools } = this;
    this.refusal ??= this.refusalAt(Math.max(declaredLength(head) ?? 0, spool.bytes + chunk.length));
    if (this.refusal || this.hasFailed) return false;
    if (!tools.edge.isEmpty) this.lookForSecret(chunk);
    const writing = spool.add(chunk);
    if (writing) this.waitFor(writing);
    if (spool.bytes > LARGE_BYTES && !this.turn) {
      this.turn = this.limits.largeBodies.enter();
      this.waitFor(this.turn);
    }
    return this.wait ?? true;
  }

  /** Lets the next large body have its turn. */
  close(): void {
    void this.turn?.then(() => this.limits.largeBodies.leave());
    this.turn = undefined;
  }

  private refusalAt(bytes: number): Reason | undefined {
    const { head, tools } = this;
    if (bytes > 1e6 * (tools.spec.settings.maxFileMb ?? ARCHIVE_LIMITS.fileMb)) return 'file-limit';
    if (bytes > this.limits.roomBytes) return 'archive-limit';
    // Internet radio names itself in `icy-` headers.
    const isStream = STREAM_TYPE.test(contentType(head).type) || 'icy-name' in head.headers;
    return isStream || (!this.wait && tools.backend.clock.elapsed() > this.endsBy) ? 'live-stream' : undefined;
  }

  private lookForSecret(chunk: Buffer): void {
    const bytes = Buffer.concat([this.lastBytes, chunk]);
    this.showsSecret ||= mapBytes(bytes, this.tools.edge.hideInPage) !== bytes;
    this.lastBytes = bytes.subarray(-OVERLAP_BYTES);
  }

  /** A write that fails cuts the body off, and the spool throws its error when it is ended. */
  private waitFor(work: Promise<void>): void {
    const { clock } = this.tools.backend;
    const since = clock.elapsed();
    const wait = Promise.all([this.wait, work.catch(() => (this.hasFailed = true))]).then(() => {
      if (this.wait === wait) this.wait = undefined;
      this.endsBy += clock.elapsed() - since;
    });
    this.wait = wait;
  }
}
