import { Planner } from '../../plan/planner.ts';
import type { Wait } from '../../plan/waiting.ts';
import { loadSpec, requestStop } from '../../storage/scratch.ts';
import { ScratchVersionError } from '../../storage/scratch-version.ts';
import type { CrawlRecord } from '../crawl-record.ts';
import { hostClaim } from '../host-claim.ts';
import { type PlanState, planRun } from '../life-cycle.ts';
import type { Cloud } from '../ports.ts';
import { batchFetcher, type FetchBatch } from './batch-fetcher.ts';
import { executionName, type Invocation } from './execution-state.ts';
import { FetchingSlot } from './fetching-slot.ts';
import { WarmPlanners } from './warm-planners.ts';

/** The state machine's Plan task. */
export class PlanStep {
  private readonly warm: WarmPlanners;

  constructor(
    private readonly cloud: Cloud,
    memoryBytes: number,
  ) {
    this.warm = new WarmPlanners(memoryBytes);
  }

  async run(state: PlanState, invocation: Invocation): Promise<PlanState> {
    const { registry, deployment } = this.cloud;
    const record = await registry.find(state.crawlId);
    if (record?.state !== 'running') return { ...state, next: 'end' };

    const after = await this.advance(state, record, invocation).catch((error): PlanState => {
      if (!(error instanceof ScratchVersionError)) throw error;
      return { ...state, next: 'report', refusal: error.message };
    });
    if (after.next !== 'plan' || after.steps < deployment.tuning.stepsPerExecution) return after;
    const generation = state.generation + 1;
    return { ...after, next: 'continue', steps: 0, generation, execution: executionName(state.crawlId, generation) };
  }

  private async advance(state: PlanState, record: CrawlRecord, invocation: Invocation): Promise<PlanState> {
    const { crawlId, failing, planBytes = 0 } = state;
    const backend = this.cloud.backendOf(crawlId);
    if (failing) await requestStop(backend, 'error');
    const warm = this.warm.take(crawlId, planBytes);
    const spec = warm?.spec ?? (await loadSpec(backend));
    if (!spec) throw new Error(`The files of crawl ${crawlId} are gone`);
    const planner = warm?.planner ?? new Planner(backend, spec);

    const slot = new FetchingSlot(this.cloud);
    let fetchHere: FetchBatch | null | undefined;
    const after = await planRun(planner, state, {
      deadline: Math.min(invocation.deadline, backend.clock.now() + this.cloud.deployment.tuning.planSeconds * 1000),
      claimHosts: hostClaim(this.cloud.registry, record),
      onProgress: (progress) => this.cloud.registry.note(crawlId, { progress }),
      wakeUpFor: (wait) => this.wakeUpFor(crawlId, wait),
      runHere: async (batch) => {
        if (!(await slot.take(invocation.deadline))) return 'lane-busy';
        fetchHere ??= await batchFetcher(this.cloud, spec);
        // A request that has begun gets the function's whole time, or a slow URL would be cut off at every step.
        return fetchHere ? fetchHere(batch, invocation.deadline) : 'stopped';
      },
    }).finally(() => slot.release());
    if (after.next === 'plan') this.warm.keep({ spec, planner });
    return after;
  }

  private wakeUpFor(crawlId: string, { until }: Wait): PlanState['wakeUp'] {
    if (!until) return undefined;
    const { longestWaitSeconds } = this.cloud.deployment.tuning;
    const seconds = Math.min(longestWaitSeconds, Math.ceil((until.atMostMs ?? Number.POSITIVE_INFINITY) / 1000));
    return { ...this.cloud.wakeUps.placeOf(crawlId, until.batchId), seconds };
  }
}
