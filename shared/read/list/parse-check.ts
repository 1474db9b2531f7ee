import { keptFragment, keptUrl } from '../../model/link-list.ts';
import type { ListRow, UrlList } from '../../model/url-list.ts';
import {
  isLoggedIn,
  parseSettings,
  redactSettings,
  type Secrets,
  type Settings,
  SettingsError,
  type SettingsInput,
} from '../../settings/settings.ts';
import { isSameSite } from '../../url/mount.ts';
import { Redactor } from '../../url/redactor.ts';
import { Scope } from '../../url/scope.ts';
import { findSecretParams } from '../../url/secret-params.ts';
import { toStartUrl } from '../../url/start-url.ts';
import { hostOf, originOf, targetOf } from '../../url/url-parts.ts';
import { isMistyped } from '../mistyped-link.ts';
import { ListError, listInputSchema, MOST_ROWS, type TypedRow, type TypedRows } from './list-input.ts';
import { readListText } from './read-list.ts';
import { tooManyRows } from './table.ts';
import { isBareHost, isMeantAsUrl, isUrlCell } from './url-cells.ts';

const LINES_NAMED = 5;
const FAIL_ON = 'dead,wrong-target';
/** What steers a crawl means nothing to a check, so a settings file can serve both. */
const NO_CRAWL = {
  sitemap: false,
  documents: false,
  order: 'breadth',
  focus: [],
  maxDepth: undefined,
  expect: undefined,
  archive: undefined,
  baseUrl: undefined,
};

/** The settings that a check has no use for. `baseUrl` has another meaning there. */
export const CRAWL_ONLY = Object.keys(NO_CRAWL).filter((key) => key !== 'baseUrl');

export function refuseCrawlOnly(given: object): void {
  const steering = CRAWL_ONLY.find((key) => key in given);
  if (steering) throw new SettingsError(steering, 'steers a crawl, and a list is only checked');
}

export type CheckSettings = Omit<SettingsInput, 'urls'>;

export interface Check {
  settings: Settings;
  secrets: Secrets;
  loggedIn: boolean;
  list: UrlList;
}

interface Address {
  url: string;
  fragment: string;
  login: string | null;
}

const isPath = (cell: string): boolean => /^\/(?!\/)/.test(cell);

