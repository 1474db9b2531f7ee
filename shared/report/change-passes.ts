import { landingsIn, readdresser } from '../format/baseline-address.ts';
import { readAdviceRows, readProblemRows, readUrlRows } from '../format/read-rows.ts';
import type { ChangeRow, StoredReport, UrlRow } from '../format/report-format.ts';
import { CensusError } from '../model/census-error.ts';
import { NO_URL } from '../plan/url-table.ts';
import { Scope } from '../url/scope.ts';
import { findSecretParams, redactor } from '../url/secret-params.ts';
import { targetOf } from '../url/url-parts.ts';
import { isAcceptedUrl } from './accepted-urls.ts';
import { isOpen, type Sight } from './blind-spots.ts';
import { Comparison } from './comparison.ts';
import { KnownFindings } from './known-findings.ts';
import { areSame, hasSameReach } from './likeness.ts';
import { only, overNumbers, overUrls } from './pass.ts';
import { type Pass, type ReportJob, stoppedBy } from './report-job.ts';

type Baseline = NonNullable<ReportJob['baseline']>;

/** A report without `gaps` tells of a failed one in its notes. */
function hasReadSitemaps({ settings, gaps, notes }: StoredReport): boolean {
  const hasFailed = gaps
    ? gaps.some(({ reason }) => reason === 'sitemap-unread')
    : notes.some((note) => /^(?:The sitemap|Sitemaps) .* not read\./.test(note));
  return settings.sitemap !== false && !hasFailed;
}

const patternsIn = (setting: unknown): string[] => (Array.isArray(setting) ? setting.map(String) : []);

const leavesOut = (scope: Scope, url: string): boolean => ['excluded', 'external'].includes(scope.refusal(url) ?? '');

function sightOf(job: ReportJob): Sight {
  const { crawl, spec, verdicts } = job;
  const { report } = job.baseline as Baseline;
  const isRead = spec.settings.sitemap && !crawl.hasUnreadSitemap;
  const lost = report.changes?.lostSitemaps ? 'earlier' : hasReadSitemaps(report) ? 'now' : null;
  const [include, exclude] = [patternsIn(report.settings.include), patternsIn(report.settings.exclude)];
  const hosts = crawl.site?.hosts ?? [];
  const external = report.settings.external !== false;
  const then = new Scope({ ...spec, settings: { ...spec.settings, include, exclude, external } }, hosts);
  const now = job.state.comparison.otherReach === 'now' ? new Scope(spec, hosts) : null;
  return {
    urls: crawl.urls,
    verdicts,
    isComplete: stoppedBy(job) === null,
    hasUnlisted: crawl.unlisted > 0,
    hasReadSitemaps: isRead,
    isList: spec.list !== undefined,
    wasExcluded: (url) => leavesOut(then, url),
    isOutOfReach: ({ url, foundOn }) => now !== null && (foundOn === null || leavesOut(now, url)),
    lostSitemaps: isRead ? null : lost,
    hadLostSitemaps: lost === 'earlier',
  };
}

function writeChange({ state }: ReportJob, row: ChangeRow): void {
  state.outputs.add((writer) => writer.changes?.([row]));
  state.highlights.addChange(row);
}

