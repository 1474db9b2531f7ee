import { BATCH_BYTES, type Batch, LONGEST_CARRIED_URL, type Task, UNKNOWN_SITE } from '../model/batch.ts';
import { kindByName } from '../model/kind.ts';
import type { Tuning } from '../model/ports.ts';
import { isFile, isUrl, NO_URL } from '../model/url-number.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { hash32 } from '../tables/fingerprint-set.ts';
import { isNamedAsPage } from '../url/page-name.ts';
import { withoutHash } from '../url/route.ts';
import { hostOf, originOf, pathOf, withoutWww } from '../url/url-parts.ts';
import { fileReferer } from './archive/archiving.ts';
import type { CrawlState, OpenBatch, SequenceName } from './crawl-state.ts';
import { joinReadAhead } from './read-ahead.ts';
import { COPY_BYTES } from './stored-copies.ts';
import { FLAG } from './url-table.ts';

/** With this many URLs under way no worker is idle, so a batch can wait until it is full. */
const PLENTY = 4096;
const TASK_OVERHEAD_BYTES = 80;
/** A sitemap's result is as large as those of many pages. */
const SITEMAP_WEIGHT = 100;
const FEWEST_TO_DIVIDE = 8;

/** Puts the tasks that were picked into batches. */
export function cutBatches(state: CrawlState, spec: CrawlSpec, tuning: Tuning): void {
  const { concurrency, rate } = spec.settings;
  // Workers cannot space their requests evenly among themselves, nor find a limit together, so such a host has one.
  const isPaced = rate !== undefined || state.hasCrawlDelay || state.site === null || concurrency === 'auto';
  const siteLanes = isPaced ? 1 : Math.min(tuning.lanes, Math.ceil(concurrency / tuning.connectionsALane));
  const siteHosts = new Set(state.site?.hosts.map(withoutWww));
  const roomBytes = BATCH_BYTES - JSON.stringify(state.site).length - 2 * LONGEST_CARRIED_URL - 1000;
  const taskBytes = TASK_OVERHEAD_BYTES + (spec.pagesFrom === undefined ? 0 : COPY_BYTES);
  const loads = new Map<string, number>();
  for (const { lane, size } of state.openBatches.values()) loads.set(lane, (loads.get(lane) ?? 0) + size);

  function openBatch(sequence: SequenceName, group: string, first: number): OpenBatch {
    const of = group.startsWith('site') ? siteLanes : 1;
    const laneLoads = Array.from({ length: of }, (_, index) => loads.get(`${group}-${index}`) ?? 0);
    const index = laneLoads.indexOf(Math.min(...laneLoads));
    const batch = {
      id: ++state.batches,
      sequence,
      lane: `${group}-${index}`,
      share: { index, of },
      first,
      last: first,
      size: 0,
    };
    state.openBatches.set(batch.id, batch);
    return batch;
  }

  for (const name of ['siteTasks', 'deferredTasks'] as const) {
    const sequence = state[name];
    let count = sequence.taskIds.length - sequence.batched;
    const hasPlenty = name === 'siteTasks' && sequence.batched - sequence.merged >= PLENTY;
    if (hasPlenty) count -= count % tuning.batchSize;
    const divided = Math.max(FEWEST_TO_DIVIDE, Math.ceil(count / siteLanes));
    const size = hasPlenty ? tuning.batchSize : Math.min(tuning.batchSize, divided);
    const filling = new Map<string, { batch: OpenBatch; weight: number; bytes: number }>();

    for (const end = sequence.batched + count; sequence.batched < end; sequence.batched++) {
      if (name === 'siteTasks' && joinReadAhead(state)) continue;
      const taskId = sequence.taskIds.get(sequence.batched);
      const url = state.urlOf(taskId);
      const host = withoutWww(hostOf(url));
      const isSite = name === 'siteTasks' || siteHosts.has(host);
      const group = isSite ? `site-${hash32(host).toString(36)}` : `other-${hash32(host) % tuning.lanes}`;
      const carried = (state.routeQueries.get(taskId) ?? '') + refererOf(state, taskId, url);
      const cookiePages = cookiePagesOf(state, taskId);
      const bytes =
        JSON.stringify(url + carried).length + (cookiePages ? JSON.stringify({ cookiePages }).length : 0) + taskBytes;
      let current = filling.get(group);
      if (
        !current ||
        current.weight >= (name === 'siteTasks' ? size : tuning.batchSize) ||
        current.bytes + bytes > roomBytes
      ) {
        current = { batch: openBatch(name, group, sequence.batched), weight: 0, bytes: 0 };
        filling.set(group, current);
      }
      const { batch } = current;
      const task = state.task(taskId);
      current.weight += task.purpose === 'sitemap' && task.nesting ? SITEMAP_WEIGHT : 1;
      current.bytes += bytes;
      batch.last = sequence.batched;
      batch.size++;
      loads.set(batch.lane, (loads.get(batch.lane) ?? 0) + 1);
      sequence.batchIds.set(sequence.batched, batch.id);
    }
  }
}

