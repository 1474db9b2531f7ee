import type { CrawledUrls } from '../model/finished-crawl.ts';
import { NO_URL } from '../model/url-number.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { otherNames } from '../url/redactor.ts';
import { findSecretParams, redactor } from '../url/secret-params.ts';
import { readdresser } from './baseline-address.ts';
import type { StoredReport } from './report-format.ts';

export type Translate = (url: string, reason?: string | null) => string;

/**
 * Gives a baseline's URL as this run writes it: the site may have moved, and an earlier release hid fewer secrets.
 * `landings` says where the baseline's start URLs ended.
 */
export function translatorOf(
  baseline: { report: StoredReport; landings: Map<string, string> },
  {
    spec,
    urls,
    hideUrl,
  }: { spec: CrawlSpec; urls: Pick<CrawledUrls, 'find' | 'url' | 'end'>; hideUrl?: (url: string) => string },
): Translate {
  const redact = redactor(findSecretParams(baseline.report.startUrls));
  const readdress = readdresser(baseline.report, spec, {
    before: (start) => baseline.landings.get(start) ?? start,
    now(start) {
      const end = urls.end(urls.find(start));
      return end === NO_URL ? start : urls.url(end);
    },
  });
  const isLinked = (url: string): boolean => urls.find(url.replace(/#.*/s, '')) !== NO_URL;
  return (written, reason) => {
    const hidden = hideUrl?.(redact(written)) ?? redact(written);
    const url = otherNames(hidden).find(isLinked) ?? hidden;
    const moved = readdress(url, reason);
    // A copy of a site keeps its absolute links to the original.
    return moved !== url && !isLinked(moved) && isLinked(url) ? url : moved;
  };
}
