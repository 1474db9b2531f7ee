import { join } from 'node:path';
import { CensusError } from '../model/census-error.ts';
import { type News, newsOf, newsOfFailure } from '../report/news/news.ts';
import { notify } from '../report/news/notify.ts';
import type { StoredReport } from '../report/report-format.ts';
import { checkedWebhook, SettingsError, type SettingsInput } from '../settings/settings.ts';
import { findSecretParams, redactor } from '../url/secret-params.ts';
import type { ListSource } from './list-file.ts';
import type { RunHooks } from './local-run.ts';
import type { Census } from './report-folder.ts';
import { localFolder } from './report-places.ts';

/** `urls` name what is audited, as it was typed, for a run that ends without a report. */
type Audit = Partial<Pick<SettingsInput, 'urls' | 'notify'>>;

/** Adds a run's news to its result, and posts it. */
export async function withNews<Summary extends StoredReport>(
  audit: Audit,
  hooks: RunHooks,
  run: () => Promise<Census<Summary>>,
): Promise<Census<Summary>> {
  const webhook = checkedWebhook(audit.notify);
  const census = await run().catch((error) => tellAndThrow(audit, hooks, error));
  const news = await newsOf(census.report, localFolder(census.folder));
  if (!news) return census;
  const pointers = { Report: join(census.folder, 'report.html') };
  return { ...census, news, notifyError: webhook && (await notify(webhook, news, pointers, { clock: hooks.clock })) };
}

/** A run that fails outright is news too, unless a setting is mistyped or its user stopped it. */
export async function tellAndThrow(audit: Audit, { clock, signal }: RunHooks, error: Error): Promise<never> {
  const webhook = checkedWebhook(audit.notify);
  if (!webhook || error instanceof SettingsError || signal?.aborted) throw error;
  const notifyError = await notify(webhook, failureOf(audit, error), {}, { clock });
  if (notifyError) error.message += `${error.message.endsWith('.') ? '' : '.'} ${notifyError}`;
  throw error;
}

/** What names a check: its list's file. */
export function auditOfList(source: ListSource, { notify }: Audit): Audit {
  const file = typeof source === 'string' ? source : (source as { file?: string }).file;
  return { notify, urls: [file === undefined || file === '-' ? 'the list' : file] };
}

function failureOf({ urls = [] }: Audit, error: Error): News {
  const typed = [urls].flat().map(String);
  const redact = redactor(findSecretParams(typed));
  const hidden = (text: string): string => redact(text).replace(/(^|\/\/|\s)[^\s/]*:[^\s/]*@/g, '$1');
  // The message of a fault of ours may hold anything.
  const cause = error instanceof CensusError ? error.message : 'sitecensus met an unexpected error.';
  return newsOfFailure(hidden(typed[0] ?? '').replace(/[?#].*/s, ''), hidden(cause));
}
