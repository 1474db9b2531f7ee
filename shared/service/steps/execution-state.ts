import type { Cost } from '../../format/report-format.ts';

/** The item at which an execution leaves word that it waits, and when that expires. */
export interface WakeUpPlace {
  key: string;
  expires: string;
}

/** What travels through the state machine. It is small, and holds neither settings nor secrets. */
export interface ExecutionState<Cursor = unknown> {
  crawlId: string;
  /** How many executions came before this one, and this one's name. */
  generation: number;
  execution: string;
  /** The Plan steps of this execution. */
  steps: number;
  /** `null` before the first Plan step. */
  cursor: Cursor | null;
  /** `continue`: in a new execution. */
  next: 'plan' | 'continue' | 'report' | 'end';
  /** Before the next Plan step, the machine waits to be woken there for up to `seconds`, or else for `waitSeconds`. */
  wakeUp?: WakeUpPlace & { seconds: number };
  waitSeconds: number;
  /** The memory that Plan needs for this crawl. It decides which function runs the next step. */
  planBytes?: number;
  /** The state machine sets it once a step has run out of retries. */
  failing: boolean;
  /** Why no audit was possible. */
  refusal?: string;
}

/** `missing`: it never started, or not yet. `ended`: it succeeded and has no successor. */
export type ExecutionStatus = 'running' | 'missing' | 'ended' | 'broken';

/** One call of a step. */
export interface Invocation {
  /** When work must stop, in epoch milliseconds. */
  deadline: number;
  /** What a crawl has cost until now, this call included. */
  costOf(crawlId: string): Promise<Cost>;
}

export function executionName(crawlId: string, generation: number): string {
  return `${crawlId}_${generation}`;
}

export function firstState(crawlId: string): ExecutionState<never> {
  const execution = executionName(crawlId, 0);
  return { crawlId, generation: 0, execution, steps: 0, cursor: null, next: 'plan', waitSeconds: 0, failing: false };
}
