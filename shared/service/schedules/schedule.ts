import type { UrlList } from '../../model/url-list.ts';
import {
  hasSecrets,
  type ParsedSettings,
  parseSettings,
  type SecretKey,
  type Secrets,
  type Settings,
  SettingsError,
  type SettingsInput,
  splitSecrets,
} from '../../settings/settings.ts';
import { admitRequest } from '../admission.ts';
import type { ApiReply } from '../api/api-format.ts';
import type { Ceilings } from '../deployment.ts';
import { parseCron, toSchedulerExpression } from './cron.ts';

/** With a time after it, a name must still make a crawl id, and an execution's name. */
export const SCHEDULE_NAME = /^[A-Za-z0-9][\w-]{0,39}$/;
export const SCHEDULE_NAMES = '1 to 40 letters, digits, "-" or "_"';
/** A Scheduler target's input may have 256 KB. */
const LARGEST_INPUT = 250_000;

/** A recurring audit. It is written into its Scheduler target, so it holds no secret. */
export interface Schedule {
  name: string;
  cron: string;
  /** A trial's schedule fires only at this time, and has no cron line. */
  onceAt?: string;
  timeZone: string;
  /** As given, so that defaults follow the deployed version. */
  settings: Omit<SettingsInput, SecretKey>;
  /** If it checks a list. The one start URL then only names the site. */
  list?: UrlList;
  /** Its crawls send headers, passwords or secret parameters. */
  loggedIn: boolean;
  managedBy: 'api' | 'stack';
}

/** What the scheduler can't or must not hold about a schedule. */
export interface ScheduleState extends Pick<ApiReply<'Schedule'>, 'lastStarted' | 'lastSkipped'> {
  sealedSecrets?: Uint8Array | null;
  /** Those are only `Accept` headers, or the secret parameters of a list's rows, which make no log-in. */
  isAnonymous?: boolean;
  sealedWebhook?: Uint8Array | null;
  /** The crawl that the next one is compared with. */
  baseline?: { crawlId: string; complete: boolean } | null;
}

/** What Scheduler sends at each firing. */
export interface Firing {
  schedule: Schedule;
  scheduledTime: string;
}

/** Checks a schedule, and parts it from its secrets. Throws a `SettingsError`. */
export function defineSchedule(
  name: string,
  request: object,
  managedBy: Schedule['managedBy'],
  ceilings: Ceilings,
): { schedule: Schedule; admitted: ParsedSettings } {
  if (!SCHEDULE_NAME.test(name)) throw new SettingsError('name', `must be ${SCHEDULE_NAMES}`);
  if (typeof Reflect.get(request, 'baseline') === 'string')
    throw new SettingsError('baseline', "is the schedule's own last run, or false for none");
  const { cron, timeZone = 'UTC', ...audit } = request as { cron?: unknown; timeZone?: unknown; list?: unknown };
  const admitted = admitRequest(audit, ceilings);
  const { settings, secrets, list } = admitted;
  if (typeof cron !== 'string' || cron.length > 1000) {
    throw new SettingsError('cron', 'must be a five-field cron line, such as "0 6 * * 1"');
  }
  toSchedulerExpression(parseCron(cron));
  const { list: _, ...given } = audit;
  const [open] = splitSecrets(given as SettingsInput);
  const { sitemap, documents, render, failOn } = settings;
  // A firing takes the settings for a crawl's, so those of a check must be spelt out.
  const ofCheck = list && { baseUrl: undefined, sitemap, documents, render, failOn };
  const schedule = {
    name,
    cron: cron.trim(),
    timeZone: zoneNamed(timeZone),
    settings: redactedLike({ ...open, ...ofCheck }, settings),
    list,
    loggedIn: hasSecrets(secrets),
    managedBy,
  };
  if (list && Buffer.byteLength(toSchedulerTerms(schedule).input) > LARGEST_INPUT) {
    throw new SettingsError('list', `must fit a schedule's ${LARGEST_INPUT} bytes as whole URLs. Split it`);
  }
  return { schedule, admitted };
}

/** A schedule as any release stored it. The first left secret parameters in its settings, and they are taken out here. */
export function loadSchedule(stored: Schedule): { schedule: Schedule; settings: Settings; params: Secrets['params'] } {
  const { settings, secrets } = parseSettings(stored.settings, { lackSecrets: true });
  const schedule = { ...stored, settings: redactedLike(stored.settings, settings) };
  return { schedule, settings, params: secrets.params };
}

/** The settings as they were given, but for those that may have held a secret parameter. */
function redactedLike(given: Schedule['settings'], { urls, include, exclude, accept }: Settings): Schedule['settings'] {
  return {
    ...given,
    urls,
    ...(given.include && { include }),
    ...(given.exclude && { exclude }),
    ...(given.accept && { accept }),
  };
}

export function toSchedulerTerms(schedule: Schedule): { expression: string; input: string } {
  const { onceAt, cron } = schedule;
  // Scheduler fills in its keywords anywhere in the input, so the user's own text must not spell one.
  const definition = JSON.stringify(schedule).replaceAll('<', '\\u003c');
  return {
    expression: onceAt ? `at(${onceAt.slice(0, 19)})` : toSchedulerExpression(parseCron(cron)),
    input: `{"scheduledTime":"<aws.scheduler.scheduled-time>","schedule":${definition}}`,
  };
}

function zoneNamed(typed: unknown): string {
  const problem = new SettingsError('timeZone', 'must be a name from the IANA database, such as "Europe/Berlin"');
  // Newer versions of Node.js take offsets too, which Scheduler doesn't.
  if (typeof typed !== 'string' || !/^[a-z]/i.test(typed)) throw problem;
  try {
    const known = new Intl.DateTimeFormat('en', { timeZone: typed }).resolvedOptions().timeZone;
    // Intl fixes letter case, but it also swaps some names for older ones, as Asia/Kolkata for Asia/Calcutta.
    const isSpeltRight = /^([A-Z][a-z_]+\/)+[A-Z][a-z]\w+$/.test(typed) && known.toLowerCase() !== typed.toLowerCase();
    return isSpeltRight ? typed : known;
  } catch {
    throw problem;
  }
}
