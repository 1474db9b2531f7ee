import { isMissing } from '../../model/answer.ts';
import { NO_URL } from '../../model/url-number.ts';
import type { JoinedCrawl } from '../../rules/rule.ts';
import { deadFields } from '../counting/rows.ts';
import type { ReportJob } from '../report-job.ts';

/** What the rules may ask, once the passes before theirs are over. */
export function joinedCrawl(job: ReportJob): JoinedCrawl {
  const { urls, state } = job;
  return {
    ...urls,
    startUrl: job.spec.settings.urls[0] ?? '',
    startedAt: job.spec.startedAt,
    mayReachIntranet: job.spec.allowedRanges.length > 0,
    isMarkdown: (number) => job.subject.folderOf(urls.url(number))?.isMarkdown ?? false,
    isLinked: (number) => state.graph.pages.get(number) > 0,
    isInSitemap: (number) => state.advice.inSitemap.get(number) === 1,
    twins: (number) => state.advice.twins.of(number),
    fragmentSetBy: (number) => state.fragments.landings.fragmentSetBy(number),
    likelyFix(number) {
      const inFolder = job.crawl.fixInFolder(number);
      if (inFolder) return inFolder;
      const mayHaveOne = isMissing(urls.status(number)) && urls.isSite(number);
      const fix = mayHaveOne ? state.fixes.find(urls, urls.url(number)) : NO_URL;
      return fix === NO_URL ? null : urls.url(fix);
    },
    deadSince: (number) => deadFields(job, number).deadSince,
    isSoft404: (number) => state.suspected.get(number) === 1,
    lacksAnchors: (number) => !urls.showsAnotherPage(number) && state.fragments.lacksAny(urls, number),
    missingAnchor: (number, fragment) => state.fragments.fault(urls, number, fragment),
  };
}
