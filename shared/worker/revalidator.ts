import type { Request } from '../fetch/exchange.ts';
import { connectionsFor } from '../fetch/ramp.ts';
import { Semaphore } from '../fetch/semaphore.ts';
import { troubleOf } from '../fetch/trouble.ts';
import { unpack } from '../fetch/unpack.ts';
import { conditionFor, digestOfRequest, headAfter304, isDescribedAlike, tagOf } from '../fetch/validation.ts';
import type { Answer, Head } from '../model/answer.ts';
import type { StoredCopy } from '../model/batch.ts';
import type { WarcReader } from '../storage/warc-reader.ts';
import type { WarcRecord } from '../storage/warc-record.ts';
import type { WorkerTools } from './task-runner.ts';

/** More must get through than make the host's line long, or `TaskFeeder` would start every task at once. */
const EXTRA_TURNS = 64;

export interface Revalidation {
  /** What a plain request would have got. */
  answer: Answer;
  /** If its body is the baseline's: that record, which is stored again as it is. */
  record?: WarcRecord;
}

/** Asks conditionally for a page that an earlier report has stored. */
export class Revalidator {
  /** By origin. While a block is on its way from the store, tasks pile up. Only those whose turn is near read theirs. */
  private readonly turns = new Map<string, Semaphore>();

  constructor(
    private readonly tools: WorkerTools,
    private readonly archive: WarcReader,
  ) {}

  /** `null` if there is any doubt. A plain request must then decide. `isWanted`: a reply with this head would be read. */
  async ask(request: Request, copy: StoredCopy, isWanted: (head: Head) => boolean): Promise<Revalidation | null> {
    // The user's headers may already ask for something other than the whole, current page.
    if (copy.use === 'test' || Object.keys(request.headers).some((name) => /^(if-|range$)/.test(name))) return null;
    const { origin } = request.url;
    const turns =
      this.turns.get(origin) ?? new Semaphore(3 * connectionsFor(this.tools.spec.settings).most + EXTRA_TURNS);
    this.turns.set(origin, turns);
    await turns.enter();
    return this.askNow(request, copy, isWanted).finally(() => turns.leave());
  }

  /** Whether a full reply differs from its copy in a way that a 304 would have hidden. */
  async contradicts({ place }: StoredCopy, head: Head, body: Buffer): Promise<boolean> {
    const stored = await this.archive.whole(place);
    if (!stored?.reuse) return false;
    if (!isDescribedAlike(stored, head)) return true;
    const [before, now] = [unpack(stored, stored.body), unpack(head, body)];
    return (
      tagOf(stored) === tagOf(head) && typeof before !== 'string' && typeof now !== 'string' && !before.equals(now)
    );
  }

  /** Whether a request with these headers could have been answered from the copy. */
  async wouldServe({ place }: StoredCopy, headers: Request['headers']): Promise<boolean> {
    return (await this.archive.start(place))?.reuse?.split(' ')[1] === digestOfRequest(headers);
  }

  private async askNow(
    request: Request,
    { place, use }: StoredCopy,
    isWanted: (head: Head) => boolean,
  ): Promise<Revalidation | null> {
    this.tools.signal.throwIfAborted();
    const stored = await this.archive.start(place);
    if (stored?.url !== request.url.href || !isWanted(stored)) return null;
    const [basis, asked] = stored.reuse?.split(' ') ?? [];
    if ((basis !== 'digest' && use !== 'any-tag') || asked !== digestOfRequest(request.headers)) return null;

    const conditional = { ...request, headers: { ...request.headers, ...conditionFor(stored) }, plain: request };
    const answer = await this.tools.fetcher.fetch(conditional, { isSite: true });
    // The condition itself may be what the server refuses.
    if (troubleOf(answer) !== null) return null;
    if (answer.head?.status !== 304) return { answer };

    const head = headAfter304(stored, answer.head);
    const whole = head && (stored.gzipped ? stored : await this.archive.whole(place));
    if (!whole) return null;
    const { body, gzipped } = whole;
    const record = { gzipped, bodyBytes: body.length, time: stored.time, digest: stored.digest };
    return { answer: { fault: null, head, body }, record };
  }
}
