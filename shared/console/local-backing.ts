import { resolve } from 'node:path';
import type { RecheckOptions } from '../fixing/recheck.ts';
import { DiskStore } from '../local/disk-store.ts';
import { CONSOLE_FOLDER, REPORTS } from '../local/report-places.ts';
import { openLocalService } from '../local/service/local-service.ts';
import { createApi } from '../service/api/api.ts';
import { crawlSchema } from '../service/crawl-record.ts';
import type { Cloud } from '../service/ports.ts';
import type { SealedSecrets } from '../service/sealed-secrets.ts';
import { scheduleNameOf } from '../service/sites/change-site.ts';
import type { SiteRecord } from '../service/sites/site-record.ts';
import { allSchedules, type Backing, refusal } from './backing.ts';
import { runApart } from './jobs/job-process.ts';

async function logInOf({ scheduleNotes, secretBox }: Cloud, { name, settings }: SiteRecord): Promise<RecheckOptions> {
  const { sealedSecrets } = await scheduleNotes.read(scheduleNameOf(name));
  if (!sealedSecrets || !settings) return {};
  const opened = await secretBox.open<SealedSecrets>(Buffer.from(sealedSecrets), settings.urls);
  const { headers, user, password, logins = {}, params = [] } = opened;
  function asTyped(start: string): string {
    const url = new URL(
      params.reduce((text, { placeholder, value }) => text.replaceAll(placeholder, () => value), start),
    );
    const [account = '', ...secret] = String(Buffer.from(logins[url.origin]?.split(' ')[1] ?? '', 'base64')).split(':');
    return Object.assign(url, { username: encodeURIComponent(account), password: encodeURIComponent(secret.join(':')) })
      .href;
  }
  const areInUrls = params.length + Object.keys(logins).length > 0;
  return {
    headers,
    user,
    password,
    login: settings.login as string,
    starts: areInUrls ? settings.urls.map(asTyped) : [],
  };
}

/** The service in this process, on `./sitecensus-reports`. */
export async function localBacking(linkTo: (path: string) => string, say: (text: string) => void): Promise<Backing> {
  const tell = (message: string, { error, ...facts }: Record<string, unknown>): void =>
    say(`${message}: ${[...Object.values(facts), error ?? []].flat().join(', ')}`);
  const { cloud, registry, schedules, fireDue, close } = await openLocalService({
    linkTo,
    log: { info: () => {}, warn: tell, error: tell },
    execute: (run, hooks) => runApart('crawl', run, hooks),
  });
  const api = createApi(cloud, schedules, { withTrials: false });

  const send: Backing['send'] = async (method, path, { query = {}, body, idempotencyKey } = {}) => {
    const given = Object.entries(query).flatMap(([name, value]) =>
      value === undefined ? [] : [[name, String(value)]],
    );
    const address = `/${path.map(encodeURIComponent).join('/')}?${new URLSearchParams(Object.fromEntries(given))}`;
    const headers: Record<string, string> = idempotencyKey ? { 'idempotency-key': idempotencyKey } : {};
    const reply = await api.request(address, { method, headers, body: body && JSON.stringify(body) });
    return { status: reply.status, value: reply.status === 204 ? {} : await reply.json() };
  };
  return {
    name: resolve(REPORTS),
    isStack: false,
    send,
    crawls: async () => (await registry.all()).map((record) => crawlSchema.parse(record)),
    schedules: () => allSchedules({ send }),
    async reportOf(id) {
      const path = await registry.pathOf(id);
      if (path === undefined) throw refusal(404, 'That run has no report.');
      return path;
    },
    logInOf: (site) => logInOf(cloud, site),
    notes: new DiskStore(CONSOLE_FOLDER),
    tick: fireDue,
    close,
  };
}
