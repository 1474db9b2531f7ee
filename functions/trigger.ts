import { connect, deploymentFrom } from '../shared/service/cloud.ts';
import { handlerOf } from '../shared/service/invocation.ts';
import { fire } from '../shared/service/schedules/fire.ts';
import type { Firing } from '../shared/service/schedules/schedule.ts';

const cloud = connect(deploymentFrom(process.env));

export const handler = handlerOf(cloud, (firing: Firing) => fire(cloud, firing));
