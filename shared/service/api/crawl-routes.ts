import type { OpenAPIHono } from '@hono/zod-openapi';
import { HTTPException } from 'hono/http-exception';
import { SettingsError } from '../../settings/settings.ts';
import { requestStop } from '../../storage/scratch.ts';
import { toStartUrl } from '../../url/start-url.ts';
import { admitRequest } from '../admission.ts';
import { CRAWL_ID, type Crawl, type CrawlRecord, crawlSchema, type ListPosition } from '../crawl-record.ts';
import type { Cloud } from '../ports.ts';
import { seal } from '../sealed-secrets.ts';
import type { Baseline } from '../site.ts';
import { startCrawl } from '../start-crawl.ts';
import { pagesPrefix, reportPrefix } from '../store-layout.ts';
import { reportFilesOf, reportOf, runAt } from '../stored-report.ts';
import { isTrial } from '../trial/trial-id.ts';
import type { ApiReply } from './api-format.ts';
import { AFTER, BAD, busyReply, IDEMPOTENCY_KEY, MISSING, reply, route, STARTED, text } from './openapi.ts';
import { badCursor, bodyOf, idFor, LIMIT, limitOf, usedKey } from './request-reading.ts';

/** A link with a session token has some 1.5 KB, and a reply may have 6 MB. */
const PAGE_FILES_A_REPLY = 500;

const shown = (record: CrawlRecord): Crawl => crawlSchema.parse(record);

export function serveCrawls(api: OpenAPIHono, cloud: Cloud): void {
  api.openapi(route(['startCrawl', 'post', '/crawls'], STARTED, [IDEMPOTENCY_KEY], 'CrawlRequest'), async (context) => {
    const id = idFor(context.req);
    const { baseline: named, ...input }: { baseline?: unknown; list?: unknown } = await bodyOf(context.req);
    const admitted = admitRequest(input, cloud.deployment.ceilings);
    const baseline = await baselineNamed(cloud, named);
    const start = await startCrawl(cloud, { id, ...admitted, ...(await seal(cloud, admitted, input)), baseline });
    if (start.result === 'clash') throw usedKey();
    if (start.result !== 'busy') return context.json(shown(start.record), 202);
    return context.json(busyReply(start), 409);
  });

  const listed = { 200: reply('Crawls, newest first.', 'CrawlList'), ...BAD };
  api.openapi(route(['listCrawls', 'get', '/crawls'], listed, [LIMIT, AFTER]), async (context) => {
    const { records, more } = await cloud.registry.list(limitOf(context.req), positionOf(context.req.query('after')));
    const last = records.at(-1);
    const next = more && last ? `${Date.parse(last.startedAt)}.${last.id}` : null;
    return context.json({ crawls: records.map(shown), next }, 200);
  });

  const detail = { 200: reply('Its progress and, when it is over, its report.', 'CrawlDetail'), ...MISSING };
  api.openapi(route(['showCrawl', 'get', '/crawls/{id}'], detail), async (context) =>
    context.json(await detailOf(cloud, await found(cloud, context.req.param('id'))), 200),
  );

  const removed = { 204: { description: 'Removed, with its report.' }, ...MISSING, 409: reply('It runs.', 'Error') };
  api.openapi(route(['removeCrawl', 'delete', '/crawls/{id}'], removed), async (context) => {
    const { id, state } = await found(cloud, context.req.param('id'));
    if (state === 'running') throw new HTTPException(409, { message: 'It is still running. Cancel it first.' });
    // report.json goes last, since on one machine it is what makes a folder a run.
    const head = `${reportPrefix(id)}report.json`;
    await cloud.store.remove((await cloud.store.list(reportPrefix(id))).filter((key) => key !== head));
    await cloud.store.remove([head]);
    await cloud.registry.remove(id);
    return context.body(null, 204);
  });

  const pages = { 200: reply('Links to the files in pages/.', 'PageList'), ...BAD, ...MISSING };
  api.openapi(route(['listStoredPages', 'get', '/crawls/{id}/pages'], pages, [AFTER]), async (context) => {
    const { id } = await found(cloud, context.req.param('id'));
    return context.json(await pageLinks(cloud, id, context.req.query('after')), 200);
  });

  const visited = { 200: reply("One URL's visited status.", 'Visit'), ...BAD, ...MISSING };
  api.openapi(
    route(['showVisit', 'get', '/crawls/{id}/urls'], visited, [text('url', 'query', true)]),
    async (context) => {
      const { id } = await found(cloud, context.req.param('id'));
      const url = toStartUrl(context.req.query('url') ?? '')?.url;
      if (!url) throw new SettingsError('url', 'must be an http or https URL');
      const visit = await cloud.backendOf(id).ledger.readVisit(url);
      return context.json({ url, visited: visit !== null, outcome: visit?.outcome, status: visit?.status }, 200);
    },
  );

  const cancelled = { 200: reply('It was over already.', 'Crawl'), 202: reply('It is stopping.', 'Crawl'), ...MISSING };
  api.openapi(route(['cancelCrawl', 'post', '/crawls/{id}/cancel'], cancelled), async (context) => {
    const record = await found(cloud, context.req.param('id'));
    if (record.state !== 'running') return context.json(shown(record), 200);
    await requestStop(cloud.backendOf(record.id), 'cancelled');
    await cloud.registry.note(record.id, { cancelRequested: true });
    return context.json(shown({ ...record, cancelRequested: true }), 202);
  });
}

