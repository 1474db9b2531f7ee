import { ListError } from '../read/list/list-input.ts';
import { type Check, parseCheck, refuseCrawlOnly } from '../read/list/parse-check.ts';
import { failPolicyOf } from '../report/fail-on.ts';
import {
  type ParsedSettings,
  parseSettings,
  refuseBaseUrl,
  type Settings,
  SettingsError,
} from '../settings/settings.ts';
import { withoutWww } from '../url/url-parts.ts';
import type { Ceilings } from './deployment.ts';

/** One URL's tries and waits must fit in one invocation of 900 s. */
const LONGEST_TIMEOUT = 120;
/** The locks are taken in one DynamoDB transaction, which holds 100 items. */
const MOST_HOSTS = 50;
const PATH = /^\s*([./\\~]|file:|[a-z]:[/\\])/i;

/** Checks a request against the stack's limits. Throws a `SettingsError`. */
export function admit(input: object, ceilings: Ceilings): ParsedSettings {
  if ([Reflect.get(input, 'urls')].flat().some((start) => typeof start === 'string' && PATH.test(start))) {
    const why = ceilings.isLocal ? 'only the command reads' : 'a stack cannot reach';
    throw new SettingsError('urls', `names a folder or a file, which ${why}. Give a URL`);
  }
  const { settings, ...rest } = parseSettings(input);
  if (settings.quiet === false) throw new SettingsError('quiet', 'cannot be false: a stack tells only news');
  failPolicyOf(settings);
  refuseBaseUrl(settings);
  const { canRender, isLocal, ...limits } = ceilings;
  if (settings.render === 'always' && !canRender) {
    throw new SettingsError('render', '"always" needs a browser, and this stack has none. Deploy it with render: true');
  }
  for (const [key, most] of Object.entries(isLocal ? {} : { ...limits, timeout: LONGEST_TIMEOUT })) {
    if (Reflect.get(input, key) > most) throw new SettingsError(key, `must be at most ${most} on this stack`);
  }
  if (lockedHosts(settings.urls).length > MOST_HOSTS) {
    throw new SettingsError('urls', `must be on at most ${MOST_HOSTS} hosts`);
  }
  return { settings: underCeilings(settings, ceilings), ...rest };
}

/** The same for a request that may have a list in the place of start URLs. */
export function admitRequest(
  { list, ...input }: { list?: unknown },
  ceilings: Ceilings,
): ParsedSettings & Partial<Check> {
  if (list === undefined) return admit(input, ceilings);
  if ('urls' in input) throw new SettingsError('urls', 'cannot be given with a list');
  refuseCrawlOnly(input);
  try {
    return parseCheck(list, input, (settings) => admit(settings, ceilings));
  } catch (error) {
    throw error instanceof ListError ? new SettingsError('list', error.message) : error;
  }
}

export function underCeilings(settings: Settings, ceilings: Ceilings): Settings {
  return {
    ...settings,
    maxUrls: Math.min(settings.maxUrls, ceilings.maxUrls),
    maxTime: Math.min(settings.maxTime ?? Infinity, ceilings.maxTime),
  };
}

/** A host and its `www.` twin are nearly always one server, so they share a lock. */
export function lockedHosts(startUrls: string[]): string[] {
  return [...new Set(startUrls.map((url) => withoutWww(new URL(url).host)))].sort();
}
