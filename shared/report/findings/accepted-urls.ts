import type { Entry } from '../../model/entry.ts';
import { NO_URL } from '../../model/url-number.ts';
import type { ReportJob } from '../report-job.ts';
import type { Chain } from './accept-list.ts';
import { quotedPages } from './written-places.ts';

/** Of the links that lead to a URL, straight or through redirects. The higher one stays. */
const LINKS = { none: 0, allAccepted: 1, someNot: 2 };
/** Added for a link on a page of its own, since copies, lists and feeds only repeat it. */
const WRITTEN = 2;

export function chainOf({ urls }: ReportJob, number: number): Chain {
  return urls.hops(number).map((hop) => ({ url: urls.url(hop), status: urls.status(hop), type: urls.outcome(hop) }));
}

/** Takes every entry, once the copies are known and before anything asks `isAcceptedUrl`. */
export function readAcceptedLinks(job: ReportJob, entries: Entry[]): void {
  const { urls, state, accept } = job;
  const isFaulty = (hop: number): boolean =>
    state.suspected.get(hop) === 1 || ['dead', 'unsure'].includes(urls.outcome(hop));
  for (const entry of accept.isEmpty ? [] : entries) {
    const { taskId, links, source, isFeed } = entry;
    const isRepeat = isFeed || state.distinct.sameAs(taskId) !== NO_URL;
    const quoted = quotedPages(entry, urls);
    const place = { page: urls.url(taskId), file: source?.file };
    for (const [position, target] of links?.targets.entries() ?? []) {
      const hops = target === NO_URL ? [] : urls.hops(target);
      if (!hops.some(isFaulty)) continue;
      const rank = isRepeat || quoted?.has(position) ? 0 : WRITTEN;
      // What is in the template has another owner than its page. Here only its spread tells of that.
      const template = state.places.areMost(state.graph.pages.get(target)) || undefined;
      const isAccepted = accept.matching(chainOf(job, target), { ...place, template }).length > 0;
      const mark = isAccepted ? LINKS.allAccepted : LINKS.someNot;
      for (const hop of hops) state.acceptedLinks.set(hop, Math.max(mark + rank, state.acceptedLinks.get(hop)));
    }
  }
}

/** Whether a faulty URL is accepted wherever it stands. */
export function isAcceptedUrl(job: ReportJob, number: number): boolean {
  if (job.accept.isEmpty) return false;
  const links = job.state.acceptedLinks.get(number);
  if (links === LINKS.none) return job.accept.matching(chainOf(job, number)).length > 0;
  return links === LINKS.allAccepted || links === LINKS.allAccepted + WRITTEN;
}
