import { connect, deploymentFrom } from '../shared/cloud/cloud.ts';
import type { DriveState } from '../shared/cloud/drive/drive-state.ts';
import { reportStep } from '../shared/cloud/drive/report-step.ts';
import { handlerOf } from '../shared/cloud/invocation.ts';

const cloud = connect(deploymentFrom(process.env));

export const handler = handlerOf(cloud, (state: DriveState, invocation) => reportStep(cloud, state, invocation));
