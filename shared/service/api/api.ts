import { OpenAPIHono } from '@hono/zod-openapi';
import { HTTPException } from 'hono/http-exception';
import { CensusError } from '../../model/census-error.ts';
import { SettingsError } from '../../settings/settings.ts';
import type { Cloud, Scheduler } from '../ports.ts';
import { serveCrawls } from './crawl-routes.ts';
import { serveDescription } from './openapi.ts';
import { serveSchedules } from './schedule-routes.ts';
import { serveSites } from './site-routes.ts';
import { serveTrials } from './trial-routes.ts';

/** The HTTP API. API Gateway, or the console, has authorised each request before it gets here. */
export function createApi(cloud: Cloud, schedules: Scheduler, { withTrials = true } = {}): OpenAPIHono {
  const api = new OpenAPIHono({ strict: false });

  api.use(async (context, next) => {
    await next();
    // Replies hold links that expire.
    context.header('cache-control', 'no-store');
  });

  serveCrawls(api, cloud);
  serveSchedules(api, cloud, schedules);
  serveSites(api, cloud, schedules);
  if (withTrials) serveTrials(api, cloud, schedules);
  serveDescription(api);

  api.notFound((context) => context.json({ message: 'There is no such route. GET /openapi.json lists them.' }, 404));
  api.onError((error, context) => {
    if (error instanceof SettingsError) return context.json({ message: error.message, key: error.key }, 400);
    if (error instanceof HTTPException) return context.json({ message: error.message }, error.status);
    cloud.log.error('request failed', { error });
    const isPlain = cloud.deployment.ceilings.isLocal && error instanceof CensusError;
    return context.json(
      { message: isPlain ? error.message : "The request failed. The stack's logs have the cause." },
      500,
    );
  });
  return api;
}
