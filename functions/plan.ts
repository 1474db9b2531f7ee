import { connect, deploymentFrom } from '../shared/cloud/cloud.ts';
import { PlanStep } from '../shared/cloud/drive/plan-step.ts';
import { handlerOf } from '../shared/cloud/invocation.ts';

const cloud = connect(deploymentFrom(process.env));
const step = new PlanStep(cloud);

export const handler = handlerOf(cloud, step.run.bind(step));
