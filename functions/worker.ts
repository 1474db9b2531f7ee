import type { SQSEvent } from 'aws-lambda';
import { connect, deploymentFrom } from '../shared/service/cloud.ts';
import { handlerOf } from '../shared/service/invocation.ts';
import { workStep } from '../shared/service/steps/work-step.ts';

const cloud = connect(deploymentFrom(process.env));

export const handler = handlerOf(cloud, (event: SQSEvent, invocation) => workStep(cloud, event, invocation));
