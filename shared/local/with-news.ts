import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { StoredReport } from '../format/report-format.ts';
import { CensusError } from '../model/census-error.ts';
import { systemClock } from '../model/clock.ts';
import { type Ending, notDelivered, shortDigest, tellNews, UNTOLD } from '../report/news/deliver.ts';
import { siteOf } from '../report/news/news.ts';
import { checkedWebhook, SettingsError, type SettingsInput } from '../settings/settings.ts';
import { findSecretParams, redactor } from '../url/secret-params.ts';
import { toStartUrl } from '../url/start-url.ts';
import { DiskStore } from './disk-store.ts';
import type { CrawlOptions } from './folder-site.ts';
import type { ListSource } from './list-file.ts';
import type { LocalSpec } from './local-run.ts';
import type { Census } from './report-folder.ts';
import { localFolder, REPORTS } from './report-places.ts';

/** Settings as the user gave them and, for a check, its list. */
export interface Audit {
  input: Partial<SettingsInput>;
  list?: ListSource;
  /** For a second look at an earlier run's site. Its folders are mounted already, and `input.urls` are all URLs. */
  again?: Pick<LocalSpec, 'mounts' | 'selection' | 'cookieWays'>;
}

/** Adds a run's news to its result, and posts it. */
export async function withNews<Result extends Census<StoredReport>>(
  audit: Audit,
  options: CrawlOptions,
  run: () => Promise<Result>,
): Promise<Result> {
  const webhook = checkedWebhook(audit.input.notify);
  const census = await run().catch((error) => tellAndThrow(audit, options, error));
  const { report, folder } = census;
  const name = startsOf(audit)[0] === options.out ? siteOf(report) : nameOf(audit);
  const pointers = { Report: join(folder, 'report.html') };
  return { ...census, ...(await tell(webhook, name, { report, folder: localFolder(folder), pointers }, options)) };
}

/** A run that fails outright is news too, unless a setting is mistyped or its user stopped it. */
export async function tellAndThrow(audit: Audit, options: CrawlOptions, error: Error): Promise<never> {
  const webhook = checkedWebhook(audit.input.notify);
  if (!webhook || error instanceof SettingsError || options.signal?.aborted) throw error;
  // The message of a fault of ours may hold anything.
  const cause = error instanceof CensusError ? error.message : 'sitecensus met an unexpected error.';
  const ending = { site: nameOf(audit), error: withoutSecrets(audit, cause), pointers: {} };
  const { notifyError } = await tell(webhook, ending.site, ending, options);
  if (notifyError) error.message += `${error.message.endsWith('.') ? '' : '.'} ${notifyError}`;
  throw error;
}

/** Untold news waits with the reports: in `out`, or else apart for each site, folder and list. */
async function tell(
  url: string | undefined,
  name: string,
  ending: Ending,
  { out, clock = systemClock }: CrawlOptions,
): ReturnType<typeof tellNews> {
  if (url === undefined) return tellNews(ending);
  const above = out === undefined ? REPORTS : dirname(dirname(resolve(out)));
  const isShared = basename(above) === REPORTS;
  const root = isShared ? above : (out as string);
  const subject = existsSync(name) ? resolve(name) : (toStartUrl(name)?.url ?? name);
  const prefix = isShared ? `${UNTOLD}${shortDigest(subject.replace(/\?.*/s, ''))}/` : UNTOLD;
  const refusals = [notDelivered('earlier news could not be read')];
  const told = await tellNews(ending, {
    url: async () => url,
    untold: { store: new DiskStore(root), prefix },
    at: new Date(clock.now()).toISOString(),
    posting: { clock },
    onRefusal: (refusal) => refusals.push(refusal),
    excuse: ({ code }) => `${refusals.at(-1)} It cannot wait in ${root} (${code}).`,
  });
  for (const folder of [prefix, UNTOLD]) await rmdir(join(root, folder)).catch(() => {});
  return told;
}

/** What is audited, as it was typed. A check is named by its list's file. */
function startsOf({ input, list }: Audit): string[] {
  if (list === undefined) return [input.urls ?? []].flat().map(String);
  const file = typeof list === 'string' ? list : (list as { file?: string }).file;
  return [file === undefined || file === '-' ? 'the list' : file];
}

function withoutSecrets(audit: Audit, text: string): string {
  const redact = redactor(findSecretParams(startsOf(audit)));
  return redact(text).replace(/(^|\/\/|\s)[^\s/]*:[^\s/]*@/g, '$1');
}

const nameOf = (audit: Audit): string => withoutSecrets(audit, startsOf(audit)[0] ?? '').replace(/[?#].*/s, '');
