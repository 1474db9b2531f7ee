import { requestStop } from '../../crawl/crawl-files.ts';
import { FIRST_CURSOR, type PlanCursor, Planner, type PlanStatus } from '../../crawl/planner.ts';
import { runLeasedBatch } from '../../crawl/worker.ts';
import type { Cloud } from '../cloud.ts';
import type { Invocation } from '../invocation.ts';
import { type CrawlContext, loadContext } from './crawl-context.ts';
import { type DriveState, executionName } from './drive-state.ts';

type State = DriveState<PlanCursor>;

/** The task, the choice after it and the wait. */
const TRANSITIONS_A_STEP = 3;

/** The state machine's Plan task. It keeps the last crawl's frontier, so that a warm function need not read it again. */
export class PlanStep {
  readonly #cloud: Cloud;
  #warm: (CrawlContext & { planner: Planner }) | null = null;

  constructor(cloud: Cloud) {
    this.#cloud = cloud;
  }

  async run(state: State, invocation: Invocation): Promise<State> {
    invocation.chargeTo(state.crawlId, { stateTransitions: TRANSITIONS_A_STEP });
    const { registry, deployment } = this.#cloud;
    if ((await registry.find(state.crawlId))?.state !== 'running') return { ...state, next: 'end' };

    const status = await this.#advance(state, invocation);
    if (status.state === 'refused') return { ...state, next: 'report', refusal: status.message };
    await registry.note(state.crawlId, { progress: status.progress });
    if (status.state === 'finished') return { ...state, next: 'report' };

    const moved = { ...state, cursor: status.cursor, waitSeconds: status.waitSeconds };
    if (state.steps + 1 < deployment.tuning.stepsPerExecution)
      return { ...moved, next: 'plan', steps: state.steps + 1 };
    const generation = state.generation + 1;
    return { ...moved, next: 'continue', steps: 0, generation, execution: executionName(state.crawlId, generation) };
  }

  async #advance({ crawlId, cursor, failing }: State, invocation: Invocation): Promise<PlanStatus> {
    // Taken out while it is in use: after a fault its memory can't be trusted, and two frontiers may not fit.
    let crawl = this.#warm?.spec.id === crawlId ? this.#warm : null;
    this.#warm = null;
    if (!crawl) {
      const context = await loadContext(this.#cloud, crawlId);
      if (!context) throw new Error(`The files of crawl ${crawlId} are gone`);
      crawl = { ...context, planner: new Planner(context.home, context.spec) };
    }

    const { home, spec, secrets, planner } = crawl;
    if (failing) await requestStop(home, 'error');
    const status = await planner.advance(cursor ?? FIRST_CURSOR, {
      deadline: Math.min(invocation.deadline, Date.now() + this.#cloud.deployment.tuning.planSeconds * 1000),
      // A request that has begun gets the function's whole time, or a slow URL would be cut off at every step.
      runHere: (batch) => runLeasedBatch(batch, home, spec, secrets, { deadline: invocation.deadline }),
    });
    if (status.state === 'fetching') this.#warm = crawl;
    return status;
  }
}
