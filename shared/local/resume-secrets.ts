import { CensusError } from '../model/census-error.ts';
import { parseSettings, type Secrets, type SettingsInput } from '../settings/settings.ts';
import { PLACEHOLDER } from '../url/secret-params.ts';
import type { LocalSpec } from './local-run.ts';

/** `urls` are the start URLs as they were first given, for their secret parameters and passwords. */
export type GivenAgain = Partial<Pick<SettingsInput, 'headers' | 'urls' | 'user' | 'password'>>;

export function needsOf({ headers, logins, params }: Secrets): LocalSpec['needs'] {
  return { headers: Object.keys(headers), logins: Object.keys(logins), params: params.map(({ name }) => name) };
}

/** The secrets to resume with. Throws a `CensusError` unless they match those that the crawl began with. */
export function secretsGivenAgain(
  { settings, needs, loggedIn }: LocalSpec,
  { urls = [], headers, user, password }: GivenAgain,
): Secrets {
  const { login } = settings;
  if (login !== undefined && password === undefined)
    throw new CensusError('This crawl was logged in by a form. Set SITECENSUS_USER and SITECENSUS_PASSWORD again.');
  const form = login !== undefined && { login, user, password };
  const given = parseSettings({ urls: urls.length > 0 ? urls : settings.urls, headers, ...form });
  const { secrets } = given;
  const withSecret = (starts: string[]): string => starts.filter((url) => PLACEHOLDER.test(url)).join(' ');
  if (!given.settings.urls.every((url) => settings.urls.includes(url)))
    throw new CensusError(`Give only the URLs that this crawl began with, in order: ${settings.urls.join(' ')}`);
  if (secrets.params.length < needs.params.length) {
    const names = [...new Set(needs.params)].join(', ');
    throw new CensusError(
      `This crawl was logged in. After the folder, give again with ${names}: ${withSecret(settings.urls)}`,
    );
  }

  const lostLogins = needs.logins.filter((origin) => !(origin in secrets.logins));
  const needed = new Set([...needs.headers, ...(lostLogins.length > 0 ? ['authorization'] : [])]);
  const missing = [...needed].filter((name) => !(name in secrets.headers));
  if (missing.length > 0)
    throw new CensusError(`This crawl had headers. Give --header again for: ${missing.join(', ')}.`);
  if (given.loggedIn && !loggedIn)
    throw new CensusError('This crawl began without a log-in, so it must go on without.');
  if (needs.headers.includes('authorization') || lostLogins.length === 0) return secrets;

  // A password that came in one start URL is for that origin alone.
  const { authorization = '', ...others } = secrets.headers;
  const logins = Object.fromEntries(lostLogins.map((origin) => [origin, authorization]));
  return { ...secrets, headers: others, logins: { ...secrets.logins, ...logins } };
}
