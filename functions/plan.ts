import { connect, deploymentFrom } from '../shared/service/cloud.ts';
import { handlerOf } from '../shared/service/invocation.ts';
import { PlanStep } from '../shared/service/steps/plan-step.ts';

const cloud = connect(deploymentFrom(process.env));
const step = new PlanStep(cloud);

export const handler = handlerOf(cloud, step.run.bind(step));
