import { keptBaseline } from '../../format/kept-baseline.ts';
import { writeReport } from '../../report/write-report.ts';
import { loadSpec, requestStop } from '../../storage/scratch.ts';
import { ScratchVersionError } from '../../storage/scratch-version.ts';
import { type CrawlResult, closeCrawl } from '../close-crawl.ts';
import type { CrawlRecord } from '../crawl-record.ts';
import type { Cloud } from '../ports.ts';
import { reportOf } from '../stored-report.ts';
import type { ExecutionState, Invocation } from './execution-state.ts';

/** Saving a large checkpoint, or copying a large report for a schedule, takes longer than a commit. */
const EXTRA_MARGIN_MS = 120_000;

/** The state machine's last task. It asks to be run again if the report needs more time. */
export async function reportStep(cloud: Cloud, state: ExecutionState, invocation: Invocation): Promise<ExecutionState> {
  const record = await cloud.registry.find(state.crawlId);
  if (record?.state !== 'running') return { ...state, next: 'end' };

  const result =
    (await reportOf(cloud.store, record.id)) ??
    (state.refusal === undefined ? await continueReport(cloud, record, invocation) : { error: state.refusal });
  if (result === null) return { ...state, next: 'report' };
  // Workers of another version may still be at the site.
  if ('error' in result) await requestStop(cloud.backendOf(record.id), 'error');
  await closeCrawl(cloud, record, result);
  return { ...state, next: 'end' };
}

async function continueReport(cloud: Cloud, record: CrawlRecord, call: Invocation): Promise<CrawlResult | null> {
  const { id } = record;
  const backend = cloud.backendOf(id);
  try {
    const spec = await loadSpec(backend);
    if (!spec) throw new Error(`The files of crawl ${id} are gone`);
    return await writeReport(backend, spec, {
      deadline: call.deadline - EXTRA_MARGIN_MS,
      baseline: await keptBaseline(backend),
      cost: () => call.costOf(id),
    });
  } catch (error) {
    if (error instanceof ScratchVersionError) return { error: error.message };
    throw error;
  }
}
