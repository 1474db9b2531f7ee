import { DescribeExecutionCommand, type SFNClient, StartExecutionCommand } from '@aws-sdk/client-sfn';
import type { Cloud } from '../service/ports.ts';
import { executionName } from '../service/steps/execution-state.ts';
import { nullOn } from './service-errors.ts';

/** The state machine's executions. A long crawl is driven by several, one after another. */
export function executions(sfn: SFNClient, stateMachineArn: string): Cloud['executions'] {
  const prefix = stateMachineArn.replace(':stateMachine:', ':execution:');
  return {
    async start(state) {
      const request = { stateMachineArn, name: state.execution, input: JSON.stringify(state) };
      await nullOn(sfn.send(new StartExecutionCommand(request)), 'ExecutionAlreadyExists');
    },
    async statusOf(crawlId) {
      for (let generation = 0; ; generation++) {
        const executionArn = `${prefix}:${executionName(crawlId, generation)}`;
        const found = await nullOn(sfn.send(new DescribeExecutionCommand({ executionArn })), 'ExecutionDoesNotExist');
        if (!found) return generation === 0 ? 'missing' : 'ended';
        if (found.status !== 'SUCCEEDED') return found.status === 'RUNNING' ? 'running' : 'broken';
      }
    },
  };
}
