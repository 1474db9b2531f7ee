import type { ArchivePlace } from '../model/ports.ts';
import type { Part } from '../model/visit.ts';
import { partKey } from '../storage/scratch.ts';
import { createScratchValue, readScratchValue } from '../storage/scratch-values.ts';
import type { WarcRecord } from '../storage/warc-record.ts';
import type { ToKeep } from './archive/record-keeper.ts';
import { weightOf } from './backlog.ts';
import type { TaskAnswer, TaskRunner } from './task-runner.ts';
import type { Visited } from './url-visitor.ts';

/** Another attempt at the same batch committed this part first. */
export class LostCommit extends Error {}

/** The rest of a larger body is in the store. */
const MOST_HELD_BYTES = 6_000_000;

const isStored = (visited: Visited): visited is Visited & { record: WarcRecord } => visited.record !== undefined;

/** Commits a batch's results as they come, part by part. */
export class PartWriter {
  private nextPart = 0;
  private held: (TaskAnswer & { taskId: number })[] = [];
  private heldWeight = 0;
  private lingering: AbortController | undefined;
  private isCommitQueued = false;
  private commits: Promise<void> = Promise.resolve();

  constructor(
    private readonly runner: TaskRunner,
    private readonly batchId: number,
    private readonly onCommit?: () => void,
  ) {}

  /** Takes up after earlier attempts, and gives the tasks that they committed. */
  async open(): Promise<Set<number>> {
    const { backend } = this.runner;
    const committed = new Set<number>();
    for (; ; this.nextPart++) {
      const part = await readScratchValue<Part>(backend.store, partKey(backend, this.batchId, this.nextPart));
      if (!part) return committed;
      for (const { taskId } of part.results) committed.add(taskId);
    }
  }

  add(taskId: number, answer: TaskAnswer): void {
    const sizes = answer.chain.map(({ visit, record }) => (record?.bodyBytes ?? 0) + (visit.links?.urls.length ?? 0));
    for (const { record } of answer.captured ?? []) sizes.push(Math.min(record?.bodyBytes ?? 0, MOST_HELD_BYTES));
    const weight = weightOf(sizes.reduce((sum, size) => sum + size));
    this.held.push({ taskId, ...answer });
    this.heldWeight += weight;
    this.runner.backlog.change(weight);
    const { partSize, lingerMs } = this.runner.backend.tuning;
    if (this.heldWeight >= partSize || this.runner.backlog.isFull) void this.flush();
    else this.lingering ??= this.flushAfter(lingerMs);
  }

  private flushAfter(milliseconds: number): AbortController {
    const lingering = new AbortController();
    this.runner.backend.clock.sleep(milliseconds, lingering.signal).then(
      () => void this.flush(),
      () => {},
    );
    return lingering;
  }

  /** Resolves when everything added so far is committed. */
  flush(): Promise<void> {
    if (this.held.length === 0 || this.isCommitQueued) return this.commits;
    this.isCommitQueued = true;
    return this.queueCommit(false);
  }

  handBack(): Promise<void> {
    return this.queueCommit(true);
  }

  /** A commit takes what is held when its turn comes, so a slow store gets fewer and larger parts. */
  private queueCommit(handedBack: boolean): Promise<void> {
    this.commits = this.commits.then(async () => {
      const { held, heldWeight } = this;
      this.lingering?.abort();
      Object.assign(this, { held: [], heldWeight: 0, lingering: undefined, isCommitQueued: false });
      await this.commit(held, handedBack);
      this.runner.backlog.change(-heldWeight);
    });
    this.commits.then(this.onCommit, () => this.runner.end());
    return this.commits;
  }

  private async commit(held: PartWriter['held'], handedBack: boolean): Promise<void> {
    const { backend } = this.runner;
    const keeper = this.runner.files && (await this.runner.files).keeper;
    const key = partKey(backend, this.batchId, this.nextPart++);
    const pages = held.flatMap(({ chain }) => chain).filter(isStored);
    const files: ToKeep[] = [];
    const results = held.map(({ chain, captured, ...result }) => ({
      ...result,
      visits: chain.map(({ visit }) => visit),
      captures: captured?.map(({ capture, record, ...rest }) => {
        // Many pages may share one answer.
        const holder = { ...capture };
        if (record) files.push({ holder, record, ...rest });
        return holder;
      }),
    }));
    const create = (): Promise<boolean> =>
      createScratchValue(backend.store, key, { results, handedBack } satisfies Part);

    const createAt = (place: ArchivePlace): Promise<boolean> => {
      let { offset } = place;
      for (const { visit, record } of pages) {
        const { gzipped, time, digest, renderedLength } = record;
        visit.stored = { file: place.file, offset, length: gzipped.length, time, digest, renderedLength };
        offset += gzipped.length;
      }
      return create();
    };

    const append = (): Promise<boolean> =>
      keeper?.append([...pages.map(({ visit, record }) => ({ holder: visit, record })), ...files], create) ??
      backend.archive.append(Buffer.concat(pages.map(({ record }) => record.gzipped)), createAt);
    if (!(await (pages.length + files.length > 0 ? append() : create()))) throw new LostCommit();
  }
}
