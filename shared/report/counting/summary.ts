import { type Cost, REPORT_FORMAT, type Report } from '../../format/report-format.ts';
import { VERSION } from '../../model/version.ts';
import { isProblem } from '../../rules/rule.ts';
import { ADVICE, RULE_COUNTS, RULES } from '../../rules/rules.ts';
import { archiveNote } from '../archive/archive-tally.ts';
import { changesSince, trendOf } from '../comparing/movements.ts';
import { runPairOf } from '../comparing/run-pair.ts';
import { notesOnNovelty } from '../findings/judgement.ts';
import { notesOnPatterns } from '../joining/unmatched-patterns.ts';
import { type ReportJob, stoppedBy } from '../report-job.ts';
import { listOwners } from '../writers/owner-pages.ts';
import { byWord } from './totals.ts';

function notesOn(job: ReportJob): string[] {
  const { crawl, subject, state, baseline } = job;
  const notes = [...crawl.notes];
  if (state.coverage.pages === 1 && subject.isCrawled && !stoppedBy(job))
    notes.push('Only the start page was read: it links to no other page that could be.');
  if (state.totals.reasons.unsure['host-down'])
    notes.push('A host stopped answering during the crawl, so its later URLs are unsure.');
  if (baseline && state.edits.uncompared > 0)
    notes.push('The baseline is from an earlier release, so its pages show no edits here. sitecensus diff finds them.');
  const runs = baseline && runPairOf(job, baseline.report);
  if (runs?.isMemberAndGuest)
    notes.push(
      'Only one of this run and its baseline was logged in, so no page counts as edited. sitecensus diff shows what differs.',
    );
  if (state.baselineFault) notes.push(`The baseline was passed over, so nothing is compared. ${state.baselineFault}`);
  if (runs?.otherReach === 'now')
    notes.push(
      'The baseline had another reach, so only what both runs looked at is compared. Problems elsewhere count as new.',
    );
  else if (baseline && !baseline.report.complete)
    notes.push(
      'The baseline was cut short, so what it did not reach is not compared, and counts as new if it is dead.',
    );
  return notes;
}

export function summarise(job: ReportJob, cost: Cost | undefined): Report {
  const { spec, crawl, baseline } = job;
  const { folders, list } = job.subject;
  const { kinds, bytes, distinct, statuses, depths, reasons, words: wordTotals } = job.state.totals;
  const ruleCounts = RULE_COUNTS.map(({ id, key, of }) => [key, job.state.groups.of(id)[of]]);
  const counts: Report['counts'] = { ...job.state.totals.counts, ...Object.fromEntries(ruleCounts) };
  const problems = RULES.filter(isProblem).map(({ id }) => ({ id, ...job.state.groups.of(id) }));
  const { id, startedAt, settings } = spec;
  const { coverage } = job.state;
  const archive = crawl.archive && job.state.archive.summary(job.state.archiveLengths);
  const words = byWord(settings.words, wordTotals);
  const documentWords = byWord(settings.words, job.state.totals.documentWords);
  const gate = job.state.gate.summary(job.policy);
  const advice = Object.fromEntries(ADVICE.map(({ id }) => [id, job.state.groups.of(id).urls]));
  return {
    format: REPORT_FORMAT,
    generator: `sitecensus/${VERSION}`,
    id,
    startUrls: settings.urls,
    folders: folders.length > 0 ? folders.map(({ path, url, source }) => ({ path, url, source })) : undefined,
    list: list && { file: list.file, rows: list.rows.length },
    place: spec.place,
    loggedIn: spec.loggedIn,
    hosts: crawl.hosts,
    startedAt,
    finishedAt: new Date(job.backend.clock.now()).toISOString(),
    complete: stoppedBy(job) === null,
    stoppedBy: stoppedBy(job),
    whyInconclusive: (stoppedBy(job) === 'unreachable' && coverage.whyInconclusive(crawl)) || undefined,
    gaps: coverage.allGaps(crawl),
    gate,
    counts,
    problems: Object.fromEntries(problems.map(({ id, urls, places }) => [id, { urls, places }])),
    links: job.state.groups.linkCounts(),
    advice,
    owners: listOwners(job),
    documents: job.state.inventory.summary(advice, gate.failOn),
    kinds,
    bytes,
    words,
    documentWords,
    distinct: { pages: distinct.pages, words: byWord(settings.words, distinct.words) },
    unchanged: spec.pagesFrom === undefined ? undefined : job.state.totals.unchanged,
    archive,
    sections: job.state.sections.list(),
    statuses,
    depths,
    reasons,
    notes: [
      ...notesOn(job),
      ...(archive ? [archiveNote(archive)] : []),
      ...notesOnPatterns(job),
      ...job.accept.notes(job.state.usedAccepts),
      ...(baseline ? notesOnNovelty(job, baseline.report) : []),
    ],
    settings,
    changes: baseline ? changesSince(baseline.report, { counts, kinds, words, documentWords }, job) : undefined,
    trend: trendOf(job),
    cost,
  };
}
