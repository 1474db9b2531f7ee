import { loadSpec } from '../../storage/scratch.ts';
import { ScratchVersionError } from '../../storage/scratch-version.ts';
import { type CrawlResult, closeCrawl } from '../close-crawl.ts';
import { reportRun } from '../life-cycle.ts';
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
    (state.refusal === undefined ? await continueReport(cloud, record.id, invocation) : { error: state.refusal });
  if (result === null) return { ...state, next: 'report' };
  await closeCrawl(cloud, record, result);
  return { ...state, next: 'end' };
}

async function continueReport(cloud: Cloud, id: string, call: Invocation): Promise<CrawlResult | null> {
  const backend = cloud.backendOf(id);
  try {
    const spec = await loadSpec(backend);
    if (!spec) throw new Error(`The files of crawl ${id} are gone`);
    return await reportRun(backend, spec, { deadline: call.deadline - EXTRA_MARGIN_MS, cost: () => call.costOf(id) });
  } catch (error) {
    if (error instanceof ScratchVersionError) return { error: error.message };
    throw error;
  }
}
