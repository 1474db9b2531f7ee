import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { ApiAnswer, CallOptions } from '../client/api-client.ts';
import type { RecheckOptions } from '../fixing/recheck.ts';
import type { Store } from '../model/ports.ts';
import type { ApiReply } from '../service/api/api-format.ts';
import type { Crawl } from '../service/crawl-record.ts';
import type { SiteRecord } from '../service/sites/site-record.ts';
import { inSettingsWords } from './settings-form.ts';

/** What a console works on: the service on this machine, or a stack's. Both answer the same routes. */
export interface Backing {
  /** For the screens: a folder's path, or the stack's address. */
  name: string;
  isStack: boolean;
  send(method: string, path: string[], options?: CallOptions): Promise<ApiAnswer>;
  /** All of them, the newest first. */
  crawls(): Promise<Crawl[]>;
  schedules(): Promise<ApiReply<'Schedule'>[]>;
  /** A folder on this machine with a run's report. */
  reportOf(crawlId: string, needs: 'rows' | 'pages'): Promise<string>;
  /** A site's secrets, as far as this machine can open them. Refuses if it can't see the site as the run did. */
  logInOf(site: SiteRecord, run: Crawl): Promise<RecheckOptions>;
  /** Where this console keeps what rechecks have found. */
  notes: Store;
  /** Called every few seconds. */
  tick(): Promise<void>;
  close(): Promise<void>;
}

/** A refusal that is passed on to the browser as it is. */
export function refusal(status: number, message: string, key?: string): HTTPException {
  const res = Response.json({ message, key }, { status });
  return new HTTPException(status as ContentfulStatusCode, { message, res });
}

export async function call<Reply>(
  backing: Pick<Backing, 'send'>,
  ...request: Parameters<Backing['send']>
): Promise<Reply> {
  const { status, value } = await backing.send(...request);
  if (status < 300) return value as Reply;
  const { message, key } = value as ApiReply<'Error'>;
  throw refusal(status, inSettingsWords(message), key);
}

export async function allSchedules(backing: Pick<Backing, 'send'>): Promise<ApiReply<'Schedule'>[]> {
  const schedules: ApiReply<'Schedule'>[] = [];
  for (let after: string | null | undefined; after !== null; ) {
    const page: ApiReply<'ScheduleList'> = await call(backing, 'GET', ['schedules'], { query: { limit: 100, after } });
    schedules.push(...page.schedules);
    after = page.next;
  }
  return schedules;
}
