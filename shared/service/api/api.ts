import { OpenAPIHono } from '@hono/zod-openapi';
import { HTTPException } from 'hono/http-exception';
import { SettingsError } from '../../settings/settings.ts';
import type { Cloud, Scheduler } from '../ports.ts';
import { serveCrawls } from './crawl-routes.ts';
import { serveDescription } from './openapi.ts';
import { serveSchedules } from './schedule-routes.ts';
import { serveTrials } from './trial-routes.ts';

/** The HTTP API. API Gateway has authorised and throttled each request before it gets here. */
export function createApi(cloud: Cloud, schedules: Scheduler): OpenAPIHono {
  const api = new OpenAPIHono({ strict: false });

  api.use(async (context, next) => {
    await next();
    // Replies hold links that expire.
    context.header('cache-control', 'no-store');
  });

  serveCrawls(api, cloud);
  serveSchedules(api, cloud, schedules);
  serveTrials(api, cloud, schedules);
  serveDescription(api);

  api.notFound((context) => context.json({ message: 'There is no such route. GET /openapi.json lists them.' }, 404));
  api.onError((error, context) => {
    if (error instanceof SettingsError) return context.json({ message: error.message, key: error.key }, 400);
    if (error instanceof HTTPException) return context.json({ message: error.message }, error.status);
    cloud.log.error('request failed', { error });
    return context.json({ message: "The request failed. The stack's logs have the cause." }, 500);
  });
  return api;
}
