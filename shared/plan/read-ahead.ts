import type { Task } from '../model/batch.ts';
import { discoveryId, NO_URL, ORPHAN } from '../model/url-number.ts';
import type { CrawlState } from './crawl-state.ts';
import type { Frontier } from './frontier.ts';
import { FLAG } from './url-table.ts';

/** No menu is this deep, so the pages that lead here are a chain. */
const CHAIN_DEPTH = 16;
/** Their results wait in memory. */
const MOST_FILES = 10_000;

/**
 * In a chain each page brings the next, and so costs a batch, a part and a step of its own. But a folder's pages are
 * known, and all will be read. So the rest are read in one batch, and each result waits until its URL is picked.
 */
export class ReadAhead {
  /** By URL, until it is merged: the id of its task in that batch. */
  taskIds = new Map<string, number>();
  batchId = 0;
  wasWeighed = false;

  /** Whether a page's wording is needed is not known yet. */
  tasks(): Task[] {
    return [...this.taskIds].map(([url, taskId]) => ({ taskId, url, isWatched: true }));
  }
}

/** Opens that batch, once the crawl is deep in a chain. */
export function beginReadAhead(frontier: Frontier): void {
  const { state, spec, files } = frontier;
  const { ahead, siteTasks, urls } = state;
  if (ahead.wasWeighed || siteTasks.open === 0) return;
  const next = siteTasks.taskIds.get(siteTasks.merged);
  if (urls.depth.get(next) < CHAIN_DEPTH || urls.depth.get(next) === ORPHAN) return;
  ahead.wasWeighed = true;
  // These may leave files unread, or keep more of a visit than its result.
  const { maxDepth, maxUrls, archive } = spec.settings;
  if (maxDepth !== undefined || spec.selection || spec.loggedIn || archive) return;
  // Links that spell their files otherwise would have each read twice.
  if (!files.isUsualSpelling(urls.url(next))) return;

  const unknown = [...files.unread()].filter(
    (url) => urls.find(url) === NO_URL && frontier.scope.refusal(url) === null,
  );
  if (unknown.length === 0 || state.requested + unknown.length > maxUrls) return;
  ahead.taskIds = new Map(unknown.slice(0, MOST_FILES).map((url, index) => [url, discoveryId(index)]));
  ahead.batchId = ++state.batches;
  state.openBatches.set(ahead.batchId, {
    id: ahead.batchId,
    sequence: 'siteTasks',
    lane: 'site-ahead',
    share: { index: 0, of: 1 },
    first: -1,
    last: -1,
    size: ahead.taskIds.size,
  });
}

/** Gives the site's first task that has no batch to that one, if it has the same request. Says whether it did. */
export function joinReadAhead({ ahead, siteTasks, urls }: CrawlState): boolean {
  if (ahead.taskIds.size === 0) return false;
  const number = siteTasks.taskIds.get(siteTasks.batched);
  if (!ahead.taskIds.has(urls.url(number)) || urls.has(number, FLAG.hadLogin | FLAG.loaded)) return false;
  siteTasks.batchIds.set(siteTasks.batched, ahead.batchId);
  return true;
}
