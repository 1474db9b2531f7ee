import type { Batch, Task } from '../model/batch.ts';
import type { Home } from '../model/ports.ts';
import { type Outcome, unanswered, type Visit } from '../model/visit.ts';
import { PartWriter } from './part-writer.ts';
import type { Session, TaskAnswer } from './task-runner.ts';

/** A URL is given up when this many workers died while it was the only one they held. */
const CRASHES_A_URL = 3;

export interface BatchHooks {
  onVisit?: (visit: Visit) => void;
  onCommit?: () => void;
}

/** One attempt at one batch. */
export class BatchRun {
  /** How many tasks this attempt finished. */
  finished = 0;
  private readonly batch: Batch;
  private readonly home: Home;
  private readonly session: Session;
  private readonly writer: PartWriter;
  private readonly hooks: BatchHooks;
  private failure: { error: unknown } | null = null;

  constructor(batch: Batch, home: Home, session: Session, hooks: BatchHooks = {}) {
    this.batch = batch;
    this.home = home;
    this.session = session;
    this.hooks = hooks;
    this.writer = new PartWriter(home, batch.id, session.backlog, { ...hooks, onFailure: () => session.end() });
  }

  /**
   * Carries out the tasks that no earlier attempt committed. Gives `false` if the session ended first.
   * `oneAtATime` finds the URL that keeps killing workers.
   */
  async run(oneAtATime = false): Promise<boolean> {
    this.session.learn(this.batch.site);
    const committed = await this.writer.open();
    const tasks = this.batch.tasks.filter(({ ticket }) => !committed.has(ticket));
    if (!oneAtATime) await Promise.all(tasks.map((task) => this.carryOut(task)));
    else for (const task of tasks) await this.carryOutAlone(task);
    await this.writer.flush();
    if (this.failure) throw this.failure.error;
    return this.finished === tasks.length;
  }

  handBack(): Promise<void> {
    return this.writer.handBack();
  }

  private async carryOut(task: Task): Promise<void> {
    try {
      const answer = await this.session.carryOut(task);
      const isOurs = await this.recordVisit(task, answer.chain[0]?.visit as Visit);
      this.keep(task, isOurs ? answer : verdictOnly(task, 'skipped', 'duplicate'));
    } catch (error) {
      if (!this.session.hasEnded) this.failure = { error };
      this.session.end();
    }
  }

  private async carryOutAlone(task: Task): Promise<void> {
    if (this.session.hasEnded) return;
    const counter = `crashes-${this.batch.id}-${task.ticket}`;
    if ((await this.home.ledger.count(counter, 1)) > CRASHES_A_URL) {
      this.keep(task, verdictOnly(task, 'unsure', 'crawler-error'));
    } else {
      const before = this.finished;
      await this.carryOut(task);
      // Whatever happens to the commit now is not this URL's doing.
      if (this.finished > before) await this.home.ledger.count(counter, -1);
    }
    await this.writer.flush();
  }

  private async recordVisit({ ticket, url }: Task, { outcome, status }: Visit): Promise<boolean> {
    return ticket < 0 || this.home.ledger.recordVisit({ url, number: ticket, outcome, status });
  }

  private keep(task: Task, answer: TaskAnswer): void {
    this.writer.add(task.ticket, answer);
    this.finished++;
    if (task.ticket >= 0 && answer.chain[0]) this.hooks.onVisit?.(answer.chain[0].visit);
  }
}

function verdictOnly(task: Task, outcome: Outcome, reason: 'duplicate' | 'crawler-error'): TaskAnswer {
  return { chain: [{ visit: unanswered(task.url, outcome, reason), setCookies: [] }] };
}
