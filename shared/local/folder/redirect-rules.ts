import { isUnder, targetWithin } from '../../url/mount.ts';
import { pathOf, queryOf } from '../../url/url-parts.ts';
import type { Place, WrittenRule } from './hosting/hosting.ts';

/** Its paths are from the folder's top. */
interface Rule extends Place {
  order: number;
  from: string[];
  /** The parameters that a request must have, each with its value or a placeholder. */
  query: [string, string][];
  to: string;
  status: number;
  isForced: boolean;
}

/** A rule with its placeholders filled in. `to` is a path from the folder's top, or a URL. */
export type Match = Pick<Rule, keyof Place | 'to' | 'status'>;

/** A rule with one of these is not for every visitor. */
const CONDITION = /^(country|language|role|cookie)=/i;
const isUrl = (text: string): boolean => /^https?:\/\//.test(text);
const bare = (url: string): string => url.replace(/^https?:\/\/(www\.)?/, '');
/** A slash at the end makes no difference. */
const segmentsOf = (path: string): string[] => path.replace(/\/$/, '').split('/');
const isWildcard = (segment: string): boolean => segment.startsWith(':') || segment.endsWith('*');

/** A request's query is passed on, unless the destination has its own. */
export const withQuery = (to: string, query: string): string =>
  to.includes('?') ? to : to.replace(/#|$/, (end) => query + end);

export function rulesInRedirects(text: string, file: string): WrittenRule[] {
  return text.split('\n').flatMap((line, index) => {
    const words = line.replace(/(^|\s)#.*/s, '').match(/\S+/g);
    return words ? { file, line: index + 1, words } : [];
  });
}

/** Netlify's rules: https://docs.netlify.com/manage/routing/redirects/redirect-options/ */
export class RedirectRules {
  /** The lines that Netlify would not obey. */
  readonly mistakes: (Place & { problem: string })[] = [];
  /** For each rule, a request that it matches. */
  readonly samples: string[] = [];
  /** Sites have thousands of rules, so each is kept under the part of its path before any wildcard. */
  private readonly byPrefix = new Map<string, Rule[]>();

  constructor(
    written: WrittenRule[],
    private readonly base: string,
  ) {
    for (const [order, { words, ...place }] of written.entries()) {
      const rule = this.parse(words);
      if (typeof rule === 'string') this.mistakes.push({ ...place, problem: rule });
      else if (rule) this.add({ ...rule, ...place, order });
    }
  }

  /** The first rule that applies to a path and query. Where a file exists, only one with `!` does. */
  match(target: string, isShadowed: boolean): Match | null {
    if (this.byPrefix.size === 0) return null;
    const url = this.base + target.slice(1);
    const [path, query] = [target.slice(0, target.length - queryOf(url).length), queryOf(url)];
    const segments = segmentsOf(path);
    const rules = segments.flatMap((_, index) => this.byPrefix.get(segments.slice(0, index + 1).join('/')) ?? []);
    for (const rule of rules.sort((a, b) => a.order - b.order)) {
      const values = isShadowed && !rule.isForced ? null : valuesOf(rule, path, new URLSearchParams(query));
      if (!values) continue;
      const to = rule.to.replace(/:\w+/g, (name) => values.get(name) ?? name);
      return { ...rule, to: rule.query.length > 0 ? to : withQuery(to, query) };
    }
    return null;
  }

  private add(rule: Rule): void {
    const wildcard = rule.from.findIndex(isWildcard);
    const prefix = rule.from.slice(0, wildcard < 0 ? undefined : wildcard).join('/');
    const rules = this.byPrefix.get(prefix) ?? [];
    this.byPrefix.set(prefix, rules);
    rules.push(rule);
    this.samples.push(rule.from.join('/').replace(/[:*]/g, 'x') || '/');
  }

  /** Gives what is wrong with the line, or `null` for a rule that is for another host or for some visitors only. */
  private parse([from = '', ...rest]: string[]): Omit<Rule, keyof Place | 'order'> | string | null {
    // `/admin/* 200!` passes the request on as it is.
    if (from.endsWith('/*') && /^2\d\d/.test(rest[0] ?? '')) rest.unshift(from.replace(/\*$/, ':splat'));
    const position = rest.findIndex((word) => word.startsWith('/') || isUrl(word));
    const [to, ...options] = position < 0 ? [] : rest.slice(position);
    const status = options[0]?.includes('=') ? '301' : (options[0] ?? '301');
    if (!from.startsWith('/') && !(isUrl(from) && URL.canParse(from))) return 'it must start with a path or a URL';
    if (/[^!-~]|\?/.test(from)) return 'its path must be percent-encoded, and have no query';
    if (to === undefined) return 'it has no destination that starts with /, http:// or https://';
    if (!/^[2-5]\d\d!?$/.test(status)) return 'its status is not a number from 200 to 599';
    const { origin } = new URL(this.base);
    if (options.some((option) => CONDITION.test(option)) || new URL(from, origin).origin !== origin) return null;
    // The `www.` twin is the same folder, so a move there changes nothing.
    if (isUrl(from) && from !== to && bare(from.replace(/\*$/, ':splat')) === bare(to)) return null;
    return {
      from: segmentsOf(this.fromTop(isUrl(from) ? pathOf(new URL(from).href) : from)),
      query: [...new URLSearchParams(rest.slice(0, position).join('&'))],
      to: isUrl(to) ? to : this.fromTop(to),
      status: Number.parseInt(status, 10),
      isForced: status.endsWith('!'),
    };
  }

  /** Under a base path, some hosts want rules with it and some without. */
  private fromTop(path: string): string {
    const url = new URL(this.base).origin + path;
    return isUnder(this.base, url) ? targetWithin(this.base, url) : path;
  }
}

/** What a request gives to each placeholder of a rule; `null` if the rule does not match it. */
function valuesOf({ from, query }: Rule, path: string, parameters: URLSearchParams): Map<string, string> | null {
  const values = new Map<string, string>();
  for (const [name, wanted] of query) {
    const value = parameters.get(name);
    if (value === null || (!wanted.startsWith(':') && wanted !== value)) return null;
    values.set(wanted, encodeURIComponent(value));
  }
  const segments = segmentsOf(path);
  for (const [index, wanted] of from.entries()) {
    const segment = segments[index] ?? '';
    if (index === from.length - 1 && wanted.endsWith('*')) {
      const rest = path.split('/').slice(index).join('/');
      return rest.startsWith(wanted.slice(0, -1)) ? values.set(':splat', rest.slice(wanted.length - 1)) : null;
    }
    if (segment !== '' && (wanted === '*' || wanted.startsWith(':')))
      values.set(wanted.replace('*', ':splat'), segment);
    else if (segment !== wanted) return null;
  }
  return segments.length === from.length ? values : null;
}
