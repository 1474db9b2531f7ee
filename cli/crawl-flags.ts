import { type Command, InvalidArgumentError, Option } from 'commander';
import { CensusError } from '../shared/model/census-error.ts';
import { type SettingsInput, settingsSchema } from '../shared/settings/settings.ts';

/** The flags whose settings have another name. */
const SETTING_OF_FLAG: Record<string, string> = { word: 'words', header: 'headers', dropParam: 'dropParams' };
const SWITCHES = ['external', 'fragments', 'sitemap', 'store'];

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function number(text: string): number {
  if (!/^\d[\d_]*(\.\d+)?$|^\.\d+$/.test(text)) throw new InvalidArgumentError('It must be a number, 0 or more.');
  return Number(text.replaceAll('_', ''));
}

/** No flag has a default here: that would override the settings file. The defaults are in the schema. */
export function addSettingsFlags(command: Command): Command {
  return command
    .option('--word <word>', 'count a word or phrase in visible text (repeats)', collect)
    .option('--concurrency <n>', 'requests in flight per host (default: 8; fewer for other sites)', number)
    .option('--rate <n>', 'requests a second per host, evenly spaced', number)
    .option('--timeout <seconds>', 'deadline for one whole request (default: 30)', number)
    .option('--max-urls <n>', "request at most this many of the site's URLs (default: 1000000)", number)
    .option('--max-depth <n>', 'request nothing more than this many clicks from a start URL', number)
    .option('--max-time <seconds>', 'stop after this long, and report what is known', number)
    .option('--include <glob>', "request only the site's URLs that match (repeats)", collect)
    .option('--exclude <glob>', 'request no URL that matches (repeats)', collect)
    .option('--drop-param <glob>', "remove a query parameter from the site's links (repeats)", collect)
    .addOption(new Option('--order <order>', 'what to request first').choices(['breadth', 'depth', 'best']))
    .option('--focus <word>', 'crawl towards a topic, and store only pages that hold it (repeats)', collect)
    .option('--no-external', 'do not check links to other sites')
    .option('--no-fragments', 'do not check #fragments')
    .option('--no-sitemap', 'do not read sitemaps')
    .option('--no-store', 'do not keep the pages as WARC')
    .option('--ignore-robots', 'ignore the rules and the delay in robots.txt')
    .option('--header <header>', "send 'Name: value' to the start URLs' origins (repeats)", collect)
    .option('--user-agent <text>', 'the User-Agent header (default: sitecensus/<version>)')
    .addOption(new Option('--fail-on <what>', 'what gives exit 1 (default: dead)').choices(['dead', 'new', 'none']))
    .option('--config <file>', 'read settings from a YAML or JSON file; flags win');
}

export function headersFromFlags(lines: string[] = []): Record<string, string> {
  const headers = new Map<string, string>();
  for (const line of lines) {
    const [, name, value = ''] = /^\s*([^\s:]+)\s*:(.*)$/s.exec(line) ?? [];
    // The message does not repeat the line, which may be a secret.
    if (name === undefined) throw new CensusError("--header must look like 'Name: value'.");
    const key = name.toLowerCase();
    const earlier = headers.has(key) ? headers.get(key) + (key === 'cookie' ? '; ' : ', ') : '';
    headers.set(key, earlier + value.trim());
  }
  return Object.fromEntries(headers);
}

/** The settings file's values, overridden by the flags that were given. They are not checked yet. */
export async function settingsFromFlags(urls: string[], flags: Record<string, unknown>): Promise<SettingsInput> {
  const settings: Record<string, unknown> = {};
  if (typeof flags.config === 'string') {
    const { readSettingsFile } = await import('../shared/settings/settings-file.ts');
    Object.assign(settings, await readSettingsFile(flags.config));
  }
  for (const [flag, value] of Object.entries(flags)) {
    const key = SETTING_OF_FLAG[flag] ?? flag;
    // Commander sets a `--no-` switch to true when it is not given.
    if (!(key in settingsSchema.shape) || value === undefined || (SWITCHES.includes(flag) && value)) continue;
    settings[key] =
      key === 'headers' ? { ...(settings.headers as object), ...headersFromFlags(value as string[]) } : value;
  }
  if (urls.length > 0) settings.urls = urls;
  if (settings.urls === undefined)
    throw new CensusError('Give a URL or a folder to crawl, such as: sitecensus crawl example.com');
  return settings as SettingsInput;
}

/** What a user types for a setting. */
export function flagOfSetting(key: string): string {
  const flag = Object.keys(SETTING_OF_FLAG).find((name) => SETTING_OF_FLAG[name] === key) ?? key;
  return `--${flag.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}
