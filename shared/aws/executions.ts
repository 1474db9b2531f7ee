import { DescribeExecutionCommand, type SFNClient, StartExecutionCommand } from '@aws-sdk/client-sfn';
import { type ExecutionState, executionName } from '../service/steps/execution-state.ts';
import { nullOn } from './service-errors.ts';

/** `missing`: it never started, or not yet. `ended`: it succeeded and has no successor. */
export type DriverStatus = 'running' | 'missing' | 'ended' | 'broken';

/** The state machine's executions. A long crawl is driven by several, one after another. */
export class Executions {
  readonly #sfn: SFNClient;
  readonly #machineArn: string;

  constructor(sfn: SFNClient, machineArn: string) {
    this.#sfn = sfn;
    this.#machineArn = machineArn;
  }

  /** Starts nothing if that execution exists. */
  async start(state: ExecutionState): Promise<void> {
    const request = { stateMachineArn: this.#machineArn, name: state.execution, input: JSON.stringify(state) };
    await nullOn(this.#sfn.send(new StartExecutionCommand(request)), 'ExecutionAlreadyExists');
  }

  /** The status of a crawl's newest execution. */
  async statusOf(crawlId: string): Promise<DriverStatus> {
    for (let generation = 0; ; generation++) {
      const machine = this.#machineArn.replace(':stateMachine:', ':execution:');
      const describe = new DescribeExecutionCommand({
        executionArn: `${machine}:${executionName(crawlId, generation)}`,
      });
      const execution = await nullOn(this.#sfn.send(describe), 'ExecutionDoesNotExist');
      if (!execution) return generation === 0 ? 'missing' : 'ended';
      if (execution.status !== 'SUCCEEDED') return execution.status === 'RUNNING' ? 'running' : 'broken';
    }
  }
}
