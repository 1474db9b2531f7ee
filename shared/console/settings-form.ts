import * as z from 'zod';
import type { StoredReport } from '../format/report-format.ts';
import { reasonName } from '../report/wording.ts';
import { inputTypes, OPTIONS, type Option } from '../settings/options.ts';
import { parseSettings, type Settings } from '../settings/settings.ts';

/** One option, as a field of the settings form. */
export interface Field {
  key: string;
  label: string;
  help: string;
  kind: 'text' | 'number' | 'switch' | 'choice' | 'list' | 'headers';
  /** A number may have some too, such as `auto`. */
  choices: string[];
  /** What holds if it is left empty. */
  initial?: unknown;
  isSecret: boolean;
}

/** These have screens of their own, or mean nothing to a console's runs. */
const NOT_IN_FORM = ['accept', 'owners', 'baseUrl', 'quiet'];

/** Where an option's key is no editor's word. Any other option is labelled by its key. */
const LABELS: Record<string, string> = {
  urls: 'Start addresses',
  words: 'Words to count',
  include: 'Crawl only',
  exclude: 'Leave out',
  external: 'Links to other sites',
  store: 'Store pages',
  login: 'Log-in page',
  user: 'User name',
  expect: 'Expected text',
  notify: 'Webhook',
  concurrency: 'Requests at once',
  rate: 'Requests a second',
  maxUrls: 'Most URLs',
  maxDepth: 'Most clicks',
  maxTime: 'Time limit',
  maxFileMb: 'Largest file to archive',
  maxArchiveMb: 'Largest archive',
  focus: 'Topic',
  fresh: 'Download everything again',
  dropParams: 'Parameters to drop',
  render: 'Use a browser',
  baseline: 'Compare with the last run',
  ignoreRobots: 'Ignore robots.txt',
};

function kindOf(type: z.core.$ZodType | undefined): Field['kind'] {
  if (type instanceof z.ZodArray) return 'list';
  if (type instanceof z.ZodRecord) return 'headers';
  if (type instanceof z.ZodBoolean) return 'switch';
  if (type instanceof z.ZodEnum) return 'choice';
  return type instanceof z.ZodNumber ? 'number' : 'text';
}

function fieldOf([key, { schema, flag, help, secret }]: [string, Option]): Field {
  const types = inputTypes(schema);
  const type = types.find((one) => one instanceof z.ZodNumber) ?? types.at(-1);
  const isNegated = flag?.startsWith('--no-');
  return {
    key,
    label: LABELS[key] ?? reasonName(key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)),
    help:
      isNegated && help
        ? `If off: ${help}.`
        : (schema.description ?? '').replace(/^Globs (.*)\.$/, 'Patterns $1, in which * stands for any text.'),
    kind: kindOf(type),
    choices: types.flatMap((one) => (one instanceof z.ZodEnum ? one.options.map(String) : [])),
    initial: schema.safeParse(undefined).data ?? (isNegated || undefined),
    isSecret: secret === true,
  };
}

export const FIELDS: Field[] = Object.entries<Option>(OPTIONS)
  .filter(([key]) => !NOT_IN_FORM.includes(key))
  .map(fieldOf);

/** The field that does what a flag does. `--start` gives a crawl's start URLs again. */
const fieldWith = (flag: string): Field | undefined =>
  FIELDS.find(({ key }) => (key === 'urls' ? '--start' : Reflect.get(OPTIONS, key).flag?.split(' ')[0]) === flag);

/** A message names the command's flags. A console's user has the fields under Settings in their place. */
export function inSettingsWords(message: string): string {
  return message.replace(/"[^"]*"|(?<=^|\s)--[a-z-]+/g, (flag, at) => {
    const field = fieldWith(flag);
    if (!field) return flag;
    return `${at === 0 ? 'The' : 'the'} setting “${field.label}”${flag.startsWith('--no-') ? ' turned off' : ''}`;
  });
}

/** The settings of a report of any release, without the secret parameters that the first one wrote. */
export function settingsIn({ settings, startUrls }: StoredReport): Settings {
  const known = Object.entries(settings).filter(([key]) => key in OPTIONS);
  const { accept = [], owners, ...rest } = Object.fromEntries(known);
  const parsed = parseSettings({ ...rest, urls: startUrls }, { lackSecrets: true }).settings;
  return { ...parsed, accept, owners } as Settings;
}

/** What a user would have to give to run as a report's run did. Its site's acceptances are not among that. */
export function givenIn(report: StoredReport): Record<string, unknown> & { urls: string[] } {
  const { urls, owners: _, quiet: __, ...all } = settingsIn(report);
  const settings = { ...all, accept: all.accept.filter(({ since }) => !since) };
  const { settings: plain } = parseSettings({ urls });
  const isGiven = ([key, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(Reflect.get(plain, key));
  return { urls, ...Object.fromEntries(Object.entries(settings).filter(isGiven)) };
}
