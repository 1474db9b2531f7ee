import * as z from 'zod';
import type { AcceptEntry } from '../../settings/option-values.ts';
import type { Settings } from '../../settings/settings.ts';

/** A site is named for its host, or for its built folder. The name is also that of a folder and part of a key. */
export const siteName = (named: string): string => named.replace(/[^\p{L}\p{N}.-]/gu, '_').replace(/^\.*$/, 'site');
export const siteNameOf = (url: string): string => siteName(new URL(url).host);
export const siteOfCrawl = ({ site, url }: { site?: string; url: string }): string => site ?? siteNameOf(url);

/** What is kept of a site between its runs. Records outlive releases, so a new field must be optional. */
export const siteRecordSchema = z.object({
  name: z.string(),
  settings: z
    .looseObject({ urls: z.array(z.string()) })
    .optional()
    .describe('As given, without secrets. Absent if only acceptances or owners were kept.'),
  loggedIn: z.boolean().optional().describe('Headers or passwords are sealed for its runs.'),
  notifies: z.boolean().optional().describe('A webhook is sealed for its news.'),
  cron: z.string().optional(),
  timeZone: z.string().optional(),
  keepRuns: z.int().optional().describe('A console removes older runs than so many.'),
  accept: z.array(z.looseObject({ url: z.string() })).describe('Every run of the site obeys these.'),
  owners: z.record(z.string(), z.array(z.string())).optional(),
  ownerLinks: z.record(z.string(), z.string()).describe("By owner: the SHA-256 of their link's token."),
});

export type SiteRecord = Omit<z.infer<typeof siteRecordSchema>, 'accept'> & { accept: AcceptEntry[] };

export const blankSite = (name: string): SiteRecord => ({ name, accept: [], ownerLinks: {} });

export const coverTheSame = (one: AcceptEntry, other: AcceptEntry): boolean =>
  (['url', 'page', 'status', 'owner'] as const).every((key) => one[key] === other[key]);

/** A run's settings with its site's acceptances and owners. Where both speak of the same, the run's own hold. */
export function withSiteRules(settings: Settings, site: SiteRecord | null): Settings {
  if (!site) return settings;
  const more = site.accept.filter((entry) => !settings.accept.some((own) => coverTheSame(own, entry)));
  return { ...settings, accept: [...settings.accept, ...more], owners: settings.owners ?? site.owners };
}