function positionOf(cursor: string | undefined): ListPosition | undefined {
  if (cursor === undefined) return undefined;
  const [, time, id = ''] = /^(\d{1,14})\.(.+)$/.exec(cursor) ?? [];
  if (!CRAWL_ID.test(id)) throw badCursor();
  return { id, startedAt: new Date(Number(time)).toISOString() };
}

async function found(cloud: Cloud, id: string): Promise<CrawlRecord> {
  const record = CRAWL_ID.test(id) ? await cloud.registry.find(id) : null;
  if (!record) throw new HTTPException(404, { message: 'There is no crawl with that id.' });
  return record;
}

async function baselineNamed(cloud: Cloud, id: unknown): Promise<Baseline | undefined> {
  if (id === undefined || typeof id === 'boolean') return undefined;
  if (typeof id === 'string' && CRAWL_ID.test(id) && !isTrial(id) && (await reportOf(cloud.store, id)))
    return { id, ...runAt(cloud.store, reportPrefix(id)) };
  throw new SettingsError('baseline', 'must be the id of a crawl that has a report on this stack');
}

async function detailOf(cloud: Cloud, record: CrawlRecord): Promise<ApiReply<'CrawlDetail'>> {
  const summary = record.counts && (await reportOf(cloud.store, record.id));
  if (!summary) return shown(record);
  const pages = await pageLinks(cloud, record.id);
  return {
    ...shown(record),
    summary,
    location: cloud.store.addressOf(reportPrefix(record.id)),
    files: { ...(await linksTo(cloud, record.id, await reportFilesOf(cloud.store, record.id))), ...pages.files },
    morePages: pages.next,
  };
}

async function pageLinks(cloud: Cloud, id: string, after?: string): Promise<ApiReply<'PageList'>> {
  if (after !== undefined && !/^pages\/[\w.-]{1,100}$/.test(after)) throw badCursor();
  const folder = reportPrefix(id);
  const { keys, more } = await cloud.store.listPage(pagesPrefix(id), PAGE_FILES_A_REPLY, after && folder + after);
  const paths = keys.map((key) => key.slice(folder.length));
  return { files: await linksTo(cloud, id, paths), next: more ? (paths.at(-1) ?? null) : null };
}

async function linksTo(cloud: Cloud, id: string, paths: string[]): Promise<Record<string, string>> {
  const entries = paths.map(async (path) => [path, await cloud.store.link(reportPrefix(id) + path)]);
  return Object.fromEntries(await Promise.all(entries));
}
