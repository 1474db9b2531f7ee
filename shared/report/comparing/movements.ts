import type { UpgradedReport } from '../../format/read-rows.ts';
import type { Report } from '../../format/report-format.ts';
import { RULES } from '../../rules/rules.ts';
import { byWord, type Totals } from '../counting/totals.ts';
import { openLinksOf } from '../link-figures.ts';
import { type ReportJob, stoppedBy } from '../report-job.ts';
import type { ReportView } from '../writers/report-view.ts';
import { runPairOf } from './run-pair.ts';

const TREND_RUNS = 60;

type Tally = Record<string, number>;
type Figures = Record<'counts' | 'kinds' | 'words' | 'documentWords', Tally>;

const inBoth = (one: object, other: object): string[] => Object.keys(one).filter((key) => Object.hasOwn(other, key));

function movement(now: Tally, before: Tally, keys: string[]): Tally {
  return Object.fromEntries(keys.map((key) => [key, (now[key] ?? 0) - (before[key] ?? 0)]));
}

/** Without the figures that depend on every link of the site: orphans, and those of the rules. */
function figuresOf({ counts: { orphans, ...counts }, kinds, words, documentWords }: Totals, names: string[]): Figures {
  return { counts, kinds, words: byWord(names, words), documentWords: byWord(names, documentWords) };
}

/** A page that is unsure, excluded or behind such a one is not lost, nor is one that moved or is accepted as dead. */
function lostPages(baseline: UpgradedReport, whole: Figures, job: ReportJob): number {
  // A list's pages come and go with its rows, which says nothing of the site.
  if (stoppedBy(job) !== null || !job.subject.isCrawled) return 0;
  const { totalsNow: now, totalsBefore: before } = job.state.comparison;
  const fewer = (one: Tally, other: Tally): number => (one.html ?? 0) - (other.html ?? 0);
  const accepted = Math.min(job.state.acceptedNewlyDead, Math.max(0, now.counts.dead - before.counts.dead));
  return Math.max(0, Math.min(fewer(baseline.kinds, whole.kinds), fewer(before.kinds, now.kinds)) - accepted);
}

/** The words that the baseline counted and did not find, and that now stand in a page or a document. */
function firstSeen(baseline: UpgradedReport, now: Figures): string[] {
  const inDocumentsBefore = baseline.settings.documents ? baseline.documentWords : {};
  const isNewInDocuments = (word: string): boolean => inDocumentsBefore[word] === 0 && now.documentWords[word] !== 0;
  return inBoth(now.words, baseline.words).filter(
    (word) => baseline.words[word] === 0 && (now.words[word] !== 0 || isNewInDocuments(word)),
  );
}

function newlyBroken({ state }: ReportJob): Tally | undefined {
  const counts = RULES.flatMap(({ id }) => {
    const { newUrls } = state.groups.of(id);
    return newUrls > 0 ? [[id, newUrls]] : [];
  });
  return counts.length > 0 ? Object.fromEntries(counts) : undefined;
}

/** `changes` in `report.json`. Where a run was cut short or had another reach, whole figures would pass that off as a change. */
export function changesSince(baseline: UpgradedReport, whole: Figures, job: ReportJob): Report['changes'] {
  const { newlyDead, fixed, added, removed, edited } = job.state.highlights.changes;
  const { totalsNow, totalsBefore } = job.state.comparison;
  const { lostSitemaps, otherReach } = runPairOf(job, baseline);
  const compared = figuresOf(totalsNow, job.spec.settings.words);
  const newWords = firstSeen(baseline, otherReach === 'now' ? compared : whole);
  const [now, before]: [Figures, Figures] =
    baseline.complete && stoppedBy(job) === null && otherReach !== 'now'
      ? [whole, baseline]
      : [compared, figuresOf(totalsBefore, job.spec.settings.words)];
  return {
    newlyDead: newlyDead.total + (job.state.unlistedChanges.newlyDead ?? 0),
    accepted: job.state.acceptedNewlyDead || undefined,
    fixed: fixed.total + (job.state.unlistedChanges.fixed ?? 0),
    links: { newlyDead: newlyDead.total, fixed: fixed.total },
    newlyBroken: newlyBroken(job),
    added: added.total,
    removed: removed.total,
    edited: edited.total,
    baseline: { id: baseline.id, startedAt: baseline.startedAt },
    counts: movement(now.counts, before.counts, inBoth(now.counts, before.counts)),
    kinds: movement(now.kinds, before.kinds, Object.keys({ ...now.kinds, ...before.kinds })),
    words: movement(now.words, before.words, inBoth(whole.words, baseline.words)),
    lostPages: lostPages(baseline, whole, job) || undefined,
    newWords: newWords.length > 0 ? newWords : undefined,
    lostSitemaps: lostSitemaps !== null || undefined,
    otherReach,
  };
}

type Point = Report['trend'][number];

function pointOf(
  { startedAt, complete }: Pick<Point, 'startedAt' | 'complete'>,
  { counts, kinds }: Pick<UpgradedReport | Totals, 'counts' | 'kinds'>,
  dead: number,
): Point {
  return { startedAt, complete, urls: counts.urls, pages: kinds.html ?? 0, dead };
}

/** All points of a trend cover the same ground. Where the reach changes, that is what both runs judged, and then it starts anew. */
export function trendOf(job: ReportJob): Point[] {
  const { comparison, totals } = job.state;
  const run = { startedAt: job.spec.startedAt, complete: stoppedBy(job) === null };
  const before = job.baseline?.report;
  const { internal, external } = job.state.groups.of('dead').links;
  const now = pointOf(run, totals, internal + external);
  if (!before) return [now];
  const { totalsBefore, totalsNow } = comparison;
  if (runPairOf(job, before).otherReach === 'now')
    return [pointOf(before, totalsBefore, totalsBefore.deadLinks), pointOf(run, totalsNow, totalsNow.deadLinks)];
  const earlier =
    before.changes?.otherReach === 'now' ? [pointOf(before, before, openLinksOf(before, 'dead'))] : before.trend;
  return [...earlier, now].slice(-TREND_RUNS);
}

export function extentOfComparison({ baseline, state }: ReportJob): ReportView['comparison'] {
  if (!baseline) return undefined;
  const judged = ({ urls, external, unsure, skipped }: Totals['counts']): number => urls + external - unsure - skipped;
  const { totalsNow, totalsBefore } = state.comparison;
  const unjudged = Math.max(0, judged(baseline.report.counts) - judged(totalsBefore.counts));
  return { compared: judged(totalsNow.counts), unjudged };
}
