import { connect, deploymentFrom } from '../shared/service/cloud.ts';
import { handlerOf } from '../shared/service/invocation.ts';
import type { ExecutionState } from '../shared/service/steps/execution-state.ts';
import { reportStep } from '../shared/service/steps/report-step.ts';

const cloud = connect(deploymentFrom(process.env));

export const handler = handlerOf(cloud, (state: ExecutionState, invocation) => reportStep(cloud, state, invocation));
