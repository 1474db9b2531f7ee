import { landingsIn, type Translate, translatorOf } from '../format/baseline-urls.ts';
import { keptBaseline } from '../format/kept-baseline.ts';
import { allUrlRows, findReport, readBaseline } from '../format/read-rows.ts';
import type { UrlRow } from '../format/row-format.ts';
import { RowsAsOfToday } from '../format/rows-as-of-today.ts';
import { CensusError } from '../model/census-error.ts';
import type { Entry } from '../model/entry.ts';
import type { Backend, Folder } from '../model/ports.ts';
import { isUrl, NO_URL } from '../model/url-number.ts';
import { stepKey } from '../storage/scratch.ts';
import { readScratchValue } from '../storage/scratch-values.ts';
import { Column } from '../tables/column.ts';
import { proceedWithArchive } from './archive/archiving.ts';
import type { Frontier } from './frontier.ts';
import { probeLateSigns } from './other-sites/probes.ts';
import * as review from './review.ts';
import type { Step } from './step.ts';
import { FLAG } from './url-table.ts';

/** With more pages to download again, a fresh crawl costs hardly more. */
const MOST_RETESTS = 10_000;

/**
 * What Plan does when nothing is left to request: it asks the controls, hears them, and concludes or begins again.
 * The archive's files come after that. `entries` are those of the step that is being taken.
 */
export async function proceedToClose(frontier: Frontier, backend: Backend, entries: Entry[]): Promise<void> {
  const { state } = frontier;
  if (state.archive.hasBegun) return proceedWithArchive(frontier);
  if (!state.isClosing) {
    state.isClosing = true;
    const wasDead = await readEarlierRows(frontier, backend);
    review.findRepeats(state);
    if (state.stop === null) {
      await retest(frontier, backend, wasDead, entries);
      for (const url of state.collapse.sample) frontier.ask(url, 'unlinked');
      review.recheck(frontier);
      probeLateSigns(frontier);
      for (const number of state.controlled.anchors.unread(state.urls)) frontier.ask(state.urls.url(number), 'again');
    }
  }
  if (state.stop === null) review.probeFolders(frontier);
  if (state.deferredTasks.open > 0) return;
  if (state.stop === null && state.distrustsCopies && state.unchanged > 0) return state.beginAgain();
  state.collapse.conclude(state);
  review.conclude(frontier);
  if (frontier.spec.settings.archive) proceedWithArchive(frontier);
}

/** Gives 1 for each URL that was dead before. */
async function readEarlierRows(frontier: Frontier, backend: Backend): Promise<Column> {
  const { state, spec, scope, subject } = frontier;
  const wasDead = new Column(Uint8Array);
  const baseline = await keptBaseline(backend);
  const { sitemap, maxDepth = Number.POSITIVE_INFINITY } = spec.settings;
  const isWithinReach = ({ url, depth }: UrlRow): boolean =>
    (depth === null ? sitemap : depth <= maxDepth) && scope.isSite(url) && !scope.refusal(url);
  const { mayBeClosed, isCrawled } = subject;
  // Another visitor sees other pages, and a row that left a list is not missed.
  const { loggedIn = spec.loggedIn } = (baseline && (await findReport(baseline, '').catch(() => null))) || {};
  const isAlike = mayBeClosed && loggedIn === spec.loggedIn;
  const mayCollapse = (row: UrlRow): boolean =>
    isAlike && (isCrawled || state.urls.find(row.url) !== NO_URL) && isWithinReach(row);
  const replaced = state.unchanged > 0 && spec.pagesFrom !== undefined && backend.reportAt?.(spec.pagesFrom);
  for await (const row of rowsOf(frontier, baseline || replaced || null)) {
    if (row.outcome === 'dead' && state.urls.find(row.url) !== NO_URL) wasDead.set(state.urls.find(row.url), 1);
    const isDistinctPage = row.outcome === 'ok' && row.kind === 'html' && row.sameAs === undefined && !row.suspected;
    if (baseline && isDistinctPage && mayCollapse(row)) state.collapse.readRow(state, row);
  }
  return wasDead;
}

/** The report that a run replaces has not been checked, and may be damaged. */
async function* rowsOf({ spec, state }: Frontier, folder: Folder | null): AsyncGenerator<UrlRow> {
  try {
    if (!folder) return;
    const report = await readBaseline(folder);
    const today = new RowsAsOfToday();
    let translate: Translate | undefined;
    for await (const rows of allUrlRows(folder)) {
      translate ??= translatorOf({ report, landings: landingsIn(report, rows) }, { spec, urls: state.urls });
      for (const row of rows) {
        Object.assign(row, { url: translate(row.url), foundOn: row.foundOn && translate(row.foundOn) });
        yield today.of(row, state.urls, report);
      }
    }
  } catch (error) {
    if (!(error instanceof CensusError)) throw error;
  }
}

/** Has each page that was read from its copy downloaded in full, before a newly dead link is blamed on it. */
async function retest(frontier: Frontier, backend: Backend, wasDead: Column, last: Entry[]): Promise<void> {
  const { state } = frontier;
  const { urls } = state;
  if (state.unchanged === 0 || state.distrustsCopies) return;
  const isNewlyDead = (number: number): boolean =>
    (urls.end(number) === NO_URL || urls.outcome(urls.end(number)) === 'dead') && wasDead.get(number) === 0;
  const newlyDead = new Set<number>();
  for (let number = 0; number < urls.size; number++) if (isNewlyDead(number)) newlyDead.add(number);
  // One of these may have begun to set a cookie that the URL needs.
  const onTheWay = new Set<number>();
  for (const number of newlyDead) {
    let page = urls.has(number, FLAG.site) ? urls.parent.get(number) : NO_URL;
    for (; isUrl(page) && !onTheWay.has(page); page = urls.parent.get(page)) onTheWay.add(page);
  }
  const blamed: number[] = [];
  for (let step = state.firstStep; newlyDead.size > 0 && step <= state.steps; step++) {
    const saved =
      step < state.steps ? await readScratchValue<Step>(backend.store, stepKey(backend, step), false) : null;
    for (const { taskId, isUnchanged, links } of saved?.entries ?? last)
      if (isUnchanged && (onTheWay.has(taskId) || links?.targets.some((target) => newlyDead.has(target))))
        blamed.push(taskId);
  }
  if (blamed.length > MOST_RETESTS) state.distrustsCopies = true;
  else for (const number of blamed) frontier.ask(urls.url(number), 'retest');
}
