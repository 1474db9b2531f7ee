import { type Command, Option as Flag, InvalidArgumentError } from 'commander';
import * as z from 'zod';
import { CensusError } from '../shared/model/census-error.ts';
import { inputTypes, isListOfChoices, OPTIONS, type Option } from '../shared/settings/options.ts';
import { SettingsError, type SettingsInput } from '../shared/settings/settings.ts';

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function collectChoices(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.trim().split(/\s*,\s*/)];
}

function numberOr(words: z.core.$ZodType | undefined, text: string): number | string {
  if (words instanceof z.ZodEnum && /^[a-z]/i.test(text)) return text.toLowerCase();
  if (!/^\d[\d_]*(\.\d+)?$|^\.\d+$/.test(text)) throw new InvalidArgumentError('It must be a number, 0 or more.');
  return Number(text.replaceAll('_', ''));
}

/** "Read sitemaps." is "read sitemaps", or "do not read sitemaps" for a `--no-` switch. */
function helpFrom(description: string, isNegated: boolean): string {
  const phrase = description.replace(/^[A-Z](?![A-Z])/, (capital) => capital.toLowerCase()).replace(/\.$/, '');
  return isNegated ? `do not ${phrase}` : phrase;
}

/** The flag only names the default. If it had one, that would override the settings file. */
function toFlag(usage: string, { schema, help }: Option): Flag {
  const flag = new Flag(usage);
  const types = inputTypes(schema);
  const list = types.find((type) => type instanceof z.ZodArray || type instanceof z.ZodRecord);
  const [type, other] = types;
  if (list) flag.argParser(isListOfChoices(list) ? collectChoices : collect);
  else if (type instanceof z.ZodNumber) flag.argParser((text) => numberOr(other, text));
  else if (type instanceof z.ZodEnum) flag.choices(type.options.map(String));

  const fallback = schema instanceof z.ZodDefault ? schema.def.defaultValue : undefined;
  const shown = [fallback].flat().filter((value) => typeof value === 'string' || typeof value === 'number');
  flag.description = help ?? helpFrom(schema.description ?? '', flag.negate);
  if (shown.length > 0) flag.description += ` (default: ${shown.join(',')})`;
  if (list) flag.description += ' (repeats)';
  return flag;
}

/** By the key of their setting. */
const FLAGS = new Map(
  Object.entries<Option>(OPTIONS).flatMap(([key, option]) => (option.flag ? [[key, toFlag(option.flag, option)]] : [])),
);

/** By setting: a command's own help for a flag, or `null` if it has no such flag. */
export type OwnHelp = Record<string, string | null>;

export function addSettingsFlags(command: Command, own: OwnHelp = {}): Command {
  for (const [key, flag] of FLAGS) {
    const description = own[key];
    if (description !== null)
      command.addOption(description ? Object.assign(Object.create(flag), { description }) : flag);
  }
  return command.option('--config <file>', 'read settings from a YAML or JSON file; flags win');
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

/** An empty variable is an unset one: CI systems set a missing secret that way. */
export const webhookFromEnvironment = (): string | undefined => process.env.SITECENSUS_NOTIFY?.trim() || undefined;

/** They have no flags: any user of a machine can read its command lines. */
export function accountFromEnvironment(): Pick<SettingsInput, 'user' | 'password'> {
  const { SITECENSUS_USER: user, SITECENSUS_PASSWORD: password } = process.env;
  // No form's field holds a line break, and a secret that was read from a file often ends in one.
  const given = Object.entries({ user: user?.trim(), password: password?.replace(/[\r\n]+$/, '') });
  return Object.fromEntries(given.filter(([, value]) => value));
}

/** Git Bash turns `/old` into `C:/Program Files/Git/old`, which as a pattern would match nothing, in silence. */
function refuseRewrittenPatterns(key: string, value: unknown): void {
  if (!['include', 'exclude', 'accept', 'login'].includes(key)) return;
  if ([value].flat().some((typed) => /^[a-z]:[/\\]/i.test(String(typed))))
    throw new SettingsError(key, 'is a path on a Windows disk. In Git Bash, set MSYS_NO_PATHCONV=1');
}

/** The settings file's values, overridden by the environment and the flags that were given. They are not checked yet. */
export async function givenSettings(flags: Record<string, unknown>): Promise<Partial<SettingsInput>> {
  const settings: Record<string, unknown> = {};
  if (typeof flags.config === 'string') {
    const { readSettingsFile } = await import('../shared/settings/settings-file.ts');
    Object.assign(settings, await readSettingsFile(flags.config));
  }
  settings.notify = webhookFromEnvironment() ?? settings.notify;
  for (const [key, flag] of FLAGS) {
    const value = flags[flag.attributeName()];
    // Commander sets a `--no-` switch to true when it is not given.
    if (value === undefined || (flag.negate && value)) continue;
    refuseRewrittenPatterns(key, value);
    settings[key] =
      key === 'headers' ? { ...(settings.headers as object), ...headersFromFlags(value as string[]) } : value;
  }
  return settings.login === undefined ? settings : { ...settings, ...accountFromEnvironment() };
}

export async function settingsFromFlags(urls: string[], flags: Record<string, unknown>): Promise<SettingsInput> {
  const settings = await givenSettings(flags);
  if (urls.length > 0) settings.urls = urls;
  if (settings.urls === undefined)
    throw new CensusError('Give a URL or a folder to crawl, such as: sitecensus crawl example.com');
  return settings as SettingsInput;
}

/** What a user types for a setting. */
export function flagOfSetting(key: string): string | undefined {
  return FLAGS.get(key)?.long;
}
