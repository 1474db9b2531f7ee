import type { Context } from 'hono';
import * as z from 'zod';
import type { Finding } from '../../model/finding.ts';
import { entryText } from '../../report/findings/accept-list.ts';
import type { Crawl } from '../../service/crawl-record.ts';
import { coverTheSame } from '../../service/sites/site-record.ts';
import type { AcceptEntry } from '../../settings/option-values.ts';
import { readDay } from '../../settings/typed-day.ts';
import type { Viewer } from '../access.ts';
import { refusal } from '../backing.ts';
import { keyOf } from '../jobs/finding-table.ts';
import { runApart } from '../jobs/job-process.ts';
import { FILTERS, type Filter } from '../jobs/problem-list.ts';
import { inSettingsWords } from '../settings-form.ts';
import type { Site } from '../sites.ts';
import { answerWith, checkedBody, sliceOf } from './request.ts';
import type { Parts, Routes } from './routes.ts';

export interface RecheckResult {
  /** How many pages were read, and whether more hold the link. */
  pages: number;
  hasMore: boolean;
  /** In places. */
  fixed: number;
  remaining: number;
  unseen: number;
  why?: string;
}

const RECHECKED_PLACES = 50;

const entrySchema = z.object({
  url: z.string().min(1),
  page: z.string().optional(),
  status: z.int().optional(),
  owner: z.string().optional(),
});

const acceptanceSchema = entrySchema.extend({
  unlessDead: z.boolean().optional(),
  reason: z.string().trim().min(1, 'Say why, so that others understand.').max(1000, 'It may have 1,000 characters.'),
  until: z
    .string()
    .refine((typed) => (readDay(typed) ?? '') >= new Date().toISOString().slice(0, 10), 'Give a date from today on.')
    .optional(),
});

const recheckSchema = z
  .object({ url: z.string().optional(), page: z.string().optional() })
  .refine(({ url, page }) => url ?? page, 'must have a url or a page');

/** The routes that an owner may use too. Each holds an owner to their own site, its current run and their own places. */
export function serveProblems(routes: Routes, { backing, sites, reports }: Parts): void {
  async function subjectOf({
    req,
    var: { viewer },
  }: Context<{ Variables: { viewer: Viewer } }>): Promise<{ site: Site; onlyOf?: string; run(): Crawl }> {
    const name = req.param('name') ?? '';
    if ((viewer.site ?? name) !== name) throw refusal(403, "An owner's link opens only that owner's problems.");
    const site = await sites.named(name);
    return { site, onlyOf: viewer.owner, run: () => reports.runOf(site, viewer.site ? undefined : req.query('run')) };
  }

  for (const list of ['problems', 'places'] as const) {
    routes.get(`/sites/:name/${list}`, async (context) => {
      const { site, run, onlyOf } = await subjectOf(context);
      const query = context.req.query();
      const filter: Filter = Object.fromEntries(FILTERS.flatMap((name) => (query[name] ? [[name, query[name]]] : [])));
      const asked = { filter, onlyOf, by: query.by, ...sliceOf(context.req) };
      return answerWith(await reports.ask(site, run(), list, asked));
    });
  }

  routes.post('/sites/:name/acceptances', async (context) => {
    const { site, run, onlyOf } = await subjectOf(context);
    const { url, page, owner, ...rest } = await checkedBody(context.req, acceptanceSchema);
    if (onlyOf !== undefined) {
      const filter = { url, page, type: 'all', state: 'all' };
      const { total } = await reports.wait(site, run(), 'places', { filter, onlyOf, offset: 0, limit: 0 });
      if (total === 0) throw refusal(403, 'That is none of your problems.');
    }
    const entry: AcceptEntry = {
      ...rest,
      url: entryText(url),
      page: page && entryText(page),
      owner: onlyOf ?? owner,
      exact: true,
    };
    await sites.change(site.record.name, { accept: [entry] });
    return context.json(entry, 201);
  });

  routes.delete('/sites/:name/acceptances', async (context) => {
    const { site, onlyOf } = await subjectOf(context);
    const entry = await checkedBody(context.req, entrySchema);
    if (onlyOf !== undefined && entry.owner !== onlyOf) throw refusal(403, 'Someone else accepted that.');
    if (!site.record.accept.some((one) => coverTheSame(one, entry))) throw refusal(404, 'It is not accepted any more.');
    await sites.change(site.record.name, { unaccept: [entry] });
    return context.body(null, 204);
  });

  const rechecking = new Map<string, Promise<unknown>>();
  /** A site's rechecks take turns, so that many editors are no heavier a load on it than one. */
  function inTurn<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const turn = (rechecking.get(name) ?? Promise.resolve()).then(work, work);
    rechecking.set(name, turn);
    return turn;
  }

  routes.post('/sites/:name/rechecks', async (context) => {
    const { site, run: findRun, onlyOf } = await subjectOf(context);
    const [run, { url, page }] = [findRun(), await checkedBody(context.req, recheckSchema)];
    const placesIn = (state: string, limit: number) =>
      reports.wait(site, run, 'places', { filter: { url, page, state }, onlyOf, offset: 0, limit });
    const limit = page === undefined ? RECHECKED_PLACES : Number.MAX_SAFE_INTEGER;
    const open = await placesIn('open', limit);
    const { places, total } = open.total > 0 && page === undefined ? open : await placesIn('all', limit);
    if (total === 0) throw refusal(404, 'There is no such problem to check again.');

    const pages = [...new Set(places.map((place) => place.page))];
    const [logIn, path] = [await backing.logInOf(site.record, run), await backing.reportOf(run.id, 'rows')];
    const found = await inTurn(site.record.name, () => runApart('recheck', { path, pages, accept: [], ...logIn }));
    const asked = new Set(places.map(keyOf));
    const keysOf = (findings: Finding[]): string[] => findings.map(keyOf).filter((key) => asked.has(key));
    const [fixed, remaining, unseen] = [found.fixed, found.remaining, found.unseen].map(keysOf) as [
      string[],
      string[],
      string[],
    ];
    await reports.noteRecheck(run, { fixed, remaining });
    const why = found.whyInconclusive ?? found.unseen.find((one) => asked.has(keyOf(one)))?.why;
    const counts = { fixed: fixed.length, remaining: remaining.length, unseen: unseen.length };
    return context.json({
      pages: pages.length,
      hasMore: total > places.length,
      ...counts,
      why: why && inSettingsWords(why),
    } satisfies RecheckResult);
  });
}
