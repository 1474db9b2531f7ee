import { readBaseline } from '../format/read-rows.ts';
import type { Cost, Report } from '../format/report-format.ts';
import type { Backend, Folder } from '../model/ports.ts';
import type { CrawlState } from '../plan/crawl-state.ts';
import { handOver } from '../plan/finished/hand-over.ts';
import { ownerFinder } from '../settings/owners.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { Subject } from '../settings/subject.ts';
import { Checkpoint } from '../storage/checkpoint.ts';
import { extentOfComparison } from './comparing/movements.ts';
import { summarise } from './counting/summary.ts';
import { failPolicyOf } from './fail-on.ts';
import { AcceptList } from './findings/accept-list.ts';
import { allEnded } from './pass.ts';
import { PASSES } from './passes.ts';
import { ranked } from './ranking.ts';
import { type ReportJob, ReportState } from './report-job.ts';
import { writeOwnerPages } from './writers/owner-pages.ts';
import { WRITERS } from './writers/writers.ts';

export interface ReportOptions {
  /** After this time, in epoch milliseconds, it saves its place and returns. Each call makes some progress. */
  deadline: number;
  baseline: Folder | null;
  cost?: () => Promise<Cost>;
  /** Plan's final state, where the caller has it at hand. */
  crawl?: CrawlState;
  hideUrl?: ReportJob['hideUrl'];
}

/** Writes a finished crawl's report folder. Gives `null` if time ran out: the next call goes on from there. */
export async function writeReport(backend: Backend, spec: CrawlSpec, options: ReportOptions): Promise<Report | null> {
  const crawl = await handOver(backend, spec, options.crawl);
  const state = new ReportState();
  const checkpoint = new Checkpoint(backend.store, `${backend.workPrefix}report/`);
  await checkpoint.restore(state);
  const job: ReportJob = {
    backend,
    spec,
    subject: new Subject(spec),
    crawl,
    state,
    hideUrl: options.hideUrl,
    urls: crawl.urls,
    policy: failPolicyOf(spec.settings),
    accept: new AcceptList(spec, crawl.corrections),
    ownerOf: ownerFinder(spec, crawl.corrections),
    baseline:
      options.baseline && !state.baselineFault
        ? { folder: options.baseline, report: await readBaseline(options.baseline) }
        : null,
  };

  for (let pass = PASSES[state.pass]; pass; pass = PASSES[state.pass]) {
    if (await pass(job)) Object.assign(state, { pass: state.pass + 1, cursor: 0 });
    if (backend.clock.now() < options.deadline) continue;
    await checkpoint.save(state);
    return null;
  }

  const report = summarise(job, await options.cost?.());
  const view = {
    report,
    checkout: spec.checkout,
    findings: state.groups.view(),
    judged: ranked(state.gate.urgent),
    documents: state.inventory.view(),
    unedited: state.edits.longestUnedited(),
    comparison: extentOfComparison(job),
    ...state.highlights.view(spec.settings.words),
  };
  state.outputs.add((writer) => writer.end?.(view));
  const files = WRITERS.flatMap(({ file, end }) => (end ? file : []));
  // The last says that the report is whole. The others wait for the disk side by side.
  await allEnded([
    ...files.slice(0, -1).map((file) => state.outputs.finish(backend, file)),
    writeOwnerPages(job, view),
  ]);
  await state.outputs.finish(backend, files.at(-1) as string);
  return report;
}