/** A baseline's URL as this run writes it: the site may have moved, and the first release wrote secret parameters. */
function translatorOf({
  baseline,
  spec,
  crawl: { urls },
  verdicts,
  state,
}: ReportJob): (url: string, reason?: string | null) => string {
  const { report } = baseline as Baseline;
  const redact = redactor(findSecretParams(report.startUrls));
  const readdress = readdresser(report, spec, {
    before: (start) => state.comparison.landings.get(start) ?? start,
    now(start) {
      const end = verdicts.end(urls.find(start));
      return end === NO_URL ? start : urls.url(end);
    },
  });
  const isLinked = (url: string): boolean => urls.find(url.replace(/#.*/s, '')) !== NO_URL;
  return (written, reason) => {
    const url = redact(written);
    const moved = readdress(url, reason);
    // A copy of a site keeps its absolute links to the original.
    return moved !== url && !isLinked(moved) && isLinked(url) ? url : moved;
  };
}

const beginComparison: Pass = async (job) => {
  const { folder, report } = job.baseline as Baseline;
  const { comparison } = job.state;
  comparison.landings = landingsIn(report, (await readUrlRows(folder, 0)).rows);
  const translate = translatorOf(job);
  const starts = report.startUrls.map((start) => translate(start));
  const isSame = hasSameReach(report, job.spec) && areSame(starts.map(targetOf), job.spec.settings.urls.map(targetOf));
  comparison.otherReach = isSame ? report.changes?.otherReach && 'earlier' : 'now';
  comparison.isOutsideUncharted = !isSame && !report.changes?.otherReach;
  return true;
};

/** A crawl is worth more than its comparison. */
function unlessDamaged(pass: Pass): Pass {
  return (job) =>
    pass(job).catch((error) => {
      if (!(error instanceof CensusError)) throw error;
      Object.assign(job.state, {
        baselineFault: error.message,
        comparison: new Comparison(),
        known: new KnownFindings(),
      });
      job.baseline = null;
      return true;
    });
}

function overBaseline(read: (job: ReportJob, rows: UrlRow[]) => void): Pass {
  return async (job) => {
    const { rows, offset } = await readUrlRows((job.baseline as Baseline).folder, job.state.cursor);
    const translate = translatorOf(job);
    for (const row of rows) {
      for (const record of [row, ...(row.unreachedDead ?? [])]) {
        record.url = translate(record.url, record === row ? row.reason : null);
        record.foundOn &&= translate(record.foundOn);
      }
      row.redirectsTo &&= translate(row.redirectsTo);
    }
    read(job, rows);
    await job.state.outputs.spill(job.backend);
    job.state.cursor = offset ?? 0;
    return offset === null;
  };
}

const readBaseline = overBaseline((job, rows) => {
  const sight = sightOf(job);
  const { comparison } = job.state;
  comparison.hasLostSitemaps = sight.lostSitemaps !== null;
  for (const row of rows) {
    comparison.readRow(sight, row, (job.baseline as Baseline).report.startedAt);
    job.state.known.addRow(row);
  }
});

const placeUrls = overUrls((job, numbers) => {
  const sight = sightOf(job);
  const { report } = job.baseline as Baseline;
  const translate = translatorOf(job);
  const isRead = report.complete && hasReadSitemaps(report);
  for (const number of numbers) {
    const parent = sight.urls.parent.get(number);
    const sitemap = parent < NO_URL ? job.crawl.urlOf(parent) : null;
    job.state.comparison.readUrl(sight, number, sitemap, isRead, translate);
  }
});

/** `problems.jsonl` names each problem, and every page that held it. A baseline serves without it, so also with a damaged one. */
const readProblems: Pass = async (job) => {
  const { knownDead, blindSpots } = job.state.comparison;
  const sight = sightOf(job);
  const translate = translatorOf(job);
  try {
    const { rows, offset } = await readProblemRows((job.baseline as Baseline).folder, job.state.cursor);
    for (const row of rows) {
      const found = { type: row.type, url: translate(row.url, row.reason), page: translate(row.page) };
      job.state.known.addProblem(found);
      if (found.type === 'dead') knownDead.addHolder(sight, blindSpots, found.url, found.page);
      else job.state.unseenProblems.offer(sight, blindSpots, found, false);
    }
    job.state.cursor = offset ?? 0;
    return offset === null;
  } catch (error) {
    if (!(error instanceof CensusError)) throw error;
    knownDead.distrustHolders();
    job.state.known.lacksProblemRows = true;
    return true;
  }
};

const readUnseenProblems = overBaseline((job, rows) => {
  const { known, unseenProblems, comparison } = job.state;
  const [sight, translate] = [sightOf(job), translatorOf(job)];
  for (const { type, url, page } of rows.flatMap((row) => row.unseenProblems ?? [])) {
    const found = { type, url: translate(url), page: translate(page) };
    known.addProblem(found);
    unseenProblems.offer(sight, comparison.blindSpots, found, true);
  }
});

const readAdvice: Pass = async (job) => {
  const translate = translatorOf(job);
  try {
    const { rows, offset } = await readAdviceRows((job.baseline as Baseline).folder, job.state.cursor);
    for (const { rule, url } of rows) job.state.known.addAdvice(rule, translate(url));
    job.state.cursor = offset ?? 0;
    return offset === null;
  } catch (error) {
    if (!(error instanceof CensusError)) throw error;
    job.state.known.lacksAdviceRows = true;
    return true;
  }
};

function writeAll(change: ChangeRow['change']): Pass {
  return overUrls((job, numbers) => {
    for (const number of numbers) {
      if (!job.state.comparison.is(change, job.verdicts, number)) continue;
      const accepted = change === 'newlyDead' && isAcceptedUrl(job, number);
      if (accepted) job.state.acceptedNewlyDead++;
      writeChange(job, { change, url: job.crawl.urls.url(number), ...(accepted && { accepted }) });
    }
  });
}

const settleKnownDead = overNumbers(
  ({ state }) => state.comparison.knownDead.size,
  (job, indexes) => {
    const { knownDead, blindSpots } = job.state.comparison;
    const sight = sightOf(job);
    for (const index of indexes) {
      const change = knownDead.settle(sight, blindSpots, index);
      if (change) writeChange(job, { change, url: knownDead.url(index) });
    }
  },
);

/** Also adds up the baseline's side of the comparison. */
const writeRemoved = overBaseline((job, rows) => {
  const { comparison } = job.state;
  const { knownDead, blindSpots, totalsBefore } = comparison;
  for (const row of rows) {
    const { url } = row;
    const number = job.crawl.urls.find(url);
    const index = number === NO_URL ? knownDead.find(url) : -1;
    const isGone = number === NO_URL && !(index < 0 ? blindSpots.isCutOff(url) : knownDead.isHidden(index));
    if (isGone && index < 0 && row.outcome !== 'skipped') writeChange(job, { change: 'removed', url });
    if (isGone ? isOpen(row.outcome) : !comparison.isJudgedTwice(job.verdicts, number)) continue;
    const words = job.spec.settings.words.map((word) => Number(row.words?.[word]) || 0);
    totalsBefore.count(row, words);
  }
});

/** The comparison with a baseline. New breakage is written first. */
export const CHANGE_PASSES: Pass[] = [
  unlessDamaged(beginComparison),
  unlessDamaged(readBaseline),
  placeUrls,
  readProblems,
  only(({ state }) => state.known.hasUnseen, readUnseenProblems),
  readAdvice,
  writeAll('newlyDead'),
  writeAll('fixed'),
  settleKnownDead,
  writeAll('added'),
  writeRemoved,
].map((pass) => only(({ baseline }) => baseline !== null, pass));
