import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { StoredReport } from '../format/report-format.ts';
import { CensusError } from '../model/census-error.ts';
import { systemClock } from '../model/clock.ts';
import { deliver, shortDigest, UNTOLD } from '../report/news/deliver.ts';
import { type News, newsOf, newsOfFailure, siteOf } from '../report/news/news.ts';
import { notDelivered, notify } from '../report/news/notify.ts';
import { checkedWebhook, SettingsError, type SettingsInput } from '../settings/settings.ts';
import { findSecretParams, redactor } from '../url/secret-params.ts';
import { toStartUrl } from '../url/start-url.ts';
import { DiskStore } from './disk-store.ts';
import type { ListSource } from './list-file.ts';
import type { RunHooks } from './local-run.ts';
import type { Census } from './report-folder.ts';
import { localFolder, REPORTS } from './report-places.ts';

/** `urls` name what is audited, as it was typed, for a run that ends without a report. */
type Audit = Partial<Pick<SettingsInput, 'urls' | 'notify'>>;

type Hooks = RunHooks & { out?: string };

/** Adds a run's news to its result, and posts it. */
export async function withNews<Summary extends StoredReport>(
  audit: Audit,
  hooks: Hooks,
  run: () => Promise<Census<Summary>>,
): Promise<Census<Summary>> {
  const webhook = checkedWebhook(audit.notify);
  const census = await run().catch((error) => tellAndThrow(audit, hooks, error));
  const news = await newsOf(census.report, localFolder(census.folder));
  const pointers = { Report: join(census.folder, 'report.html') };
  const isTold = webhook !== undefined && census.report.stoppedBy !== 'cancelled';
  const name = audit.urls?.[0] === hooks.out ? siteOf(census.report) : nameOf(audit);
  const notifyError = isTold ? await tell(webhook, name, news, pointers, hooks) : undefined;
  return news || notifyError ? { ...census, news, notifyError } : census;
}

/** Untold news waits with the reports: in `out`, or else apart for each site, folder and list. */
async function tell(
  webhook: string,
  name: string,
  news: News | undefined,
  pointers: Record<string, string>,
  { out, clock = systemClock }: Hooks,
): Promise<string | undefined> {
  const above = out === undefined ? REPORTS : dirname(dirname(resolve(out)));
  const isShared = basename(above) === REPORTS;
  const root = isShared ? above : (out as string);
  const subject = existsSync(name) ? resolve(name) : (toStartUrl(name)?.url ?? name);
  const prefix = isShared ? `${UNTOLD}${shortDigest(subject.replace(/\?.*/s, ''))}/` : UNTOLD;
  const fresh = news && { at: new Date(clock.now()).toISOString(), news, pointers };
  let refusal: string | undefined;
  const post = async (one: News, more: Record<string, string>): Promise<string | undefined> => {
    refusal = await notify(webhook, one, more, { clock });
    return refusal;
  };
  const failure = await deliver({ store: new DiskStore(root), prefix }, fresh, post).catch(
    ({ code }) => `${refusal ?? notDelivered('earlier news could not be read')} It cannot wait in ${root} (${code}).`,
  );
  for (const folder of [prefix, UNTOLD]) await rmdir(join(root, folder)).catch(() => {});
  return failure;
}

/** A run that fails outright is news too, unless a setting is mistyped or its user stopped it. */
export async function tellAndThrow(audit: Audit, hooks: Hooks, error: Error): Promise<never> {
  const webhook = checkedWebhook(audit.notify);
  if (!webhook || error instanceof SettingsError || hooks.signal?.aborted) throw error;
  const notifyError = await tell(webhook, nameOf(audit), failureOf(audit, error), {}, hooks);
  if (notifyError) error.message += `${error.message.endsWith('.') ? '' : '.'} ${notifyError}`;
  throw error;
}

/** What names a check: its list's file. */
export function auditOfList(source: ListSource, { notify }: Audit): Audit {
  const file = typeof source === 'string' ? source : (source as { file?: string }).file;
  return { notify, urls: [file === undefined || file === '-' ? 'the list' : file] };
}

function withoutSecrets({ urls = [] }: Audit, text: string): string {
  const redact = redactor(findSecretParams([urls].flat().map(String)));
  return redact(text).replace(/(^|\/\/|\s)[^\s/]*:[^\s/]*@/g, '$1');
}

const nameOf = (audit: Audit): string =>
  withoutSecrets(audit, String([audit.urls].flat()[0] ?? '')).replace(/[?#].*/s, '');

function failureOf(audit: Audit, error: Error): News {
  // The message of a fault of ours may hold anything.
  const cause = error instanceof CensusError ? error.message : 'sitecensus met an unexpected error.';
  return newsOfFailure(nameOf(audit), withoutSecrets(audit, cause));
}
