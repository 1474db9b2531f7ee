import type { FinishedArchive } from '../../model/archive.ts';
import type { CrawledUrls, FinishedCrawl } from '../../model/finished-crawl.ts';
import type { Backend } from '../../model/ports.ts';
import { NO_URL } from '../../model/url-number.ts';
import type { CrawlSpec } from '../../settings/spec.ts';
import { Subject } from '../../settings/subject.ts';
import type { CrawlState } from '../crawl-state.ts';
import { Planner } from '../planner.ts';
import { FLAG } from '../url-table.ts';
import { notesOn, whyInconclusive } from './notes.ts';
import { isSoft404, mayHideItsPage } from './soft-404.ts';
import { StepLog } from './step-log.ts';
import { Verdicts } from './verdicts.ts';

function crawledUrls(state: CrawlState, verdicts: Verdicts): CrawledUrls {
  const { urls } = state;
  return {
    size: urls.size,
    find: (url) => urls.find(url),
    url: (number) => state.urlOf(number),
    isSite: (number) => urls.has(number, FLAG.site),
    isStart: (number) => urls.has(number, FLAG.start),
    isRendered: (number) => urls.has(number, FLAG.rendered),
    hasEntry: (number) => urls.revision.get(number) > 0,
    kind: (number) => urls.kind(number),
    status: (number) => urls.status.get(number) || null,
    depth: (number) => urls.depth.get(number),
    parent: (number) => urls.parent.get(number),
    redirectsTo: (number) => urls.redirectsTo(number),
    end: (number) => urls.end(number),
    hops: (number) => urls.chain(number),
    outcome: (number) => verdicts.outcome(number),
    reason: (number) => verdicts.reason(number),
    ownOutcome: (number) => urls.outcome(number),
    showsAnotherPage: (number) => verdicts.showsAnotherPage(number),
    lostAnchors: (number) => state.controlled.anchors.lostAt(urls, number),
  };
}

function finishedArchive({ archive }: CrawlState, log: StepLog): FinishedArchive {
  return {
    size: archive.size,
    unlisted: archive.unlisted,
    url: (file) => archive.url(file),
    fate: (file) => archive.fates.get(file) ?? 'error',
    leadsTo: (file) => archive.leadsTo.get(file) ?? [],
    step: (step) => log.archiveOf(step),
  };
}

/** Judges a crawl that has ended. `atHand` is Plan's final state, where the caller has it. */
export async function handOver(backend: Backend, spec: CrawlSpec, atHand?: CrawlState): Promise<FinishedCrawl> {
  const state = atHand ?? (await new Planner(backend, spec).load());
  if (!state.isFinished) throw new Error('the crawl is not finished');
  state.forgetFrontier();
  const subject = new Subject(spec);
  const [verdicts, log] = [new Verdicts(state, spec, subject), new StepLog(backend, state)];
  const { steps, stop, blankStartPages, gaps, excludedSitemaps, corrections } = state;
  return {
    urls: crawledUrls(state, verdicts),
    hosts: state.site?.hosts ?? [],
    steps,
    entries: (step, readsOn) => log.entries(step, readsOn),
    // A control has no entry, and leads to nothing.
    sourceOf: (taskId) => (taskId === NO_URL ? null : (state.task(taskId).purpose as 'url' | 'sitemap' | 'list')),
    isSoft404: (entry) => isSoft404(state, verdicts, entry),
    mayHideItsPage: (number, isSuspected) => mayHideItsPage(state, verdicts, number, isSuspected),
    fixInFolder: (number) => state.folderFixes.get(number),
    gaps: gaps.list(),
    notes: notesOn(state, spec, subject),
    stop,
    whyInconclusive: whyInconclusive(state),
    hasGoneDown: state.controlled.ending === 'host-down',
    blankStartPages,
    hasUnlisted: gaps.has('max-urls'),
    hasUnreadSitemap: gaps.has('sitemap-unread'),
    excludedSitemaps,
    corrections,
    archive: spec.settings.archive ? finishedArchive(state, log) : undefined,
  };
}
