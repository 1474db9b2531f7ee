import * as z from 'zod';
import { CensusError } from '../model/census-error.ts';
import { isAcceptHeader, Redactor, type Secret } from '../url/redactor.ts';
import { findSecretParams } from '../url/secret-params.ts';
import { toStartUrl } from '../url/start-url.ts';
import { OPTIONS } from './options.ts';

type Key = keyof typeof OPTIONS;
export type SecretKey = { [K in Key]: (typeof OPTIONS)[K] extends { secret: true } ? K : never }[Key];

const shape = Object.fromEntries(Object.entries(OPTIONS).map(([key, { schema }]) => [key, schema]));
export const settingsSchema = z.strictObject(shape as { [K in Key]: (typeof OPTIONS)[K]['schema'] });

export type SettingsInput = z.input<typeof settingsSchema>;
type Order = NonNullable<SettingsInput['order']>;

/** Settings with every default filled in and every secret taken out, so they are safe to write anywhere. */
export type Settings = Omit<z.output<typeof settingsSchema>, SecretKey | 'order'> & { order: Order };

/** The secrets that requests carry. `headers` are by lower-case name. */
export interface Secrets extends Pick<z.output<typeof settingsSchema>, Exclude<SecretKey, 'notify'>> {
  /** `Authorization` values by origin, from the passwords in start URLs. */
  logins: Record<string, string>;
  params: Secret[];
}

/** A setting that is wrong. `key` is its name in the API and in settings files. */
export class SettingsError extends CensusError {
  constructor(
    readonly key: string,
    readonly problem: string,
  ) {
    super(`${key}: ${problem}`);
  }
}

export function hasSecrets(secrets: Secrets): boolean {
  return isLoggedIn(secrets) || Object.keys(secrets.headers).length > 0;
}

export function isLoggedIn({ headers, logins, params, password }: Secrets): boolean {
  if (password !== undefined) return true;
  return Object.keys(logins).length + params.length > 0 || !Object.keys(headers).every(isAcceptHeader);
}

/** Whether a crawl asks conditionally for what its baseline stored. A page for the browser is always asked for in full. */
export const reusesPages = ({ fresh, render }: Settings): boolean => !fresh && render !== 'always';

export function refuseBaseUrl({ baseUrl }: Pick<SettingsInput, 'baseUrl'>): void {
  if (baseUrl !== undefined) throw new SettingsError('baseUrl', 'is for a folder, which a stack cannot reach');
}

/** The options that may be written down, and the secret ones. */
export function splitSecrets<T extends Partial<SettingsInput>>(given: T): [Omit<T, SecretKey>, Pick<T, SecretKey>] {
  const isSecret = (key: string): boolean => key in OPTIONS && 'secret' in OPTIONS[key as Key];
  const part = (secret: boolean): T =>
    Object.fromEntries(Object.entries(given).filter(([key]) => isSecret(key) === secret)) as T;
  return [part(false), part(true)];
}

export interface ParsedSettings {
  settings: Settings;
  secrets: Secrets;
  loggedIn: boolean;
}

/** Checks settings and parts them from their secrets. Throws a `SettingsError`. Stored settings `lackSecrets`. */
export function parseSettings(input: unknown, { lackSecrets = false } = {}): ParsedSettings {
  const parsed = settingsSchema.safeParse(input);
  if (!parsed.success) throw describeIssue(parsed.error.issues);

  // Nothing that fetches pages gets the webhook.
  const [open, { notify, ...secret }] = splitSecrets(parsed.data);
  const { order = open.focus.length > 0 ? 'best' : 'breadth', ...rest } = open;
  if (rest.focus.length > 0 && order !== 'best') throw new SettingsError('order', 'a focused crawl needs "best"');
  if (rest.maxDepth !== undefined && order !== 'breadth') {
    throw new SettingsError('maxDepth', 'works in breadth order only');
  }

  if (rest.archive && !rest.store) throw new SettingsError('archive', 'needs the pages to be stored');

  // It is written into the report, where a password or a token must not be.
  if (/[?#]|^[^/]*(\/\/)?[^/]*@/.test(rest.baseUrl ?? ''))
    throw new SettingsError('baseUrl', 'must have no user name, password, query or fragment');

  const starts = rest.urls.flatMap((text) => toStartUrl(text) ?? []);
  const typed = [...new Set(starts.map(({ url }) => url))];
  const secrets = {
    ...secret,
    params: findSecretParams(typed),
    headers: Object.fromEntries(Object.entries(secret.headers).map(([name, value]) => [name.toLowerCase(), value])),
    logins: Object.fromEntries(starts.flatMap(({ url, login }) => (login ? [[new URL(url).origin, login]] : []))),
  };
  const settings = { ...rest, order, urls: typed, words: [...new Set(rest.words)] };
  if (rest.login !== undefined) settings.login = logInUrl(rest.login, typed[0] ?? '');
  if (rest.login === undefined && (secret.user ?? secret.password) !== undefined)
    throw new SettingsError('login', 'must name the page of the form that the user name and password are for');
  if (rest.login !== undefined && secret.password === undefined && !lackSecrets)
    throw new SettingsError(
      'login',
      'needs SITECENSUS_USER and SITECENSUS_PASSWORD, or the settings user and password',
    );
  return { settings: redactSettings(settings, new Redactor(secrets)), secrets, loggedIn: isLoggedIn(secrets) };
}

/** A path is on the first start URL's site. */
function logInUrl(typed: string, firstStart: string): string {
  const page = toStartUrl(typed.startsWith('/') ? (URL.parse(typed, firstStart)?.href ?? '') : typed);
  if (!page) throw new SettingsError('login', 'must be an http or https URL, or a path that starts with /');
  if (page.login || findSecretParams([page.url]).length > 0)
    throw new SettingsError('login', 'is written into the report, so it must hold no password or token');
  return page.url.replace(/#.*/s, '');
}

export function redactSettings(settings: Settings, { hideUrl }: Redactor): Settings {
  const { urls, include, exclude, accept, owners } = settings;
  return {
    ...settings,
    urls: [...new Set(urls.map(hideUrl))],
    include: include.map(hideUrl),
    exclude: exclude.map(hideUrl),
    accept: accept.map((entry) => ({ ...entry, url: hideUrl(entry.url), page: entry.page && hideUrl(entry.page) })),
    ...(owners && {
      owners: Object.fromEntries(Object.entries(owners).map(([name, patterns]) => [name, patterns.map(hideUrl)])),
    }),
  };
}

/** The setting `notify`. Throws a `SettingsError`. */
export function checkedWebhook(notify: unknown): string | undefined {
  const parsed = settingsSchema.pick({ notify: true }).safeParse({ notify });
  if (!parsed.success) throw describeIssue(parsed.error.issues);
  return parsed.data.notify;
}

function describeIssue(issues: z.core.$ZodIssue[]): SettingsError {
  // A misspelt key comes first: it is often why a required one seems to be missing.
  const unknown = issues.find((issue) => issue.code === 'unrecognized_keys');
  if (unknown?.path.length)
    return new SettingsError(String(unknown.path[0]), `an entry has no ${unknown.keys.join(', ')}`);
  if (unknown) return new SettingsError(unknown.keys.join(', '), 'is not a setting');
  const { path = [], message = '' } = issues[0] ?? {};
  const field = path[0] === 'accept' && path.length > 2 ? `${String(path[2])}: ` : '';
  return new SettingsError(String(path[0] ?? 'settings'), field + message.replace(/^Invalid (input|option): /, ''));
}
