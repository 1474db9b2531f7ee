import { translatorOf } from '../../format/baseline-urls.ts';
import type { StoredReport, UrlRow } from '../../format/report-format.ts';
import type { CrawledUrls } from '../../model/finished-crawl.ts';
import { Scope } from '../../url/scope.ts';
import { targetOf } from '../../url/url-parts.ts';
import { areSame, hasSameReach } from '../likeness.ts';
import { type ReportJob, stoppedBy } from '../report-job.ts';

/** This run beside its baseline: how far each of them looked. Nothing in it is saved. */
export interface RunPair {
  baseline: StoredReport;
  urls: CrawledUrls;
  isList: boolean;
  isComplete: boolean;
  hasUnlisted: boolean;
  readsSitemaps: boolean;
  /** If this run leaves sitemaps unread that were read before: since when. */
  lostSitemaps: 'now' | 'earlier' | null;
  /** The baseline had left them unread, whatever this run did. */
  hadLostSitemaps: boolean;
  hadAllSitemaps: boolean;
  /** The baseline had another reach than this run, or one before it had. */
  otherReach: 'now' | 'earlier' | undefined;
  /** A baseline's URL as this run writes it: the site may have moved, and the first release wrote secret parameters. */
  translate(url: string, reason?: string | null): string;
  /** Whether the baseline's settings leave a URL out. */
  wasLeftOut(url: string): boolean;
  /** Whether this run's settings leave out a URL of a baseline that had another reach. */
  isOutOfReach(row: UrlRow): boolean;
}

/** A report without `gaps` tells of a failed one in its notes. */
function hasReadSitemaps({ settings, gaps, notes }: StoredReport): boolean {
  const hasFailed = gaps
    ? gaps.some(({ reason }) => reason === 'sitemap-unread')
    : notes.some((note) => /^(?:The sitemap|Sitemaps) .* not read\./.test(note));
  return settings.sitemap !== false && !hasFailed;
}

function leftOutBy(
  { spec, crawl }: ReportJob,
  { include, exclude, external }: StoredReport['settings'],
): (url: string) => boolean {
  const patternsIn = (setting: unknown): string[] => (Array.isArray(setting) ? setting.map(String) : []);
  const reach = { include: patternsIn(include), exclude: patternsIn(exclude), external: external !== false };
  const scope = new Scope({ ...spec, settings: { ...spec.settings, ...reach } }, crawl.hosts);
  return (url) => ['excluded', 'external'].includes(scope.refusal(url) ?? '');
}

export function runPairOf(job: ReportJob, baseline: StoredReport): RunPair {
  const { crawl, spec, urls } = job;
  const translate = translatorOf({ report: baseline, landings: job.state.comparison.landings }, job);
  const starts = baseline.startUrls.map((start) => targetOf(translate(start)));
  const isSameReach = hasSameReach(baseline, spec) && areSame(starts, spec.settings.urls.map(targetOf));
  const isLeftOut = leftOutBy(job, spec.settings);
  const readsSitemaps = spec.settings.sitemap && !crawl.hasUnreadSitemap;
  const lost = baseline.changes?.lostSitemaps ? 'earlier' : hasReadSitemaps(baseline) ? 'now' : null;
  return {
    baseline,
    urls,
    isList: spec.list !== undefined,
    isComplete: stoppedBy(job) === null,
    hasUnlisted: crawl.hasUnlisted,
    readsSitemaps,
    lostSitemaps: readsSitemaps ? null : lost,
    hadLostSitemaps: lost === 'earlier',
    hadAllSitemaps: baseline.complete && hasReadSitemaps(baseline),
    otherReach: isSameReach ? baseline.changes?.otherReach && 'earlier' : 'now',
    translate,
    wasLeftOut: leftOutBy(job, baseline.settings),
    isOutOfReach: ({ url, foundOn }) => !isSameReach && (foundOn === null || isLeftOut(url)),
  };
}
