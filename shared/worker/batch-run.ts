import type { Batch, Task } from '../model/batch.ts';
import { isUrl } from '../model/url-number.ts';
import type { Visit } from '../model/visit.ts';
import { PartWriter } from './part-writer.ts';
import type { TaskAnswer, TaskRunner } from './task-runner.ts';
import { unvisited } from './url-visitor.ts';

/** A URL is given up when this many workers died while it was the only one they held. */
const CRASHES_A_URL = 3;

export interface BatchHooks {
  onVisit?: (visit: Visit) => void;
  onCommit?: () => void;
  /** A reader threw, so the URL is `unsure`. */
  onReadError?: (url: string, error: unknown) => void;
}

/** One attempt at one batch. */
export class BatchRun {
  /** How many tasks this attempt finished. */
  finished = 0;
  readonly writer: PartWriter;
  private failure: { error: unknown } | null = null;

  constructor(
    private readonly batch: Batch,
    private readonly runner: TaskRunner,
    private readonly hooks: BatchHooks = {},
  ) {
    this.writer = new PartWriter(runner, batch.id, hooks.onCommit);
  }

  /**
   * Carries out the tasks that no earlier attempt committed. Gives `false` if the runner ended first.
   * `oneAtATime` finds the URL that keeps killing workers.
   */
  async run(oneAtATime = false): Promise<boolean> {
    this.runner.known.learn(this.batch.site);
    const committed = await this.writer.open();
    const tasks = this.batch.tasks.filter(({ taskId }) => !committed.has(taskId));
    if (!oneAtATime) await this.runner.feeder.feed(this.batch.lane, tasks, (task) => this.runTask(task));
    else for (const task of tasks) await this.runTaskAlone(task);
    await this.writer.flush();
    if (this.failure) throw this.failure.error;
    return this.finished === tasks.length;
  }

  private async runTask(task: Task): Promise<void> {
    try {
      const answer = await this.runner.runTask(task);
      const isOurs = await this.recordVisit(task, answer.chain[0]?.visit as Visit);
      this.keep(task, isOurs || this.batch.isSecondPass ? answer : { chain: [unvisited(task.url, 'duplicate')] });
    } catch (error) {
      if (!this.runner.signal.aborted) this.failure = { error };
      else if (this.runner.ranOutInOutage(task)) this.keep(task, { chain: [unvisited(task.url, 'host-down')] });
      this.runner.end();
    }
  }

  private async runTaskAlone(task: Task): Promise<void> {
    if (this.runner.signal.aborted) return;
    const counter = `crashes-${this.batch.id}-${task.taskId}`;
    if ((await this.runner.backend.ledger.count(counter, 1)) > CRASHES_A_URL) {
      this.keep(task, { chain: [unvisited(task.url, 'crawler-error')] });
    } else {
      const { sender } = this.runner.fetcher;
      const [finished, spent] = [this.finished, sender.spent];
      await this.runTask(task);
      // Whatever happens to the commit now is not this URL's doing. Nor is a wait for its turn.
      const hasOnlyWaited = sender.spent === spent && !this.failure;
      if (this.finished > finished || hasOnlyWaited) await this.runner.backend.ledger.count(counter, -1);
    }
    await this.writer.flush();
  }

  private async recordVisit({ taskId, url }: Task, { outcome, status }: Visit): Promise<boolean> {
    return !isUrl(taskId) || this.runner.backend.ledger.recordVisit({ url, number: taskId, outcome, status });
  }

  private keep(task: Task, answer: TaskAnswer): void {
    this.writer.add(task.taskId, answer);
    this.finished++;
    for (const { visit, error } of answer.chain) if (error) this.hooks.onReadError?.(visit.url, error);
    if (isUrl(task.taskId) && answer.chain[0]) this.hooks.onVisit?.(answer.chain[0].visit);
  }
}
