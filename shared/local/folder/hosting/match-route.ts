import { type Match, withQuery } from '../redirect-rules.ts';
import type { Route } from './hosting.ts';

/** Gives what finds the first of Vercel's routes that applies to a path and query. */
export function routeMatcher(routes: Route[]): (target: string, isShadowed: boolean) => Match | null {
  const compiled = routes.map((route) => ({ route, pattern: new RegExp(route.pattern) }));
  return (target, isShadowed) => {
    const [path = '', query = ''] = target.split(/(\?.*)/s);
    const isMet = ({ key, value, isWanted }: NonNullable<Route['query']>[0]): boolean =>
      new URLSearchParams(query).getAll(key).some((given) => new RegExp(value).test(given)) === isWanted;
    for (const { route, pattern } of compiled) {
      const found = route.isForced || !isShadowed ? pattern.exec(path) : null;
      if (!found || route.query?.every(isMet) === false) continue;
      const to = route.to.replace(/\$(\d+|[a-z]\w*)/gi, (_, group) => found.groups?.[group] ?? found[group] ?? '');
      return { ...route, to: withQuery(to.replace(/^\/+/, '/'), query) };
    }
    return null;
  };
}
