import { hash } from 'node:crypto';
import * as z from 'zod';
import { hasSecrets, parseSettings, SettingsError } from '../../settings/settings.ts';
import type { Cloud, Scheduler } from '../ports.ts';
import { defineSchedule, type Schedule } from '../schedules/schedule.ts';
import { seal } from '../sealed-secrets.ts';
import { SiteBook } from './site-book.ts';
import { coverTheSame, type SiteRecord, siteNameOf } from './site-record.ts';

const entries = z.array(z.looseObject({ url: z.string() }));

/** It names only what changes, so that two people's changes both hold. `null` takes a thing away. */
export const siteChangeSchema = z.strictObject({
  settings: z.record(z.string(), z.unknown()).optional().describe('A new secret replaces all of the log-in.'),
  cron: z.string().nullable().optional(),
  timeZone: z.string().optional(),
  keepRuns: z.int().min(1).nullable().optional(),
  owners: z.record(z.string(), z.array(z.string()).nullable()).optional(),
  ownerLinks: z.record(z.string(), z.string().max(100).nullable()).optional(),
  accept: entries.optional().describe('Entries to add. Each replaces one that covers the same.'),
  unaccept: entries.optional().describe('Entries to take out.'),
});

export type SiteChange = z.infer<typeof siteChangeSchema>;

const LOG_IN_KEYS = ['headers', 'user', 'password'];
/** For checking settings that have nothing to do with where a crawl starts. */
const ANYWHERE = ['https://example.com/'];

function patched<Value>(base: Record<string, Value>, patch: Record<string, Value | null> = {}): Record<string, Value> {
  const kept = Object.entries({ ...base, ...patch }).filter((entry): entry is [string, Value] => entry[1] !== null);
  return Object.fromEntries(kept);
}

/** A site's runs are this schedule's firings, also those that are started by hand. It holds their secrets and baseline. */
export const scheduleNameOf = (site: string): string =>
  `site-${site.replace(/[^A-Za-z0-9]/g, '-').slice(0, 27)}-${hash('sha256', site).slice(0, 6)}`;

export function scheduleOf({ name, settings, cron = '', timeZone = 'UTC', loggedIn = false }: SiteRecord): Schedule {
  if (!settings) throw new SettingsError('urls', 'must be set before the site can be crawled');
  return { name: scheduleNameOf(name), cron, timeZone, settings, loggedIn, managedBy: 'api' };
}

function withRules(site: SiteRecord, change: SiteChange, today: string): SiteRecord {
  const added = parseSettings({ urls: ANYWHERE, accept: change.accept }).settings.accept;
  const gone = [...added, ...(change.unaccept ?? [])];
  const kept = site.accept.filter((entry) => !gone.some((one) => coverTheSame(one, entry)));
  const accept = [...kept, ...added.map((entry) => ({ ...entry, since: today }))];
  const owners = change.owners ? patched(site.owners ?? {}, change.owners) : site.owners;
  parseSettings({ urls: ANYWHERE, accept, owners });
  const links = Object.entries(patched(site.ownerLinks, change.ownerLinks));
  const ownerLinks = Object.fromEntries(links.filter(([owner]) => Object.hasOwn(owners ?? {}, owner)));
  const keepRuns = change.keepRuns === undefined ? site.keepRuns : (change.keepRuns ?? undefined);
  return { ...site, accept, owners, ownerLinks, keepRuns };
}

async function withSettings(cloud: Cloud, site: SiteRecord, change: SiteChange): Promise<SiteRecord> {
  const { settings: patch = {}, cron = site.cron, timeZone = site.timeZone } = change;
  const given = patched<unknown>(site.settings ?? {}, patch);
  const lacksPassword = site.loggedIn && given.login !== undefined && !LOG_IN_KEYS.some((key) => key in patch);
  const request = { ...given, ...(lacksPassword && { password: 'sealed' }), cron: cron ?? '@daily', timeZone };
  const { schedule, admitted } = defineSchedule(scheduleNameOf(site.name), request, 'api', cloud.deployment.ceilings);
  const { settings } = schedule;
  if (schedule.list) throw new SettingsError('list', 'is for a check or a schedule, not for a site');
  if (siteNameOf(settings.urls[0] ?? '') !== site.name)
    throw new SettingsError(
      'urls',
      `must begin with an address on ${site.name}. Add another host as a site of its own`,
    );

  const secrets = { ...admitted.secrets, ...(lacksPassword && { password: undefined }) };
  const keepsLogIn = site.loggedIn === true && !hasSecrets(secrets) && !LOG_IN_KEYS.some((key) => key in patch);
  // Otherwise anyone who may change settings could have the secrets sent to a server of their own.
  const moved = (['urls', 'login'] as const).find((key) => String(settings[key]) !== String(site.settings?.[key]));
  if (moved && (keepsLogIn || lacksPassword))
    throw new SettingsError(moved, 'says where the saved log-in is sent. To change it, give the log-in again');

  const { sealedSecrets, sealedWebhook } = await seal(cloud, admitted, given);
  const notes = {
    ...(!keepsLogIn && { sealedSecrets, isAnonymous: !admitted.loggedIn }),
    ...('notify' in patch && { sealedWebhook }),
  };
  if (Object.keys(notes).length > 0) await cloud.scheduleNotes.note(schedule.name, notes);
  return {
    ...site,
    settings,
    loggedIn: keepsLogIn || schedule.loggedIn,
    notifies: 'notify' in patch ? sealedWebhook !== null : site.notifies,
    cron: cron ? schedule.cron : undefined,
    timeZone: schedule.timeZone,
  };
}

/** Changes a site's record, or makes it. Throws a `SettingsError`. */
export async function changeSite(cloud: Cloud, schedules: Scheduler, name: string, body: object): Promise<SiteRecord> {
  const { data: change, error } = siteChangeSchema.safeParse(body);
  if (error) throw new SettingsError(String(error.issues[0]?.path[0] ?? 'body'), error.issues[0]?.message ?? '');
  const book = new SiteBook(cloud.store);
  const today = new Date(cloud.clock.now()).toISOString().slice(0, 10);
  const bearsOnRuns = [change.settings, change.cron, change.timeZone].some((part) => part !== undefined);
  const changed = await book.update(name, async (site) => {
    const ruled = withRules(site, change, today);
    return bearsOnRuns ? withSettings(cloud, ruled, change) : ruled;
  });
  // Another change may have come meanwhile, and its schedule must not be overwritten with this older one.
  for (let site: SiteRecord | null = changed, saved = ''; bearsOnRuns && site && saved !== JSON.stringify(site); ) {
    await (site.cron ? schedules.save(scheduleOf(site)) : schedules.remove(scheduleNameOf(name)));
    [saved, site] = [JSON.stringify(site), await book.find(name)];
  }
  return changed;
}
