import type { Backend } from '../model/ports.ts';
import type { Part, Result } from '../model/visit.ts';
import { partKey } from '../storage/scratch.ts';
import { forgetScratchValue, readScratchValue } from '../storage/scratch-values.ts';

export interface BatchResults {
  /** How many parts were read. */
  parts: number;
  /** The last of them handed the rest back. */
  handedBack: boolean;
  results: Map<number, Result>;
}

/** Reads workers' parts as Plan needs them, so that only the oldest batches' results are in memory. */
export class ResultReader {
  private readonly batches = new Map<number, BatchResults>();

  constructor(private readonly backend: Backend) {}

  /** How many results are read and not yet merged. */
  get held(): number {
    return [...this.batches.values()].reduce((sum, { results }) => sum + results.size, 0);
  }

  of(batchId: number): BatchResults {
    const batch = this.batches.get(batchId) ?? { parts: 0, handedBack: false, results: new Map() };
    this.batches.set(batchId, batch);
    return batch;
  }

  async fetch(batchId: number, taskId: number): Promise<Result | undefined> {
    const { results } = this.of(batchId);
    while (!results.has(taskId) && (await this.readNextPart(batchId)));
    return results.get(taskId);
  }

  /** Whether a worker has committed any of it. */
  async hasBegun(batchId: number): Promise<boolean> {
    return this.of(batchId).parts > 0 || this.readNextPart(batchId);
  }

  forget(batchId: number): void {
    this.batches.delete(batchId);
  }

  private async readNextPart(batchId: number): Promise<boolean> {
    const batch = this.of(batchId);
    const key = partKey(this.backend, batchId, batch.parts);
    const part = await readScratchValue<Part>(this.backend.store, key);
    if (!part) return false;
    forgetScratchValue(this.backend.store, key);
    batch.parts++;
    batch.handedBack = part.handedBack;
    for (const result of part.results) batch.results.set(result.taskId, result);
    return true;
  }
}
