import { Scheduler } from '@aws-sdk/client-scheduler';
import type { APIGatewayProxyEvent } from 'aws-lambda';
import { handle, type LambdaEvent } from 'hono/aws-lambda';
import { clientConfig } from '../shared/aws/client-config.ts';
import { connect } from '../shared/aws/connect.ts';
import { handlerOf } from '../shared/aws/lambda-handler.ts';
import { scheduleStore } from '../shared/aws/schedule-store.ts';
import { createApi } from '../shared/service/api/api.ts';

const cloud = connect(process.env);
const place = cloud.deployment.scheduleGroup;
if (!place) throw new Error('The deployment names no schedule group');
const scheduler = cloud.meter.watch('scheduler', new Scheduler(clientConfig()));
const answer = handle(createApi(cloud, scheduleStore(scheduler, place)));

export const handler = handlerOf(cloud, async (event: APIGatewayProxyEvent) => {
  // Under a custom domain, `path` starts with the base path. The proxy's parameter never does.
  const path = `/${event.pathParameters?.proxy ?? ''}`;
  cloud.log.appendKeys({ caller: event.requestContext.identity.userArn, method: event.httpMethod, path });
  // Only an emulator sets the variable. It serves S3 where it serves the API, and its containers know it by another address.
  const host = process.env.AWS_ENDPOINT_URL && new Headers(event.headers as Record<string, string>).get('host');
  if (host) cloud.store.linkThrough(`http://${host.replace(/^[^.]+\.execute-api\./, '')}`);
  const reply = await answer({ ...event, path } as unknown as LambdaEvent);
  cloud.log.appendKeys({ status: reply.statusCode });
  return reply;
});
