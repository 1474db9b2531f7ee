import type { Backend, VisitStatus } from '../model/ports.ts';
import type { Result } from '../model/visit.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import type { StopReason } from '../storage/scratch.ts';
import { hearForArchive } from './archive/archiving.ts';
import { cutBatches } from './batching.ts';
import { proceedToClose } from './closing.ts';
import type { CrawlState, OpenBatch, TaskSequence } from './crawl-state.ts';
import { Frontier } from './frontier.ts';
import { seedList } from './list-seed.ts';
import { Merger } from './merger.ts';
import { beginReadAhead, joinReadAhead } from './read-ahead.ts';
import { ResultReader } from './result-reader.ts';
import { discover, emptyStarts, isOk, siteOf, startRefusal, unseenStart } from './start-survey.ts';
import type { Step } from './step.ts';

/** A step stops growing here, which bounds the memory of Plan and of Report. */
const STEP_LIMITS = { links: 100_000, tasks: 20_000 };
/** Repeating a step, however small, takes about as long as merging this many links. */
const STEP_COST_IN_LINKS = 5000;

/** `idInBatch` differs from `taskId` for a file that was read ahead. */
type ResultSource = (batchId: number, idInBatch: number, taskId?: number) => Promise<Result | undefined>;

/** Why the audit is inconclusive, if no start page shows the text that the user expects. */
function unmetExpectation(starts: Result[], text: string | undefined): string | null {
  if (text === undefined || starts.some(({ visits }) => visits.at(-1)?.page?.showsExpected)) return null;
  return `No start page shows "${text}", which --expect asks for. So the crawl may have seen another site than you meant, or lacked its log-in.`;
}

/**
 * Merges results strictly in the order in which their URLs were picked, and picks after each. Where steps begin and end
 * depends on timing; the order of merges and picks does not, and so neither does the report.
 */
export class Stepper {
  readonly reader: ResultReader;
  private frontier: Frontier;

  constructor(
    readonly state: CrawlState,
    private readonly backend: Backend,
    private readonly spec: CrawlSpec,
  ) {
    this.frontier = new Frontier(state, spec);
    this.reader = new ResultReader(backend);
  }

  /** The batch that holds the next result to be merged. */
  get awaited(): OpenBatch | undefined {
    const sequence = this.nextSequence();
    let position = sequence.merged;
    // No start URL is merged before all have answered.
    while (this.state.site === null && position < sequence.batched - 1 && this.isInHand(sequence, position)) position++;
    return this.state.openBatches.get(sequence.batchIds.get(position));
  }

  /** Merges what has arrived. Gives `null`, with the state unchanged, if nothing has. */
  async advance(stop: StopReason | null): Promise<{ step: Step; hopVisits: VisitStatus[] } | null> {
    const exhausted = new Set<number>();
    return this.run(stop, Number.POSITIVE_INFINITY, async (batchId, taskId) => {
      if (exhausted.has(batchId)) return this.reader.of(batchId).results.get(taskId);
      const result = await this.reader.fetch(batchId, taskId);
      if (!result) exhausted.add(batchId);
      return result;
    });
  }

  /** Takes a committed step again. */
  async repeat(step: Step): Promise<void> {
    const abandoned = new Set(step.abandoned);
    await this.run(step.stop, step.merged, async (batchId, idInBatch, taskId = idInBatch) => {
      if (abandoned.has(taskId)) return undefined;
      const result = await this.reader.fetch(batchId, idInBatch);
      if (!result) throw new Error(`the results of batch ${batchId} are missing`);
      return result;
    });
  }

  private nextSequence(): TaskSequence {
    return this.state.siteTasks.open > 0 ? this.state.siteTasks : this.state.deferredTasks;
  }

  private isInHand(sequence: TaskSequence, position: number): boolean {
    return this.reader.of(sequence.batchIds.get(position)).results.has(sequence.taskIds.get(position));
  }

