import { NO_URL } from '../model/url-number.ts';
import { PROBE_NAME } from '../url/page-name.ts';
import { routeOf, withoutHash } from '../url/route.ts';
import type { LinkMarks } from '../url/scope.ts';
import type { Frontier, Source } from './frontier.ts';
import { FLAG, type UrlTable } from './url-table.ts';

const MOST_WAITING_A_PAGE = 10_000;

/** A link whose fragment looks like a route. */
export interface RouteLink {
  fragment: string;
  source: Source;
  marks?: LinkMarks;
}

/** The number of the route that a link leads to, or `NO_URL` if its page is no app. */
export function findRoute(urls: UrlTable, target: number, fragment: string): number {
  const page = urls.end(target);
  return page === NO_URL ? NO_URL : urls.find(`${urls.url(page)}#${routeOf(fragment)}`);
}

/** Makes a page of the route that a link names. Only a rendered page has routes, so the link may have to wait for it. */
export function offerRoute(frontier: Frontier, target: number, link: RouteLink): void {
  const { urls, waitingRoutes } = frontier.state;
  const page = urls.end(target);
  if (!urls.has(page, FLAG.site)) return;
  if (urls.has(page, FLAG.rendered)) {
    addRoute(frontier, withoutHash(urls.url(page)), link);
  } else if (urls.revision.get(page) === 0) {
    const waiting = waitingRoutes.get(page) ?? new Map<string, RouteLink>();
    const route = routeOf(link.fragment);
    if (!waiting.has(route) && waiting.size < MOST_WAITING_A_PAGE) waitingRoutes.set(page, waiting.set(route, link));
  }
}

/** Call once a URL's visit is recorded. */
export function releaseRoutes(frontier: Frontier, number: number): void {
  const waiting = frontier.state.waitingRoutes.get(number);
  frontier.state.waitingRoutes.delete(number);
  for (const link of waiting?.values() ?? []) offerRoute(frontier, number, link);
}

function addRoute(frontier: Frontier, page: string, { fragment, source, marks }: RouteLink): void {
  const { state } = frontier;
  const route = routeOf(fragment);
  const next = state.urls.size;
  const isNew = frontier.offer(`${page}#${route}`, source, marks) === next;
  if (!isNew) return;
  // Without its query, `#/item?id=3` may show nothing.
  if (fragment[route.length] === '?') state.routeQueries.set(next, fragment.slice(route.length, 2000));
  frontier.ask(`${page}#${/^!?\/?/.exec(route)?.[0]}${PROBE_NAME}`, 'made-up');
}
