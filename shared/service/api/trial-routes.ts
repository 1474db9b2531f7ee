import type { OpenAPIHono } from '@hono/zod-openapi';
import { HTTPException } from 'hono/http-exception';
import { parseSettings, SettingsError, splitSecrets } from '../../settings/settings.ts';
import { requestStop } from '../../storage/scratch.ts';
import { CRAWL_ID, type CrawlRecord } from '../crawl-record.ts';
import type { Cloud, Scheduler } from '../ports.ts';
import { seal } from '../sealed-secrets.ts';
import { startCrawl } from '../start-crawl.ts';
import { sampleCensus, sampleSettings } from '../trial/sample-site.ts';
import { isTrial, TRIAL_PREFIX } from '../trial/trial-id.ts';
import { type ApiReply, trialRequestSchema } from './api-format.ts';
import { BAD, IDEMPOTENCY_KEY, MISSING, reply, route } from './openapi.ts';
import { bodyOf, idFor, usedKey } from './request-reading.ts';

/** Long enough for the time to lie ahead when Scheduler hears of it. */
const FIRING_DELAY_MS = 5000;

/** A trial crawls the sample site, and can then have a schedule that fires once to crawl it again. */
export function serveTrials(api: OpenAPIHono, cloud: Cloud, schedules: Scheduler): void {
  const started = { 202: reply('Its first crawl has started.', 'Trial'), ...BAD };
  api.openapi(route(['startTrial', 'post', '/trials'], started, [IDEMPOTENCY_KEY], 'TrialRequest'), async (context) => {
    const { data, error } = trialRequestSchema.safeParse(await bodyOf(context.req));
    if (error) throw new SettingsError('body', 'may have only "probe", an http or https URL');
    const name = idFor(context.req);
    const id = TRIAL_PREFIX + name;
    const admitted = parseSettings(sampleSettings(name, data.probe));
    const start = await startCrawl(cloud, { id, ...admitted, ...(await seal(cloud, admitted)) });
    if (start.result === 'clash' || start.result === 'busy') throw usedKey();
    return context.json(await viewOf(cloud, id), 202);
  });

  const shown = { 200: reply('The trial.', 'Trial'), ...MISSING };
  api.openapi(route(['showTrial', 'get', '/trials/{id}'], shown), async (context) => {
    return context.json(await viewOf(cloud, (await found(cloud, context.req.param('id'))).id), 200);
  });

  const scheduled = { 202: reply('It fires within about a minute.', 'Trial'), ...BAD, ...MISSING };
  api.openapi(route(['scheduleTrial', 'post', '/trials/{id}/schedule'], scheduled), async (context) => {
    const { id, url, state } = await found(cloud, context.req.param('id'));
    if (state !== 'done') throw new SettingsError('id', 'must be a trial whose first crawl is done');
    const given = { ...sampleSettings(id), urls: [url] };
    const { sealedSecrets } = await seal(cloud, parseSettings(given));
    await cloud.scheduleNotes.note(id, { sealedSecrets, baseline: { crawlId: id, complete: true } });
    const onceAt = new Date(cloud.clock.now() + FIRING_DELAY_MS).toISOString();
    const [settings] = splitSecrets(given);
    await schedules.save({ name: id, cron: '', onceAt, timeZone: 'UTC', settings, loggedIn: true, managedBy: 'api' });
    return context.json(await viewOf(cloud, id), 202);
  });

  const ended = { 204: { description: 'Its crawls are stopping, and its schedule is gone.' }, ...MISSING };
  api.openapi(route(['endTrial', 'delete', '/trials/{id}'], ended), async (context) => {
    const { id } = await found(cloud, context.req.param('id'));
    const { scheduledCrawlId = id } = await viewOf(cloud, id);
    await requestStop(cloud.backendOf(scheduledCrawlId), 'cancelled');
    await cloud.scheduleNotes.forget(id);
    await schedules.remove(id);
    return context.body(null, 204);
  });
}

async function found(cloud: Cloud, id: string): Promise<CrawlRecord> {
  const record = isTrial(id) && CRAWL_ID.test(id) ? await cloud.registry.find(id) : null;
  if (!record || record.schedule) throw new HTTPException(404, { message: 'There is no trial with that id.' });
  return record;
}

async function viewOf({ deployment, scheduleNotes }: Cloud, id: string): Promise<ApiReply<'Trial'>> {
  return {
    id,
    expected: sampleCensus(Boolean(deployment.ceilings.canRender)),
    allowedRanges: deployment.allowedRanges,
    scheduledCrawlId: (await scheduleNotes.read(id)).lastStarted?.crawlId,
  };
}
