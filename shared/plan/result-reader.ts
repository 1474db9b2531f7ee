import type { Home } from '../model/ports.ts';
import type { Result } from '../model/visit.ts';
import { readPackedJson } from '../storage/packed-json.ts';
import { partKey } from '../storage/scratch.ts';
import type { Part } from '../worker/part-writer.ts';

export interface BatchResults {
  /** How many parts were read. */
  parts: number;
  /** The last of them handed the rest back. */
  handedBack: boolean;
  results: Map<number, Result>;
}

/** Reads workers' parts as Plan needs them, so that only the oldest batches' results are in memory. */
export class ResultReader {
  private readonly home: Home;
  private readonly batches = new Map<number, BatchResults>();

  constructor(home: Home) {
    this.home = home;
  }

  of(batchId: number): BatchResults {
    const batch = this.batches.get(batchId) ?? { parts: 0, handedBack: false, results: new Map() };
    this.batches.set(batchId, batch);
    return batch;
  }

  async fetch(batchId: number, ticket: number): Promise<Result | undefined> {
    const batch = this.of(batchId);
    while (!batch.results.has(ticket)) {
      const part = await readPackedJson<Part>(this.home.store, partKey(this.home, batchId, batch.parts));
      if (!part) break;
      batch.parts++;
      batch.handedBack = part.handedBack;
      for (const result of part.results) batch.results.set(result.ticket, result);
    }
    return batch.results.get(ticket);
  }

  forget(batchId: number): void {
    this.batches.delete(batchId);
  }
}
