import { landingsIn } from '../../format/baseline-urls.ts';
import { hasFile, type RowReader, readAdviceRows, readProblemRows, readUrlRows } from '../../format/read-rows.ts';
import type { ChangeRow, UrlRow } from '../../format/row-format.ts';
import { CensusError } from '../../model/census-error.ts';
import { isAcceptedUrl } from '../findings/accepted-urls.ts';
import { only, overNumbers, overUrls } from '../pass.ts';
import type { Baseline, Pass, ReportJob } from '../report-job.ts';
import { Comparison } from './comparison.ts';
import { type RunPair, runPairOf } from './run-pair.ts';

const baselineOf = (job: ReportJob): Baseline => job.baseline as Baseline;
const runsOf = (job: ReportJob): RunPair => runPairOf(job, baselineOf(job).report);

export function writeChange({ state }: ReportJob, row: ChangeRow): void {
  state.outputs.add((writer) => writer.changes?.([row]));
  if (row.accepted || row.inChain) state.unlistedChanges[row.change] = (state.unlistedChanges[row.change] ?? 0) + 1;
  else state.highlights.addChange(row);
}

function overRows<Row>(read: RowReader<Row>, take: (job: ReportJob, rows: Row[]) => void): Pass {
  return async (job) => {
    const { rows, offset } = await read(baselineOf(job).folder, job.state.cursor);
    take(job, rows);
    await job.state.outputs.spill(job.backend);
    job.state.cursor = offset ?? 0;
    return offset === null;
  };
}

/** A crawl is worth more than its comparison. Nothing is written until all of the baseline has been read. */
function unlessDamaged(pass: Pass): Pass {
  return (job) =>
    pass(job).catch((error) => {
      if (!(error instanceof CensusError)) throw error;
      Object.assign(job.state, { baselineFault: error.message, comparison: new Comparison() });
      job.baseline = null;
      return true;
    });
}

/** A baseline serves without this file. */
function ifThere(file: string, pass: Pass): Pass {
  return async (job) => {
    if (job.state.cursor > 0 || (await hasFile(baselineOf(job).folder, file))) return pass(job);
    job.state.comparison.known.missingFiles.push(file);
    return true;
  };
}

function translated({ state }: ReportJob, { translate, urls, baseline }: RunPair, row: UrlRow): UrlRow {
  for (const record of [row, ...(row.unreachedDead ?? [])]) {
    record.url = translate(record.url, record === row ? row.reason : null);
    record.foundOn &&= translate(record.foundOn);
  }
  for (const found of row.unseenProblems ?? []) [found.url, found.page] = [translate(found.url), translate(found.page)];
  row.redirectsTo &&= translate(row.redirectsTo);
  return state.baselineRows.of(row, urls, baseline);
}

const readUrls = overRows(readUrlRows, (job, rows) => {
  const { comparison, cursor } = job.state;
  if (cursor === 0) comparison.landings = landingsIn(baselineOf(job).report, rows);
  const runs = runsOf(job);
  for (const written of rows) {
    const row = translated(job, runs, written);
    const number = job.urls.find(row.url);
    comparison.readRow(runs, row, number);
    job.state.edits.readRow(runs, row, number);
  }
});

const readProblems = overRows(readProblemRows, (job, rows) => {
  const runs = runsOf(job);
  for (const { type, url, page, reason } of rows)
    job.state.comparison.readProblem(runs, { type, url: runs.translate(url, reason), page: runs.translate(page) });
});

const readAdvice = overRows(readAdviceRows, (job, rows) => {
  const { translate } = runsOf(job);
  for (const { rule, url } of rows) job.state.comparison.known.addAdvice(rule, translate(url));
});

const writeNewlyDead = overUrls((job, numbers) => {
  const { crawl, urls, state } = job;
  const runs = runsOf(job);
  for (const number of numbers) {
    const parent = urls.parent(number);
    state.comparison.readUrl(runs, number, crawl.sourceOf(parent) === 'sitemap' ? urls.url(parent) : null);
    if (!state.comparison.isNewlyDead(runs, number)) continue;
    const accepted = isAcceptedUrl(job, number);
    if (accepted) state.acceptedNewlyDead++;
    const isEnd = state.graph.pages.get(number) === 0 && urls.redirectsTo(parent) === number;
    const inChain = isEnd && state.comparison.isNewlyDead(runs, parent);
    const marks = { ...(accepted && { accepted }), ...(inChain && { inChain }) };
    writeChange(job, { change: 'newlyDead', url: urls.url(number), ...marks });
  }
});

const settleFindings = overNumbers(
  ({ state }) => state.comparison.carried.size,
  (job, indexes) => {
    const runs = runsOf(job);
    for (const index of indexes) {
      const change = job.state.comparison.settle(runs, index);
      if (change) writeChange(job, change);
    }
  },
);

/** Also adds up the baseline's side of the comparison. */
const writeRemoved = overRows(readUrlRows, (job, rows) => {
  const { comparison } = job.state;
  const runs = runsOf(job);
  for (const row of rows.map((written) => translated(job, runs, written))) {
    if (comparison.isRemoved(runs, row)) writeChange(job, { change: 'removed', url: row.url });
    if (comparison.isComparable(runs, row)) comparison.totalsBefore.count(row);
  }
});

const writeEdited = overUrls((job, numbers) => {
  for (const number of numbers)
    if (job.state.edits.isEdited(number)) writeChange(job, { change: 'edited', url: job.urls.url(number) });
});

/** The comparison with a baseline. New breakage is written first, and what was added last, along with its rows. */
export const CHANGE_PASSES: Pass[] = [
  ...[readUrls, ifThere('problems.jsonl', readProblems), ifThere('advice.jsonl', readAdvice)].map(unlessDamaged),
  writeNewlyDead,
  settleFindings,
  writeRemoved,
  writeEdited,
].map((pass) => only(({ baseline }) => baseline !== null, pass));
