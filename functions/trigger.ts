import { connect, deploymentFrom } from '../shared/cloud/cloud.ts';
import { handlerOf } from '../shared/cloud/invocation.ts';
import { fire } from '../shared/cloud/schedules/fire.ts';
import type { Firing } from '../shared/cloud/schedules/schedule.ts';

const cloud = connect(deploymentFrom(process.env));

export const handler = handlerOf(cloud, (firing: Firing) => fire(cloud, firing));
