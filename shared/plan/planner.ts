import type { Batch, BatchEnd } from '../model/batch.ts';
import type { Backend } from '../model/ports.ts';
import type { Progress } from '../model/progress.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { Checkpoint } from '../storage/checkpoint.ts';
import { stepKey, stopReason } from '../storage/scratch.ts';
import { createScratchValue, readScratchValue } from '../storage/scratch-values.ts';
import { messageOf } from './batching.ts';
import { CrawlState, type OpenBatch } from './crawl-state.ts';
import { keepsSteps, type Step } from './step.ts';
import { Stepper } from './stepper.ts';
import { StoredCopies } from './stored-copies.ts';
import { batchesForPlan } from './tiny-batches.ts';
import { isLaneFree, keepWaiting, type PlanCursor, type Wait } from './waiting.ts';

/** Roughly what a URL takes beside its text, the place of its stored copy, a result in hand, and an empty planner. */
const BYTES = { url: 150, copy: 50, result: 10_000, planner: 2_000_000 };

export type PlanStatus =
  | ({ state: 'fetching'; cursor: PlanCursor; progress: Progress } & Wait)
  | { state: 'finished'; progress: Progress }
  | { state: 'refused'; message: string };

export interface PlanOptions {
  /** No new step begins after this time, in epoch milliseconds. */
  deadline: number;
  /** No step before this state will be repeated. */
  onSnapshot?: (state: CrawlState) => Promise<void>;
  runHere?: (batch: Batch) => Promise<BatchEnd>;
  /** Asked for the site's hosts before more than the start URLs is requested. Gives the reason if they are not to be had. */
  claimHosts?: (hosts: string[]) => Promise<string | null>;
}

/** The frontier's only writer. Each step is one conditional commit, so it can be killed, or run twice, at any point. */
export class Planner {
  private readonly snapshot: Checkpoint;
  private stepper: Stepper | null = null;
  private copies: StoredCopies | null = null;

  constructor(
    private readonly backend: Backend,
    readonly spec: CrawlSpec,
  ) {
    this.snapshot = new Checkpoint(backend.store, `${backend.workPrefix}snapshot/`);
  }

  /** About how much memory it holds. */
  get bytes(): number {
    const fixed = BYTES.planner + BYTES.copy * (this.copies?.size ?? 0);
    if (!this.stepper) return fixed;
    const { state, reader } = this.stepper;
    return (
      fixed + state.urls.textBytes + BYTES.url * (state.urls.size + state.archive.size) + BYTES.result * reader.held
    );
  }

  /** The state after the last committed step. */
  async load(): Promise<CrawlState> {
    return (await this.catchUp()).state;
  }

  async advance(previous: PlanCursor, options: PlanOptions): Promise<PlanStatus> {
    this.copies ??= await StoredCopies.load(this.backend, this.spec);
    try {
      return await this.work({ ...previous }, options);
    } catch (error) {
      // The state may hold half a step, or one that was never committed.
      this.stepper = null;
      throw error;
    }
  }

  private async work(cursor: PlanCursor, options: PlanOptions): Promise<PlanStatus> {
    let stepper = await this.catchUp();
    for (;;) {
      const { state } = stepper;
      const fetching = (wait: Wait): PlanStatus => {
        return { state: 'fetching', cursor, progress: { ...state.progress }, ...wait };
      };
      if (state.refusal !== null) return { state: 'refused', message: state.refusal };
      if (state.isFinished) {
        await this.snapshotIfDue(state, 0.2, options);
        return { state: 'finished', progress: { ...state.progress, queued: 0 } };
      }

      const stop = state.stop ?? (await stopReason(this.backend, this.spec));
      if (stop && !state.stop && !(await this.lanesAreFree(state))) return fetching({ waitSeconds: 1 });
      const taken = await stepper.advance(stop);
      if (taken) {
        await Promise.all(taken.hopVisits.map((visit) => this.backend.ledger.recordVisit(visit)));
        const key = stepKey(this.backend, state.steps - 1);
        if (!(await createScratchValue(this.backend.store, key, taken.step, keepsSteps(state.urls)))) {
          this.stepper = null;
          stepper = await this.catchUp();
          continue;
        }
      }

      const refusal = state.site && !stop && !state.isFinished && (await options.claimHosts?.(state.site.hosts));
      if (refusal) return { state: 'refused', message: refusal };

      const isLate = this.backend.clock.now() >= options.deadline;
      const hasRunHere = !stop && !state.isFinished && (await this.dispatch(stepper, cursor, options));
      if (taken) await this.snapshotIfDue(state, 1, options);
      if (!taken && !hasRunHere) {
        return fetching(await keepWaiting(this.backend, stepper, cursor, this.messageOf.bind(this, state)));
      }
      if (isLate && !state.isFinished) return fetching({ waitSeconds: 0 });
    }
  }

  private async catchUp(): Promise<Stepper> {
    if (!this.stepper) {
      const state = new CrawlState();
      await this.snapshot.restore(state);
      this.stepper = new Stepper(state, this.backend, this.spec);
    }
    const { stepper } = this;
    for (;;) {
      const step = await readScratchValue<Step>(this.backend.store, stepKey(this.backend, stepper.state.steps));
      if (!step) return stepper;
      await stepper.repeat(step);
    }
  }

  /** A snapshot costs as much as the table is large, so they grow rarer as it grows. `share` scales the bar. */
  private async snapshotIfDue(state: CrawlState, share: number, options: PlanOptions): Promise<void> {
    // A cancelled crawl is resumed from before its stop.
    if (state.stop !== null) return;
    if (state.linksSinceSnapshot < share * Math.max(this.backend.tuning.snapshotLinks, 5 * state.urls.size)) return;
    state.linksSinceSnapshot = 0;
    await this.snapshot.save(state);
    await options.onSnapshot?.(state);
  }

  /** Sends the new batches. Says whether it ran any itself. */
  private async dispatch(stepper: Stepper, cursor: PlanCursor, { runHere }: PlanOptions): Promise<boolean> {
    const { state } = stepper;
    const fresh = [...state.openBatches.values()].filter(({ id }) => id > cursor.sent);
    const message = (batch: OpenBatch): Batch => this.messageOf(state, batch, cursor.resent);
    const here = runHere ? await batchesForPlan(stepper, fresh) : [];
    const isHeldBack = ({ lane }: OpenBatch): boolean => here.some((batch) => batch.lane === lane);
    await this.send(fresh.filter((batch) => !isHeldBack(batch)).map(message));

    const done: OpenBatch[] = [];
    for (const batch of here) {
      if ((await runHere?.(message(batch))) !== 'done') break;
      done.push(batch);
    }
    await this.send(fresh.filter((batch) => isHeldBack(batch) && !done.includes(batch)).map(message));
    cursor.sent = state.batches;
    return done.length > 0;
  }

  private messageOf(state: CrawlState, batch: OpenBatch, sending: number): Batch {
    const message = messageOf(state, this.spec.id, batch, sending);
    if (!state.distrustsCopies) this.copies?.addTo(message, this.spec);
    return message;
  }

  private async send(batches: Batch[]): Promise<void> {
    if (batches.length > 0) await this.backend.queue.send(batches);
  }

  /** Workers that see a stop commit what they have and let go of their lanes. */
  private async lanesAreFree(state: CrawlState): Promise<boolean> {
    for (const lane of new Set([...state.openBatches.values()].map((batch) => batch.lane))) {
      if (!(await isLaneFree(this.backend, lane))) return false;
    }
    return true;
  }
}
