import { reportPrefix } from '../../aws/bucket-layout.ts';
import type { Report } from '../../report/report-format.ts';
import { writeReport } from '../../report/write-report.ts';
import { loadSpec } from '../../storage/scratch.ts';
import { closeCrawl } from '../close-crawl.ts';
import type { Cloud } from '../cloud.ts';
import { estimateCost } from '../cost.ts';
import type { CrawlRecord } from '../crawl-record.ts';
import type { Invocation } from '../invocation.ts';
import { readReport } from '../stored-report.ts';
import type { ExecutionState } from './execution-state.ts';

/** The task, the choice after it and the end. */
const TRANSITIONS_A_STEP = 3;
/** Saving a large checkpoint, or copying a large report for a schedule, takes longer than a commit. */
const EXTRA_MARGIN_MS = 120_000;

/** The state machine's last task. It asks to be run again if the report needs more time. */
export async function reportStep(cloud: Cloud, state: ExecutionState, invocation: Invocation): Promise<ExecutionState> {
  invocation.chargeTo(state.crawlId, { stateTransitions: TRANSITIONS_A_STEP });
  const record = await cloud.registry.find(state.crawlId);
  if (record?.state !== 'running') return { ...state, next: 'end' };

  const result =
    state.refusal === undefined
      ? ((await readReport(cloud.store, record.id)) ?? (await continueReport(cloud, record, invocation)))
      : { error: state.refusal };
  if (result === null) return { ...state, next: 'report' };
  await closeCrawl(cloud, record, result);
  return { ...state, next: 'end' };
}

async function continueReport(cloud: Cloud, record: CrawlRecord, invocation: Invocation): Promise<Report | null> {
  const backend = cloud.backendOf(record.id);
  const spec = await loadSpec(backend);
  if (!spec) throw new Error(`The files of crawl ${record.id} are gone`);
  // Someone may have deleted the baseline since the crawl started.
  const { baseline } = record;
  const canCompare = baseline !== undefined && (await readReport(cloud.store, baseline)) !== null;
  return writeReport(backend, spec, {
    deadline: invocation.deadline - EXTRA_MARGIN_MS,
    baseline: canCompare ? { store: cloud.store, prefix: reportPrefix(baseline) } : null,
    cost: async () => estimateCost(await cloud.usageTotals.read(record.id), ...invocation.usage()),
  });
}
