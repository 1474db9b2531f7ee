import { ApiClient } from '../../shared/client/api-client.ts';
import { scheduleOnStack } from '../../shared/client/crawl-on-stack.ts';
import { CensusError } from '../../shared/model/census-error.ts';
import { nameOfList } from '../../shared/model/url-list.ts';
import { refuseCrawlOnly } from '../../shared/read/list/parse-check.ts';
import type { ApiReply } from '../../shared/service/api/api-format.ts';
import { SCHEDULE_NAME, SCHEDULE_NAMES } from '../../shared/service/schedules/schedule.ts';
import { givenSettings, settingsFromFlags } from '../crawl-flags.ts';
import { printableJson } from '../printable.ts';
import { inColumns } from './columns.ts';

type AddFlags = Parameters<typeof settingsFromFlags>[1] & {
  remote: string;
  cron: string;
  timeZone?: string;
  list?: string;
};

export async function add(name: string, urls: string[], flags: AddFlags): Promise<void> {
  const { remote, cron, timeZone, list, ...settingsFlags } = flags;
  if (!SCHEDULE_NAME.test(name))
    throw new CensusError(
      `A schedule's name comes first, and is ${SCHEDULE_NAMES}, as in: schedule add weekly example.com`,
    );
  if (list !== undefined && urls.length > 0) throw new CensusError('Give either URLs to crawl or --list.');
  // A settings file may have such keys, as for `check`. A flag may not.
  if (list !== undefined) refuseCrawlOnly(await givenSettings({ ...settingsFlags, config: undefined }));
  const settings = await (list === undefined ? settingsFromFlags(urls, settingsFlags) : givenSettings(settingsFlags));
  const schedule = await scheduleOnStack(remote, name, settings, { cron, timeZone, list });
  console.log(`Schedule ${name} runs next at these times (${schedule.timeZone}):`);
  for (const run of schedule.nextRuns) console.log(`  ${localTime(run, schedule.timeZone)}`);
  console.log(`Its newest report will be in ${schedule.latestReport}`);
  if (schedule.notifies) console.log('Its news goes to the notice topic and to the webhook.');
  if (settings.failOn !== undefined)
    console.log('--fail-on decides the verdict in each report, which "sitecensus show" gives. Notices tell only news.');
}

export async function list(flags: { remote: string; json?: boolean }): Promise<void> {
  const schedules = await new ApiClient(flags.remote).schedules();
  if (flags.json) return console.log(printableJson(schedules));
  if (schedules.length === 0) return console.log('There are no schedules.');
  console.log(
    inColumns([['NAME', 'CRON', 'TIME ZONE', 'NEXT RUN', 'START URL', 'LAST FIRING'], ...schedules.map(rowOf)]),
  );
}

export async function remove(name: string, flags: { remote: string }): Promise<void> {
  await new ApiClient(flags.remote).removeSchedule(name);
  console.log(`Schedule ${name} is removed. Its reports stay.`);
}

function rowOf(schedule: ApiReply<'Schedule'>): string[] {
  const { name, cron, timeZone, nextRuns, settings, list, lastStarted, lastSkipped } = schedule;
  const wasSkipped = lastSkipped !== undefined && lastSkipped.at > (lastStarted?.at ?? '');
  const last = wasSkipped ? `skipped: ${lastSkipped.because}` : (lastStarted?.crawlId ?? 'none yet');
  return [
    name,
    cron,
    timeZone,
    nextRuns[0] ? localTime(nextRuns[0], timeZone) : 'never',
    list ? nameOfList(list) : (settings.urls[0] ?? ''),
    last,
  ];
}

function localTime(instant: string, timeZone: string): string {
  const date = { weekday: 'short', day: 'numeric', month: 'short', year: 'numeric' } as const;
  return new Date(instant).toLocaleString('en-GB', { timeZone, ...date, hour: '2-digit', minute: '2-digit' });
}
