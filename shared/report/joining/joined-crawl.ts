import { isMissing } from '../../model/answer.ts';
import { FLAG, NO_URL } from '../../plan/url-table.ts';
import type { JoinedCrawl } from '../../rules/rule.ts';
import { mountOf } from '../../url/mount.ts';
import { targetOf } from '../../url/url-parts.ts';
import { deadFields } from '../counting/rows.ts';
import type { ReportJob } from '../report-job.ts';

/** What the rules may ask, once the passes before theirs are over. */
export function joinedCrawl(job: ReportJob): JoinedCrawl {
  const { verdicts, state } = job;
  const { urls } = job.crawl;
  return {
    startUrl: job.spec.settings.urls[0] ?? '',
    startedAt: job.spec.startedAt,
    mayReachIntranet: job.spec.allowedRanges.length > 0,
    url: (number) => urls.url(number),
    kind: (number) => urls.kind(number),
    isSite: (number) => urls.has(number, FLAG.site),
    isMarkdown: (number) => mountOf(job.spec.mounts, urls.url(number))?.isMarkdown ?? false,
    isLinked: (number) => state.graph.pages.get(number) > 0,
    // A list of URLs to check takes a sitemap's place in the log.
    isInSitemap: (number) => !job.spec.list && state.advice.inSitemap.get(number) === 1,
    hops: (number) => verdicts.hops(number),
    twins(number) {
      const twins = state.advice.twins.of(number);
      return twins && { count: twins.count, other: urls.url(twins.other) };
    },
    status: (number) => urls.status.get(number) || null,
    outcome: (number) => verdicts.outcome(number),
    reason: (number) => verdicts.reason(number),
    likelyFix(number) {
      const base = job.crawl.forgottenBases.get(number);
      if (base) return base + targetOf(urls.url(number)).slice(1);
      const mayHaveOne = isMissing(urls.status.get(number)) && urls.has(number, FLAG.site);
      const fix = mayHaveOne ? state.fixes.find(urls, urls.url(number)) : NO_URL;
      return fix === NO_URL ? null : urls.url(fix);
    },
    deadSince: (number) => deadFields(job, number).deadSince,
    isSoft404: (number) => state.suspected.get(number) === 1,
    lacksAnchors: (number) => !verdicts.showsAnotherPage(number) && state.fragments.lacksAny(urls, number),
    missingAnchor: (number, fragment) => state.fragments.fault(urls, number, fragment),
  };
}
