import { connect } from '../shared/aws/connect.ts';
import { handlerOf } from '../shared/aws/lambda-handler.ts';
import { fire } from '../shared/service/schedules/fire.ts';
import type { Firing } from '../shared/service/schedules/schedule.ts';

const cloud = connect(process.env);

export const handler = handlerOf(cloud, (firing: Firing) => fire(cloud, firing));
