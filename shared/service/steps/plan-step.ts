import { Planner } from '../../plan/planner.ts';
import { loadSpec, requestStop, stopReason } from '../../storage/scratch.ts';
import { ScratchVersionError } from '../../storage/scratch-version.ts';
import type { CrawlRecord } from '../crawl-record.ts';
import { hostClaim } from '../host-claim.ts';
import { type PlanState, planRun } from '../life-cycle.ts';
import type { Cloud } from '../ports.ts';
import { batchFetcher, type FetchBatch, logInOnStack } from './batch-fetcher.ts';
import { executionName, type Invocation } from './execution-state.ts';
import { fetchingSlot } from './fetching-slot.ts';
import { WarmPlanners } from './warm-planners.ts';

/** The state machine's Plan task. */
export function planStep(
  cloud: Cloud,
  memoryBytes: number,
): (state: PlanState, call: Invocation) => Promise<PlanState> {
  const { registry } = cloud;
  const { tuning } = cloud.deployment;
  const planners = new WarmPlanners(memoryBytes);

  async function advance(state: PlanState, record: CrawlRecord, deadline: number): Promise<PlanState> {
    const { crawlId, failing, planBytes = 0 } = state;
    const backend = cloud.backendOf(crawlId);
    if (failing) await requestStop(backend, 'error');
    const warm = planners.take(crawlId, planBytes);
    const spec = warm?.spec ?? (await loadSpec(backend));
    if (!spec) throw new Error(`The files of crawl ${crawlId} are gone`);
    const isBeginning = !state.cursor && spec.settings.login !== undefined && !(await stopReason(backend, spec));
    const refusal = isBeginning && (await logInOnStack(cloud, spec));
    if (refusal) return { ...state, next: 'report', refusal };
    const planner = warm ?? new Planner(backend, spec);

    const slot = fetchingSlot(cloud, deadline);
    let fetchHere: FetchBatch | null | undefined;
    const after = await planRun(planner, state, {
      deadline: Math.min(deadline, backend.clock.now() + tuning.planSeconds * 1000),
      claimHosts: hostClaim(registry, record),
      onProgress: (progress) => registry.note(crawlId, { progress }),
      wakeUpFor({ until }) {
        if (!until) return undefined;
        const seconds = Math.min(tuning.longestWaitSeconds, Math.ceil((until.atMostMs ?? Infinity) / 1000));
        return { ...cloud.wakeUps.placeOf(crawlId, until.batchId), seconds };
      },
      async runHere(batch) {
        if (!(await slot.take())) return 'lane-busy';
        fetchHere ??= await batchFetcher(cloud, spec);
        // A request that has begun gets the function's whole time, or a slow URL would be cut off at every step.
        return fetchHere ? fetchHere(batch, deadline) : 'stopped';
      },
    }).finally(slot.release);
    if (after.next === 'plan') planners.keep(planner);
    return after;
  }

  return async (state, { deadline }) => {
    const record = await registry.find(state.crawlId);
    if (record?.state !== 'running') return { ...state, next: 'end' };

    const after = await advance(state, record, deadline).catch((error): PlanState => {
      if (!(error instanceof ScratchVersionError)) throw error;
      return { ...state, next: 'report', refusal: error.message };
    });
    if (after.next !== 'plan' || after.steps < tuning.stepsPerExecution) return after;
    const generation = state.generation + 1;
    return { ...after, next: 'continue', steps: 0, generation, execution: executionName(state.crawlId, generation) };
  };
}
