import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';

/** Stands in for an answer that is still being worked out. */
export interface Pending {
  pending: { done?: number; total?: number; isSearching?: boolean };
}

const PATIENCE_MS = 700;

/** Lets a request wait briefly for an answer. If that takes longer, the work goes on, and the same request finds it. */
export class SlowAnswers {
  private readonly known = new LRUCache<string, Pending & { answer: Promise<unknown> }>({ max: 500, ttl: 1_800_000 });

  /** `key` has all that the answer depends on. A failure is forgotten once it has been told. */
  async get<Answer>(
    key: unknown[],
    work: (onProgress: (progress: Pending['pending']) => void) => Promise<Answer>,
    patience = PATIENCE_MS,
  ): Promise<Answer | Pending> {
    const name = JSON.stringify(key);
    const pending = {};
    const entry = this.known.get(name) ?? { pending, answer: work((progress) => Object.assign(pending, progress)) };
    this.known.set(name, entry);
    try {
      return (await Promise.race([entry.answer, sleep(patience, { pending: entry.pending })])) as Answer | Pending;
    } catch (error) {
      this.known.delete(name);
      throw error;
    }
  }
}

export const isPending = (answer: object): answer is Pending => 'pending' in answer;
