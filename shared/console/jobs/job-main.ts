import { CensusError } from '../../model/census-error.ts';
import type { Order, Word } from './job-process.ts';
import { JOBS, type JobHooks } from './jobs.ts';

const PROGRESS_MS = 200;
/** A cancelled crawl has this long to write its partial report once the console is gone. */
const LAST_WORDS_MS = 120_000;

const running = new Map<number, { name: string; cancelling: AbortController }>();
const tell = (word: Word): unknown => process.connected && process.send?.(word, () => {});

function endIfIdle(): void {
  if (!process.connected && ![...running.values()].some(({ name }) => name === 'crawl' || name === 'recheck'))
    process.exit();
}

async function obey(order: Order): Promise<void> {
  if ('cancel' in order) return running.get(order.cancel)?.cancelling.abort();
  const { id, name, input } = order;
  const cancelling = new AbortController();
  running.set(id, { name, cancelling });
  let latest: object | undefined;
  const onProgress: JobHooks['onProgress'] = (progress) => {
    if (!latest) setTimeout(tellProgress, PROGRESS_MS);
    latest = progress;
  };
  function tellProgress(): void {
    tell({ id, progress: latest as Word['progress'] });
    latest = undefined;
  }
  try {
    tell({ id, result: await JOBS[name](input as never, { signal: cancelling.signal, onProgress }) });
  } catch (error) {
    const isExpected = error instanceof CensusError;
    tell({ id, isExpected, error: isExpected ? error.message : String((error as Error).stack) });
  }
  running.delete(id);
  endIfIdle();
}

process.on('message', obey).on('disconnect', () => {
  for (const { cancelling } of running.values()) cancelling.abort();
  setTimeout(process.exit, LAST_WORDS_MS);
  endIfIdle();
});
// A terminal's Ctrl-C, or a service manager's signal, comes here too. The console says when to stop.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
