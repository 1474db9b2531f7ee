import * as z from 'zod';
import { bodyOf } from '../../service/api/request-reading.ts';
import type { Crawl } from '../../service/crawl-record.ts';
import type { SiteChange } from '../../service/sites/change-site.ts';
import { type SiteRecord, siteNameOf } from '../../service/sites/site-record.ts';
import { toStartUrl } from '../../url/start-url.ts';
import { digestOf, newOwnerToken } from '../access.ts';
import { call, refusal } from '../backing.ts';
import type { Overview } from '../jobs/run-overview.ts';
import { currentRun, lineOf, type Run, type Site, type SiteLine } from '../sites.ts';
import { isPending } from '../slow-answers.ts';
import { answerWith, checkedBody } from './request.ts';
import type { Parts, Routes } from './routes.ts';

export interface ListedSite extends SiteLine {
  /** Absent while its report is still being read. */
  standing?: Pick<Overview, 'verdict' | 'tone' | 'fresh' | 'others'>;
  /** Why its report can't be read. */
  fault?: string;
}

export type SiteDetail = SiteLine &
  Omit<SiteRecord, 'ownerLinks'> & {
    runs: Run[];
    /** The owners who have a link. */
    linked: string[];
    lastSkipped?: { at: string; because: string };
  };

/** The list of all sites does not wait for one large report. */
const LIST_PATIENCE_MS = 400;

export function serveSites(routes: Routes, { backing, sites, reports }: Parts): void {
  async function listed(site: Site): Promise<ListedSite> {
    const [line, run] = [lineOf(site), currentRun(site)];
    try {
      const overview = run && (await reports.ask(site, run, 'overview', {}, LIST_PATIENCE_MS));
      if (!overview || isPending(overview)) return line;
      const { verdict, tone, fresh, others } = overview;
      return { ...line, standing: { verdict, tone, fresh, others } };
    } catch (error) {
      return { ...line, fault: (error as Error).message };
    }
  }

  /** A site that only the command has crawled goes on as that run did. */
  async function inherited(site: Site): Promise<Partial<Overview>> {
    const run = currentRun(site);
    const needsIt = run && (!site.record.settings || !site.record.owners);
    return needsIt ? reports.wait(site, run, 'overview', {}).catch(() => ({})) : {};
  }

  async function change(site: Site, asked: SiteChange): Promise<SiteRecord> {
    const { record, schedules } = site;
    const needsSettings =
      !record.settings && [asked.settings, asked.cron, asked.timeZone].some((part) => part !== undefined);
    const needsOwners = !record.owners && (needsSettings || asked.owners || asked.ownerLinks);
    const {
      given = schedules[0]?.settings,
      owners,
      command,
    } = needsSettings || needsOwners ? await inherited(site) : {};
    if (needsSettings && command) throw refusal(409, `Only the command reads folders and lists. Run: ${command}`);
    return sites.change(record.name, {
      ...asked,
      ...(needsSettings && { settings: { urls: [lineOf(site).url], ...given, ...asked.settings } }),
      ...(needsOwners && owners && { owners: { ...owners, ...asked.owners } }),
    });
  }

  routes.get('/sites', async (context) => context.json({ sites: await Promise.all((await sites.all()).map(listed)) }));

  routes.post('/sites', async (context) => {
    const { address } = await checkedBody(context.req, z.object({ address: z.string() }));
    const start = toStartUrl(address);
    if (!start) throw refusal(400, 'Type a web address, such as example.com.', 'address');
    const name = siteNameOf(start.url);
    if (await sites.find(name)) throw refusal(409, `${name} is one of your sites already.`, 'address');
    await sites.change(name, { settings: { urls: [address] } });
    return context.json({ name }, 201);
  });

  routes.get('/sites/:name', async (context) => {
    const site = await sites.named(context.req.param('name'));
    const { ownerLinks, ...record } = site.record;
    const [lastSkipped] = site.schedules.flatMap((schedule) => schedule.lastSkipped ?? []);
    const detail = { ...record, ...lineOf(site), runs: site.runs, linked: Object.keys(ownerLinks), lastSkipped };
    return context.json(detail satisfies SiteDetail);
  });

  routes.patch('/sites/:name', async (context) => {
    const [name, asked] = [context.req.param('name'), (await bodyOf(context.req)) as SiteChange];
    const site = await sites.find(name);
    const changed = await (site ? change(site, asked) : sites.change(name, asked));
    if (asked.keepRuns) await sites.removeOldRuns();
    return context.json(changed);
  });

  routes.delete('/sites/:name', async (context) => {
    const { record, runs } = await sites.named(context.req.param('name'));
    const withRuns = context.req.query('runs') === 'true';
    if (runs.some(({ state }) => state === 'running')) throw refusal(409, 'It is being crawled. Cancel the run first.');
    if (withRuns) await sites.removeRuns(runs);
    if (await sites.record(record.name)) await call(backing, 'DELETE', ['sites', record.name]);
    return context.body(null, 204);
  });

  routes.post('/sites/:name/runs', async (context) => {
    const site = await sites.named(context.req.param('name'));
    if (!site.record.settings) {
      if ((await inherited(site)).loggedIn ?? site.schedules[0]?.loggedIn)
        throw refusal(409, 'Its last run was logged in, and reports keep no secrets. Give the log-in under Settings.');
      await change(site, { settings: {} });
    }
    const options = { idempotencyKey: context.req.header('idempotency-key') };
    return context.json(await call<Crawl>(backing, 'POST', ['sites', site.record.name, 'runs'], options), 202);
  });

  routes.delete('/sites/:name/runs/:id', async (context) => {
    const { runs } = await sites.named(context.req.param('name'));
    await sites.removeRuns(runs.filter(({ id }) => id === context.req.param('id')));
    return context.body(null, 204);
  });

  routes.get('/sites/:name/overview', async (context) => {
    const site = await sites.named(context.req.param('name'));
    const overview = await reports.ask(site, reports.runOf(site, context.req.query('run')), 'overview', {});
    // A site with settings can be run from here, whatever made that report.
    return answerWith(site.record.settings ? { ...overview, command: undefined } : overview);
  });

  // Only the token's digest is kept, so this reply is the one time that it shows. It ends the owner's earlier link.
  routes.post('/sites/:name/owner-links', async (context) => {
    const site = await sites.named(context.req.param('name'));
    const { owner } = await checkedBody(context.req, z.object({ owner: z.string() }));
    const token = newOwnerToken(site.record.name);
    const { ownerLinks } = await change(site, { ownerLinks: { [owner]: digestOf(token) } });
    if (!Object.hasOwn(ownerLinks, owner)) throw refusal(404, 'The site has no owner of that name.');
    return context.json({ token }, 201);
  });
}
