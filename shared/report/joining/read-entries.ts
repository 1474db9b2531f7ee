import type { Entry } from '../../model/entry.ts';
import { isUrl, NO_URL } from '../../model/url-number.ts';
import { isProblem } from '../../rules/rule.ts';
import { ruleOf } from '../../rules/rules.ts';
import { namesSvgElement } from '../../url/fragment.ts';
import { Scope } from '../../url/scope.ts';
import { quotedPages } from '../findings/written-places.ts';
import type { Pass, ReportJob } from '../report-job.ts';

function wantFragments({ urls, state }: ReportJob, { links }: Entry): void {
  links?.fragments?.split('\n').forEach((fragment, position) => {
    const target = links.targets[position] ?? NO_URL;
    const end = fragment === '' ? NO_URL : urls.end(target);
    const kind = urls.isSite(end) ? urls.kind(end) : null;
    if (kind === 'html' || ((kind === 'image' || kind === 'data') && namesSvgElement(fragment)))
      state.fragments.want(target, fragment);
  });
}

/** Keeps of each visit what other URLs' rows and findings depend on. */
export function readEntries(job: ReportJob, entries: Entry[]): void {
  const { crawl, urls, spec, state } = job;
  const scope = new Scope(spec, crawl.hosts);
  for (const entry of entries) {
    const { taskId, page, stored } = entry;
    state.graph.read(urls, entry, state.cursor);
    state.advice.read(crawl, entry);
    state.fragments.landings.read(urls, scope, entry);
    state.comparison.fates.readEntry(crawl, entry);
    state.edits.readEntry(urls, entry);
    wantFragments(job, entry);
    if (!isUrl(taskId)) continue;
    for (const quoted of quotedPages(entry, urls)?.values() ?? []) state.places.isRepeated.set(quoted, 1);
    if (entry.isFeed) state.places.hasFeeds = true;
    if (entry.findings?.some(({ type }) => isProblem(ruleOf(type)))) state.places.hasProblems = true;
    if (page) state.highlights.countDigest(page.digest);
    if (page && urls.outcome(taskId) === 'ok') {
      const named =
        page.canonical === undefined ? (entry.viewOf ?? NO_URL) : urls.find(scope.dropParams(page.canonical));
      state.distinct.read(taskId, page, urls.end(named));
    }
    const isSoft404 = crawl.isSoft404(entry);
    if (isSoft404) state.suspected.set(taskId, 1);
    if (crawl.mayHideItsPage(taskId, isSoft404)) state.coverage.gaps.add('same-page', () => urls.url(taskId));
    if (stored) {
      const length = Math.max(stored.offset + stored.length, state.archiveLengths.get(stored.file) ?? 0);
      state.archiveLengths.set(stored.file, length);
    }
  }
}

export const settleDepths: Pass = async ({ crawl, state: { graph } }) => {
  const [step] = graph.staleSteps;
  if (step === undefined) return true;
  graph.staleSteps.delete(step);
  for (const entry of await crawl.entries(step, false)) graph.relax(crawl.urls, entry);
  return false;
};