/** A page gets none: it may repeat it, and would then depend on which link was found first. */
function refererOf(state: CrawlState, taskId: number, url: string): string {
  const { urls } = state;
  if (isFile(taskId)) return fileReferer(state, taskId);
  if (!urls.has(taskId, FLAG.site) || (!urls.has(taskId, FLAG.loaded) && isNamedAsPage(url))) return '';
  const page = isUrl(urls.parent.get(taskId)) ? withoutHash(urls.url(urls.parent.get(taskId))) : '';
  return page !== '' && page.length <= LONGEST_CARRIED_URL ? page : `${originOf(url)}/`;
}

/** A page that is asked for again needs them as it did before. */
function cookiePagesOf(state: CrawlState, taskId: number): string[] | undefined {
  const { urls, cookieWays } = state;
  const isRepeat = !isFile(taskId) && ['again', 'retest'].includes(state.task(taskId).purpose);
  const number = isRepeat ? urls.find(state.urlOf(taskId)) : taskId;
  return urls.has(number, FLAG.site) ? cookieWays.pagesBefore(number, urls) : undefined;
}

function taskOf(state: CrawlState, taskId: number): Task {
  const url = state.urlOf(taskId);
  if (isFile(taskId)) return { taskId, url, role: 'file', referer: refererOf(state, taskId, url) };
  const { purpose } = state.task(taskId);
  const wantsAnchors = state.controlled.anchors.isWanted(purpose === 'again' ? state.urls.find(url) : taskId);
  const task: Task = wantsAnchors ? { taskId, url, wantsAnchors } : { taskId, url };
  const cookiePages = cookiePagesOf(state, taskId);
  if (cookiePages) task.cookiePages = cookiePages;
  if (purpose !== 'url') return { ...task, role: purpose === 'sitemap' ? 'sitemap' : 'probe' };
  if (state.urls.has(taskId, FLAG.start)) return { taskId, url, role: 'start' };
  if (state.urls.has(taskId, FLAG.hadLogin)) task.hadLogin = true;
  if (state.urls.has(taskId, FLAG.loaded) && (kindByName(pathOf(url)) ?? 'data') === 'data') task.isLoaded = true;
  if (state.traps.isWatched(taskId)) task.isWatched = true;
  if (state.routeQueries.has(taskId)) task.routeQuery = state.routeQueries.get(taskId);
  const referer = refererOf(state, taskId, url);
  if (referer) task.referer = referer;
  return task;
}

/** Better controls than a start page, which a cache may keep up when the rest is down. */
function pagesThatLedTo({ urls }: CrawlState, tasks: Task[]): string[] {
  const parents = [tasks[0], tasks.at(-1)].map((task) =>
    task && isUrl(task.taskId) ? urls.parent.get(task.taskId) : NO_URL,
  );
  const pages = parents.filter((number) => urls.outcome(number) === 'ok' && urls.has(number, FLAG.site));
  return pages.map((number) => urls.url(number)).filter((url) => url.length <= LONGEST_CARRIED_URL);
}

function tasksOf(state: CrawlState, batch: OpenBatch): Task[] {
  if (batch.id === state.ahead.batchId) return state.ahead.tasks();
  const { taskIds, batchIds } = state[batch.sequence];
  const tasks: Task[] = [];
  for (let position = batch.first; position <= batch.last; position++) {
    if (batchIds.get(position) === batch.id) tasks.push(taskOf(state, taskIds.get(position)));
  }
  return tasks;
}

export function messageOf(state: CrawlState, crawlId: string, batch: OpenBatch, sending: number): Batch {
  const tasks = tasksOf(state, batch);
  const known = state.site ?? UNKNOWN_SITE;
  const site = { ...known, pages: [...new Set([...pagesThatLedTo(state, tasks), ...known.pages])] };
  return {
    crawlId,
    id: batch.id,
    sending,
    lane: batch.lane,
    share: batch.share,
    site,
    tasks,
    ...(state.firstStep > 0 && { isSecondPass: true }),
  };
}
