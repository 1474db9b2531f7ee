import type { Batch } from '../model/batch.ts';
import type { BatchQueue } from '../model/ports.ts';

/** Batches of a lane overlap, so that one slow URL holds up no others. The hosts' gates keep the limits. */
const TASKS_A_LANE = 6000;

interface Lane {
  waiting: Batch[];
  runningTasks: number;
}

/** Runs batches in this process, each lane's in the order in which they were sent. `run` must not reject. */
export class InProcessQueue implements BatchQueue {
  private readonly lanes = new Map<string, Lane>();
  private readonly running = new Set<Promise<void>>();

  constructor(private readonly run: (batch: Batch) => Promise<void>) {}

  async send(batches: Batch[]): Promise<void> {
    for (const batch of batches) {
      const lane = this.lanes.get(batch.lane) ?? { waiting: [], runningTasks: 0 };
      this.lanes.set(batch.lane, lane);
      lane.waiting.push(batch);
      this.start(lane);
    }
  }

  /** Forgets the batches that have not started. */
  clear(): void {
    for (const lane of this.lanes.values()) lane.waiting = [];
  }

  async idle(): Promise<void> {
    while (this.running.size > 0) await Promise.all(this.running);
  }

  private start(lane: Lane): void {
    while (lane.runningTasks < TASKS_A_LANE) {
      const batch = lane.waiting.shift();
      if (!batch) return;
      lane.runningTasks += batch.tasks.length;
      const run = this.run(batch).finally(() => {
        lane.runningTasks -= batch.tasks.length;
        this.running.delete(run);
        this.start(lane);
      });
      this.running.add(run);
    }
  }
}
