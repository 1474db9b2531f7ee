import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Key, pathToRegexp } from 'path-to-regexp';
import * as z from 'zod';
import { type Hosting, lineAt, type Route, type SettingsFile } from './hosting.ts';

// https://vercel.com/docs/project-configuration/vercel-json

const conditions = z.array(z.object({ type: z.string(), key: z.string().optional(), value: z.unknown().optional() }));
const conditional = { has: conditions.default([]), missing: conditions.default([]) };
const ruleSchema = z.object({
  source: z.string(),
  destination: z.string(),
  permanent: z.boolean().optional(),
  statusCode: z.int().optional(),
  ...conditional,
});
const routeSchema = z.object({
  src: z.string(),
  dest: z.string().optional(),
  status: z.int().optional(),
  headers: z.record(z.string(), z.string()).default({}),
  continue: z.boolean().optional(),
  ...conditional,
});
const list = z.array(z.unknown()).catch([]);
const fileSchema = z.object({
  cleanUrls: z.boolean().catch(false),
  trailingSlash: z.boolean().optional().catch(undefined),
  redirects: list,
  rewrites: list,
  routes: list,
});

type Conditional = Pick<z.infer<typeof ruleSchema>, 'has' | 'missing'>;
type Made = Omit<Route, 'file' | 'line'> & Partial<Conditional>;

const forced = (pattern: string, to: string): Made => ({ pattern, to, status: 308, isForced: true });

/** The redirects that bring each URL to its one spelling. */
function spellingRules(cleanUrls: boolean, trailingSlash: boolean | undefined): Made[] {
  const slash = trailingSlash ? '/' : '';
  const clean = [
    forced('^/index(?:\\.html)?/?$', '/'),
    forced('^/(.+)/index(?:\\.html)?/?$', `/$1${slash}`),
    forced('^/(.+)\\.html/?$', `/$1${slash}`),
  ];
  const slashed = trailingSlash
    ? [forced('^(?!/\\.well-known/)(.*/[^/.]+)$', '$1/'), forced('^(.*\\.\\w+)/$', '$1')]
    : [forced('^(/.+)/$', '$1')];
  return [...(cleanUrls ? clean : []), ...(trailingSlash === undefined ? [] : slashed)];
}

function fromRule(given: unknown, isRedirect: boolean): Made {
  const { source, destination, permanent = true, statusCode, has, missing } = ruleSchema.parse(given);
  const keys: Key[] = [];
  const pattern = pathToRegexp(source, keys, { strict: true, sensitive: true, delimiter: '/' }).source;
  const to = destination.replace(/:(\w+)(?:\([^)]*\))?(?:[*+]|\?(?=[/#]|$))?/g, (written, name) => {
    const group = keys.findIndex((key) => key.name === name) + 1;
    return group > 0 ? `$${group}` : written;
  });
  const usual = isRedirect ? (permanent ? 308 : 307) : 200;
  return { pattern, to, status: statusCode ?? usual, isForced: isRedirect, has, missing };
}

/** An entry of the older list `routes`. `null` if it only adds headers. */
function fromRoute(given: unknown, isForced: boolean): Made | null {
  const { src, dest, status, headers, has, missing, continue: goesOn } = routeSchema.parse(given);
  const location = Object.entries(headers).find(([name]) => /^location$/i.test(name))?.[1];
  const to = location ?? dest;
  if (goesOn || (to === undefined && status === undefined)) return null;
  const pattern = new RegExp(`^(?:${src})$`).source;
  return { pattern, to: to?.replace(/^(?!\/|https?:)/, '/') ?? '', status: status ?? 200, isForced, has, missing };
}

/** An ordinary visitor is taken to have none of the headers and cookies that rules ask about. `null` if it is not for one. */
function forVisitors({ has = [], missing = [], ...route }: Made, host: string): Omit<Route, 'file' | 'line'> | null {
  const patternOf = (value: unknown): string => new RegExp(`^(?:${typeof value === 'string' ? value : '.*'})$`).source;
  const isMet = ({ type, value }: (typeof has)[0]): boolean =>
    type === 'host' && typeof value === 'string' && new RegExp(patternOf(value)).test(host);
  if (has.some((one) => one.type !== 'query' && !isMet(one)) || missing.some(isMet)) return null;
  const query = [...has, ...missing].filter(({ type }) => type === 'query');
  return {
    ...route,
    query: query.map((one) => ({ key: one.key ?? '', value: patternOf(one.value), isWanted: has.includes(one) })),
  };
}

/** `url` is the folder's address. A rule that Vercel would refuse gets a note. */
export function vercelHosting(
  { file, text, data, folder }: SettingsFile,
  url: string,
  notes: Set<string>,
): Hosting['vercel'] {
  const { cleanUrls, trailingSlash, redirects, rewrites, routes: listed } = fileSchema.parse({ ...(data as object) });
  const routes: Route[] = spellingRules(cleanUrls, trailingSlash).map((route) => ({ ...route, file, line: 1 }));
  const add = (rules: unknown[], name: string, make: (rule: unknown, position: number) => Made | null): void => {
    let offset = text.indexOf(`"${name}"`);
    for (const [position, rule] of rules.entries()) {
      const { source, src } = { ...(rule as Record<string, unknown>) };
      offset = Math.max(offset, text.indexOf(JSON.stringify(source ?? src ?? '\0'), offset));
      const line = lineAt(text, offset);
      try {
        const made = make(rule, position);
        const route = made && forVisitors(made, new URL(url).hostname);
        if (route) routes.push({ ...route, file, line });
      } catch {
        notes.add(`${file}:${line} is ignored: it lacks a source or a destination, or its pattern is not valid.`);
      }
    }
  };
  const isStage = (route: unknown): boolean => 'handle' in Object(route);
  const firstStage = listed.findIndex(isStage);
  add(redirects, 'redirects', (rule) => fromRule(rule, true));
  add(listed, 'routes', (route, at) => (isStage(route) ? null : fromRoute(route, firstStage < 0 || at < firstStage)));
  add(rewrites, 'rewrites', (rule) => fromRule(rule, false));
  const hasFunctions = existsSync(join(folder, 'api'));
  return { routes, hasCleanUrls: cleanUrls, dropsSlash: trailingSlash === false, hasFunctions };
}
