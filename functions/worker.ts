import type { SQSEvent } from 'aws-lambda';
import { connect, deploymentFrom } from '../shared/cloud/cloud.ts';
import { workStep } from '../shared/cloud/drive/work-step.ts';
import { handlerOf } from '../shared/cloud/invocation.ts';

const cloud = connect(deploymentFrom(process.env));

export const handler = handlerOf(cloud, (event: SQSEvent, invocation) => workStep(cloud, event, invocation));