  private async run(stop: StopReason | null, most: number, source: ResultSource): ReturnType<Stepper['advance']> {
    const { state } = this;
    if (state.steps === state.firstStep) this.frontier = new Frontier(state, this.spec);
    const merger = new Merger(state, this.frontier);
    const step: Step = { merged: 0, stop, abandoned: [], entries: merger.entries };
    const isFirst = state.steps === state.firstStep;
    state.stop = stop;
    const { list } = this.frontier.subject;
    if (isFirst && list) step.entries.push(seedList(this.frontier, list));
    else if (isFirst) this.frontier.seed();
    if (state.site === null && (!isFirst || state.siteTasks.open === 0)) {
      if (!(await this.survey(merger, source))) return null;
    }

    while (state.site !== null && state.refusal === null && this.nextSequence().open > 0) {
      // The start URLs are merged in the step that surveyed them, so that a stop treats them all alike.
      const isLarge = merger.links >= STEP_LIMITS.links || step.merged >= STEP_LIMITS.tasks;
      if (step.merged >= most || (isLarge && step.merged >= this.spec.settings.urls.length)) break;
      if (!(await this.mergeNext(step, merger, source))) break;
    }
    if (step.merged === 0 && !isFirst && state.refusal === null) return null;

    if (state.site !== null && state.refusal === null && this.nextSequence().open === 0)
      await proceedToClose(this.frontier, this.backend, step.entries);
    if (stop === null) {
      cutBatches(state, this.spec, this.backend.tuning);
      beginReadAhead(this.frontier);
    }
    state.steps++;
    state.linksSinceSnapshot += merger.links + 10 * step.merged + STEP_COST_IN_LINKS;
    return { step, hopVisits: merger.hopVisits };
  }

  private async mergeNext(step: Step, merger: Merger, source: ResultSource): Promise<boolean> {
    const sequence = this.nextSequence();
    const taskId = sequence.taskIds.get(sequence.merged);
    const { ahead, siteTasks, urls } = this.state;
    const isUnbatched = sequence === siteTasks && sequence.batched === sequence.merged;
    const hasJoined = isUnbatched && joinReadAhead(this.state);
    const batch = this.state.openBatches.get(sequence.batchIds.get(sequence.merged));
    const isAhead = batch?.id === ahead.batchId;
    const idInBatch = isAhead ? (ahead.taskIds.get(urls.url(taskId)) as number) : taskId;
    const result = batch && (await source(batch.id, idInBatch, taskId));
    if (result) this.merge(this.withCorrections(isAhead ? { ...result, taskId } : result), step, merger);
    else if (step.stop) step.abandoned.push(taskId);
    else return false;

    if (hasJoined) sequence.batched++;
    if (isAhead) ahead.taskIds.delete(urls.url(taskId));
    if (batch) this.reader.of(batch.id).results.delete(idInBatch);
    if (batch && (isAhead ? ahead.taskIds.size === 0 : batch.last === sequence.merged)) {
      this.state.openBatches.delete(batch.id);
      this.reader.forget(batch.id);
    }
    sequence.merged++;
    step.merged++;
    if (this.state.archive.hasBegun) return true;
    this.frontier.pick();
    this.frontier.offerFiles();
    return true;
  }

  private merge(result: Result, step: Step, merger: Merger): void {
    const before = step.entries.length;
    if (!this.state.archive.hasBegun) merger.merge(result);
    if (this.spec.settings.archive) hearForArchive(this.frontier, result, step.entries.slice(before), step);
  }

  private withCorrections(result: Result): Result {
    for (const [url, patterns] of result.corrections ?? []) this.state.corrections.set(url, patterns);
    return result;
  }

  /** Learns from the start URLs' answers what the site is. Gives `false` while some are missing. */
  private async survey(merger: Merger, source: ResultSource): Promise<boolean> {
    const { state, spec } = this;
    const { taskIds, batchIds } = state.siteTasks;
    const results: Result[] = [];
    for (let position = 0; position < taskIds.length; position++) {
      const result = await source(batchIds.get(position), taskIds.get(position));
      if (result) results.push(this.withCorrections(result));
      else if (state.stop === null) return false;
    }

    state.site = siteOf(spec.settings.urls, results);
    if (results.length === taskIds.length) state.refusal = startRefusal(results);
    else if (state.stop === 'max-time' && !results.some(isOk))
      state.refusal = 'No start URL answered within the time limit.';
    state.unseenStart = unseenStart(results) ?? unmetExpectation(results, spec.settings.expect);
    for (const { url, page } of emptyStarts(results)) {
      // An empty Markdown file hides nothing: the others are read without a link to them.
      if (this.frontier.subject.folderOf(url)?.isMarkdown) continue;
      state.gaps.add('start-not-a-page', () => url);
      if (page) state.blankStartPages++;
    }
    state.hasCrawlDelay = results.some(({ robots }) => robots?.crawlDelay);
    discover(results, this.frontier, merger);
    return true;
  }
}
