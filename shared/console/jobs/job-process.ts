import { type ChildProcess, fork } from 'node:child_process';
import { setPriority } from 'node:os';
import { CensusError } from '../../model/census-error.ts';
import type { Progress } from '../../model/progress.ts';
import type { Jobs } from './jobs.ts';

export type Order = { id: number; name: keyof Jobs; input: unknown } | { cancel: number };
export type Word = { id: number; progress?: Progress; result?: unknown; error?: string; isExpected?: boolean };

interface Hooks {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** What a job's process gives way to the screens by, as `nice` counts. */
const IN_THE_BACKGROUND = 10;

/** A process that does jobs for the console. It starts with the first, and again after it has died. */
export class JobProcess {
  private child?: ChildProcess;
  private lastId = 0;
  private readonly listeners = new Map<number, (word: Word) => void>();

  constructor(private readonly priority?: number) {}

  run<Name extends keyof Jobs>(
    name: Name,
    input: Parameters<Jobs[Name]>[0],
    { signal, onProgress }: Hooks = {},
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    const id = ++this.lastId;
    const cancel = (): void => this.send({ cancel: id });
    return new Promise((resolve, reject) => {
      this.listeners.set(id, ({ progress, result, error, isExpected }) => {
        if (progress) return onProgress?.(progress);
        this.listeners.delete(id);
        signal?.removeEventListener('abort', cancel);
        if (error === undefined) resolve(result as Awaited<ReturnType<Jobs[Name]>>);
        else reject(isExpected ? new CensusError(error) : new Error(error));
      });
      // Secrets go this way too, and so show in no list of processes.
      this.send({ id, name, input });
      if (signal?.aborted) cancel();
      signal?.addEventListener('abort', cancel);
    });
  }

  start(): ChildProcess {
    this.child ??= this.fork();
    return this.child;
  }

  /** It cancels what it is doing, and ends. */
  close(): void {
    if (this.child?.connected) this.child.disconnect();
  }

  private send(order: Order): void {
    // If it has died, its end is about to be heard of.
    this.start().send(order, () => {});
  }

  private fork(): ChildProcess {
    const child = fork(new URL('./console-job.js', import.meta.url), { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    const failAll = (cause: unknown): void => {
      if (this.child === child) this.child = undefined;
      const error = `The process that did this ended early (${cause}). It may have run out of memory.`;
      for (const [id, listener] of [...this.listeners]) listener({ id, error, isExpected: true });
    };
    child.on('message', (word: Word) => this.listeners.get(word.id)?.(word));
    child.on('error', failAll).on('close', (code, signal) => failAll(signal ?? code));
    try {
      if (this.priority && child.pid) setPriority(child.pid, this.priority);
    } catch {
      // The console itself runs at a lower one.
    }
    return child;
  }
}

/** Does one job in a process of its own. */
export function runApart<Name extends keyof Jobs>(
  name: Name,
  input: Parameters<Jobs[Name]>[0],
  hooks?: Hooks,
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  const apart = new JobProcess(IN_THE_BACKGROUND);
  return apart.run(name, input, hooks).finally(() => apart.close());
}
