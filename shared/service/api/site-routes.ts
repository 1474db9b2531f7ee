import type { OpenAPIHono } from '@hono/zod-openapi';
import { HTTPException } from 'hono/http-exception';
import pMap from 'p-map';
import { SettingsError } from '../../settings/settings.ts';
import { crawlSchema } from '../crawl-record.ts';
import type { Cloud, Scheduler } from '../ports.ts';
import { startFiring } from '../schedules/fire.ts';
import { changeSite, scheduleNameOf, scheduleOf } from '../sites/change-site.ts';
import { SiteBook } from '../sites/site-book.ts';
import { type SiteRecord, siteName } from '../sites/site-record.ts';
import { latestPrefix } from '../store-layout.ts';
import { BAD, busyReply, IDEMPOTENCY_KEY, MISSING, reply, route, STARTED } from './openapi.ts';
import { bodyOf, idFor, usedKey } from './request-reading.ts';

const isSiteName = (name: string): boolean => siteName(name) === name && name.length <= 200;

export function serveSites(api: OpenAPIHono, cloud: Cloud, schedules: Scheduler): void {
  api.openapi(route(['listSites', 'get', '/sites'], { 200: reply('The sites.', 'SiteList') }), async (context) => {
    const book = new SiteBook(cloud.store);
    const sites = await pMap(await book.names(), (name) => book.find(name), { concurrency: 16 });
    return context.json({ sites: sites.filter((site) => site !== null) }, 200);
  });

  api.openapi(route(['showSite', 'get', '/sites/{name}'], { 200: reply('It.', 'Site'), ...MISSING }), async (context) =>
    context.json(await found(cloud, context.req.param('name')), 200),
  );

  const changed = { 200: reply('As it is now.', 'Site'), ...BAD };
  api.openapi(route(['changeSite', 'patch', '/sites/{name}'], changed, [], 'SiteChange'), async (context) => {
    const name = context.req.param('name');
    if (!isSiteName(name)) throw new SettingsError('name', 'must be the host, with "_" before a port');
    return context.json(await changeSite(cloud, schedules, name, await bodyOf(context.req)), 200);
  });

  const removed = { 204: { description: 'Removed, with its schedule and secrets. Its runs stay.' }, ...MISSING };
  api.openapi(route(['removeSite', 'delete', '/sites/{name}'], removed), async (context) => {
    const { name } = await found(cloud, context.req.param('name'));
    await schedules.remove(scheduleNameOf(name));
    await cloud.scheduleNotes.forget(scheduleNameOf(name));
    await cloud.store.remove(await cloud.store.list(latestPrefix(scheduleNameOf(name))));
    await new SiteBook(cloud.store).remove(name);
    return context.body(null, 204);
  });

  const started = { ...STARTED, ...MISSING };
  api.openapi(route(['runSite', 'post', '/sites/{name}/runs'], started, [IDEMPOTENCY_KEY]), async (context) => {
    const site = await found(cloud, context.req.param('name'));
    const start = await startFiring(cloud, scheduleOf(site), idFor(context.req));
    if (!start || start.result === 'clash') throw usedKey();
    if (start.result === 'busy') return context.json(busyReply(start), 409);
    return context.json(crawlSchema.parse(start.record), 202);
  });
}

async function found(cloud: Cloud, name: string): Promise<SiteRecord> {
  const site = isSiteName(name) ? await new SiteBook(cloud.store).find(name) : null;
  if (!site) throw new HTTPException(404, { message: 'There is no site with that name.' });
  return site;
}