/** `origin` is where a path leads. */
function addressOf(cell: string, origin = ''): Address | null {
  if ((!isUrlCell(cell) && !isBareHost(cell)) || /^https?:\/\/https?\b:?\//i.test(cell)) return null;
  const start = toStartUrl(isPath(cell) ? origin + cell : cell.replace(/^\/\//, ''));
  if (!start) return null;
  const hash = cell.includes('#') ? new URL(cell.slice(cell.indexOf('#')), start.url).hash : '';
  return { ...start, fragment: keptFragment(hash.slice(1)) };
}

/** What is no URL can't be taken apart, so all goes that could be a password or a parameter. */
const withoutSecrets = (cell: string): string =>
  cell
    .replace(/^([a-z]*[ :;.,]*[/\\]{2})?.*@/is, '$1')
    .replace(/[?#].*/s, '')
    .slice(0, 200);

function typedList(given: unknown): Pick<UrlList, 'file' | 'notes'> & TypedRows {
  const { data, error } = listInputSchema.safeParse(given);
  const [issue] = error?.issues ?? [];
  if (!data) throw new SettingsError('list', `${issue?.path.join('.')} ${issue?.message}`.trim());
  const { file, text, notes = [] } = data;
  const typed = data.rows?.map((row, index) => ({
    line: index + 1,
    ...(typeof row === 'string' ? { url: row } : row),
  }));
  const { rows, site = data.site }: TypedRows = typed ? { rows: typed } : readListText({ file }, text ?? '');
  if (site !== undefined && !addressOf(site)) throw new SettingsError('list', 'site must be an http or https URL');
  if (rows.length > MOST_ROWS) throw tooManyRows({ file });
  return {
    file,
    notes,
    site,
    rows: rows.map(({ url, target, line }) => ({ line, url: url.trim(), target: target?.trim() })),
  };
}

/** The origin of rows that are paths: that of `baseUrl`, of the list's site, or else of the first row that has one. */
function originOfPaths({ file, rows, site }: ReturnType<typeof typedList>, baseUrl: unknown): string {
  const base = typeof baseUrl === 'string' ? toStartUrl(baseUrl) : null;
  if (baseUrl !== undefined && !base) throw new SettingsError('baseUrl', 'must be an http or https URL');
  const full = base ?? addressOf(site ?? rows.find(({ url }) => !isPath(url) && addressOf(url))?.url ?? '');
  const path = rows.find(({ url }) => isPath(url));
  if (!full && path) throw new ListError({ file }, 'this is a path; name its site with --base-url', path.line);
  return full ? originOf(full.url) : '';
}

/** With `baseUrl`, what names the list's site is asked at `origin`. A password stays with the host that it was for. */
function moverTo(origin: string, site: Address | null): (address: Address | null) => Address | null {
  return (address) => {
    if (!address || !site || !isSameSite(address.url, site.url) || originOf(address.url) === origin) return address;
    return { ...address, url: origin + targetOf(address.url), login: null };
  };
}

function leftOutNote(lines: number[]): string[] {
  if (lines.length === 0) return [];
  const more = lines.length > LINES_NAMED ? ` and ${lines.length - LINES_NAMED} more` : '';
  return [
    `Left out of the list, for holding no http or https URL: line ${lines.slice(0, LINES_NAMED).join(', ')}${more}.`,
  ];
}

/** Each row once. One that has no target adds nothing to one that has. */
function distinct(rows: ListRow[]): ListRow[] {
  const keyOf = ({ url, fragment = '' }: ListRow): string => `${url}#${fragment}`;
  const seen = new Set(rows.filter(({ target }) => target).map(keyOf));
  return rows.filter((row) => seen.size < seen.add(keyOf(row) + (row.target ? ` ${row.target}` : '')).size);
}

/**
 * Checks a list and the settings to check it with, and parts both from their secrets. The site is the one that the list names,
 * or else the first row's host. Its `/` stands as the start URL. Throws a `ListError` or a `SettingsError`.
 */
export function parseCheck(
  given: unknown,
  input: CheckSettings,
  parse: (input: object) => ReturnType<typeof parseSettings> = parseSettings,
): Check {
  const typed = typedList(given);
  const { file } = typed;
  const origin = originOfPaths(typed, input.baseUrl);
  const first = typed.rows.find(({ url }) => addressOf(url, origin));
  const named = first ? addressOf(typed.site ?? first.url, origin) : null;
  const moved = moverTo(origin, input.baseUrl === undefined ? null : named);
  const read = typed.rows.map((row) => ({ ...row, from: moved(addressOf(row.url, origin)) }));
  const site = moved(named);
  if (!site) throw new ListError({ file }, 'it holds no URL; give one a line, or a CSV file with a column of them');

  const { settings, secrets } = parse({
    ...input,
    ...NO_CRAWL,
    // A check follows no links, so it has little use for a browser.
    render: input.render ?? 'never',
    failOn: input.failOn ?? FAIL_ON,
    urls: [`${originOf(site.url)}/`],
  });
  if (settings.failOn === 'new') settings.failOn = `new,${FAIL_ON}`;
  const scope = new Scope({ settings, loggedIn: false }, [hostOf(site.url)]);
  const write = ({ url, fragment }: Address): string => scope.dropParams(url) + (fragment && `#${fragment}`);
  const pairs = read.flatMap(({ line, from, target }) => {
    if (!from) return [];
    const to = target ? moved(addressOf(target, originOf(from.url))) : undefined;
    if (to === null) throw new ListError({ file }, 'its target is no valid URL, and no path that starts with /', line);
    if (from.login && isSameSite(from.url, site.url)) secrets.logins[originOf(from.url)] ??= from.login;
    return { line, from: write(from), to: to && write(to), isPath: isPath(target ?? '') };
  });

  // A fragment can hold parameters too.
  const written = pairs
    .flatMap(({ from, to }) => (to ? [from, to] : from))
    .map((url) => url.replace('#', /\?.*#/.test(url) ? '&' : '?'));
  const params = new Map(
    findSecretParams(written).map((param) => [`${param.origin} ${param.name} ${param.value}`, param]),
  );
  const all = { ...secrets, params: [...params.values()] };
  const redactor = new Redactor(all);
  const safe = redactor.hideUrl;
  const rows = pairs.map(({ line, from, to, isPath }): ListRow => {
    const [url = '', fragment] = from.split(/#(.*)/);
    return {
      line,
      url: keptUrl(safe(url)),
      fragment: fragment && redactor.hide(fragment),
      target: to && keptUrl(isPath ? targetOf(safe(to)) : safe(to)),
    };
  });

  const others = read.filter(({ from }) => !from);
  const isMalformed = ({ url }: TypedRow): boolean => isMeantAsUrl(url) || (!/^mailto:/i.test(url) && isMistyped(url));
  return {
    settings: redactSettings(settings, redactor),
    // A row's secret parameter opens that row alone, so it is no log-in.
    loggedIn: isLoggedIn(secrets),
    secrets: all,
    list: {
      file,
      baseUrl: input.baseUrl && origin,
      rows: distinct(rows.sort((a, b) => a.line - b.line)),
      malformed: others.filter(isMalformed).map(({ line, url }) => ({ line, url: withoutSecrets(url) })),
      notes: [...typed.notes, ...leftOutNote(others.filter((row) => !isMalformed(row)).map(({ line }) => line))],
    },
  };
}
