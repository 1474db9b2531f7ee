import { COMPARED_FILES, keptBaseline, keptPrefix } from '../format/kept-baseline.ts';
import type { Report } from '../format/report-format.ts';
import type { Backend } from '../model/ports.ts';
import type { Progress } from '../model/progress.ts';
import type { Planner, PlanOptions } from '../plan/planner.ts';
import { FIRST_CURSOR, type PlanCursor, type Wait } from '../plan/waiting.ts';
import { type ReportOptions, writeReport } from '../report/write-report.ts';
import { reusesPages } from '../settings/settings.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { saveSpec } from '../storage/scratch.ts';
import type { Baseline } from './site.ts';
import type { ExecutionState } from './steps/execution-state.ts';

// A run's stages, on every backend. A stack's state machine takes it through them, and on this machine a loop does.

export type PlanState = ExecutionState<PlanCursor>;

/** Copies those of a run's files that it has, in order. `from` is its name. */
type Copy = (from: string, names: string[], toPrefix: string) => Promise<void>;

/** Fixes all that the run goes by: its own copy of its baseline, and then its spec, which says that it has begun. */
export async function beginRun<Spec extends CrawlSpec>(
  scratch: Pick<Backend, 'store' | 'workPrefix'>,
  draft: Spec,
  baseline: Baseline | undefined,
  copy: Copy,
): Promise<Spec> {
  const sound = COMPARED_FILES.filter((name) => !baseline?.damaged?.includes(name));
  if (baseline) await copy(baseline.name, sound, keptPrefix(scratch.workPrefix));
  const earlierPages = draft.pagesFrom;
  const spec = { ...draft, earlierPages, pagesFrom: reusesPages(draft.settings) ? earlierPages : undefined };
  await saveSpec(scratch, spec);
  return spec;
}

interface StepOptions extends PlanOptions {
  onProgress(progress: Progress): unknown;
  wakeUpFor?(wait: Wait): PlanState['wakeUp'];
}

/** One turn of Plan's loop. The new state says what comes next, and how long that may wait. */
export async function planRun(planner: Planner, state: PlanState, options: StepOptions): Promise<PlanState> {
  const status = await planner.advance(state.cursor ?? FIRST_CURSOR, options);
  if (status.state === 'refused') return { ...state, next: 'report', refusal: status.message };
  await options.onProgress(status.progress);
  if (status.state === 'finished') return { ...state, next: 'report' };
  const { cursor, waitSeconds } = status;
  const wakeUp = options.wakeUpFor?.(status);
  return { ...state, next: 'plan', steps: state.steps + 1, cursor, waitSeconds, wakeUp, planBytes: planner.bytes };
}

/** Gives `null` if time ran out: the next call goes on from there. */
export async function reportRun(
  backend: Backend,
  spec: CrawlSpec,
  options: Omit<ReportOptions, 'baseline'>,
): Promise<Report | null> {
  return writeReport(backend, spec, { ...options, baseline: await keptBaseline(backend) });
}
