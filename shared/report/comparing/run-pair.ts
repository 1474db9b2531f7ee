import { type Translate, translatorOf } from '../../format/baseline-urls.ts';
import type { UpgradedReport } from '../../format/read-rows.ts';
import type { UrlRow } from '../../format/row-format.ts';
import type { CrawledUrls } from '../../model/finished-crawl.ts';
import { Scope } from '../../url/scope.ts';
import { targetOf } from '../../url/url-parts.ts';
import { areSame } from '../likeness.ts';
import { hasSameBounds, isMemberAndGuest, reachOf } from '../reach.ts';
import { type ReportJob, stoppedBy } from '../report-job.ts';

/** This run beside its baseline: how far each of them looked. Nothing in it is saved. */
export interface RunPair {
  baseline: UpgradedReport;
  urls: CrawledUrls;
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
  /** Their pages' texts differ without an edit. */
  isMemberAndGuest: boolean;
  translate: Translate;
  /** Whether the baseline's settings leave a URL out. */
  wasLeftOut(url: string): boolean;
  /** Whether this run's settings leave out a URL of a baseline that had another reach. */
  isOutOfReach(row: UrlRow): boolean;
}

const hasReadSitemaps = ({ settings, gaps }: UpgradedReport): boolean =>
  settings.sitemap !== false && !gaps.some(({ reason }) => reason === 'sitemap-unread');

function leftOutBy(
  { spec, crawl }: ReportJob,
  { include, exclude, external }: UpgradedReport['settings'],
): (url: string) => boolean {
  const patternsIn = (setting: unknown): string[] => (Array.isArray(setting) ? setting.map(String) : []);
  const reach = { include: patternsIn(include), exclude: patternsIn(exclude), external: external !== false };
  const scope = new Scope({ ...spec, settings: { ...spec.settings, ...reach } }, crawl.hosts);
  return (url) => ['excluded', 'external'].includes(scope.refusal(url) ?? '');
}

export function runPairOf(job: ReportJob, baseline: UpgradedReport): RunPair {
  const { crawl, spec, urls } = job;
  const translate = translatorOf({ report: baseline, landings: job.state.comparison.landings }, job);
  const starts = baseline.startUrls.map((start) => targetOf(translate(start)));
  const isSameReach =
    hasSameBounds(reachOf(baseline), reachOf(spec)) && areSame(starts, spec.settings.urls.map(targetOf));
  const isLeftOut = leftOutBy(job, spec.settings);
  const readsSitemaps = spec.settings.sitemap && !crawl.hasUnreadSitemap;
  const lost = baseline.changes?.lostSitemaps ? 'earlier' : hasReadSitemaps(baseline) ? 'now' : null;
  return {
    baseline,
    urls,
    isComplete: stoppedBy(job) === null,
    hasUnlisted: crawl.hasUnlisted,
    readsSitemaps,
    lostSitemaps: readsSitemaps ? null : lost,
    hadLostSitemaps: lost === 'earlier',
    hadAllSitemaps: baseline.complete && hasReadSitemaps(baseline),
    otherReach: isSameReach ? baseline.changes?.otherReach && 'earlier' : 'now',
    isMemberAndGuest: isMemberAndGuest(baseline, spec),
    translate,
    wasLeftOut: leftOutBy(job, baseline.settings),
    isOutOfReach: ({ url, foundOn }) => !isSameReach && (foundOn === null || isLeftOut(url)),
  };
}
