import { SchedulerClient } from '@aws-sdk/client-scheduler';
import type { APIGatewayProxyEvent } from 'aws-lambda';
import { handle, type LambdaEvent } from 'hono/aws-lambda';
import { clientConfig } from '../shared/aws/client-config.ts';
import { ScheduleStore } from '../shared/aws/schedule-store.ts';
import { createApi } from '../shared/service/api/api.ts';
import { connect, deploymentFrom } from '../shared/service/cloud.ts';
import { handlerOf } from '../shared/service/invocation.ts';

const cloud = connect(deploymentFrom(process.env));
const place = cloud.deployment.scheduleGroup;
if (!place) throw new Error('The deployment names no schedule group');
const scheduler = cloud.meter.watch('scheduler', new SchedulerClient(clientConfig()));
const answer = handle(createApi(cloud, new ScheduleStore(scheduler, place)));

export const handler = handlerOf(cloud, (event: APIGatewayProxyEvent) => {
  cloud.log.appendKeys({ caller: event.requestContext.identity.userArn });
  // Under a custom domain, `path` starts with the base path. The proxy's parameter never does.
  return answer({ ...event, path: `/${event.pathParameters?.proxy ?? ''}` } as unknown as LambdaEvent);
});
