import { NO_URL } from '../model/url-number.ts';
import { routeOf, withoutHash } from '../url/route.ts';
import type { LinkMarks } from '../url/scope.ts';
import type { CrawlState } from './crawl-state.ts';
import type { Frontier, Source } from './frontier.ts';
import { PROBE_NAME } from './review.ts';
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

/** Makes pages of the routes that links name. Only a rendered page has routes, so a link may have to wait for it. */
export class Routes {
  constructor(
    private readonly state: CrawlState,
    private readonly frontier: Frontier,
  ) {}

  offer(target: number, link: RouteLink): void {
    const { urls, waitingRoutes } = this.state;
    const page = urls.end(target);
    if (!urls.has(page, FLAG.site)) return;
    if (urls.has(page, FLAG.rendered)) {
      this.add(withoutHash(urls.url(page)), link);
    } else if (urls.revision.get(page) === 0) {
      const waiting = waitingRoutes.get(page) ?? new Map<string, RouteLink>();
      const route = routeOf(link.fragment);
      if (!waiting.has(route) && waiting.size < MOST_WAITING_A_PAGE) waitingRoutes.set(page, waiting.set(route, link));
    }
  }

  /** Call once a URL's visit is recorded. */
  release(number: number): void {
    const waiting = this.state.waitingRoutes.get(number);
    this.state.waitingRoutes.delete(number);
    for (const link of waiting?.values() ?? []) this.offer(number, link);
  }

  private add(page: string, { fragment, source, marks }: RouteLink): void {
    const { state, frontier } = this;
    const route = routeOf(fragment);
    const next = state.urls.size;
    const isNew = frontier.offer(`${page}#${route}`, source, marks) === next;
    if (!isNew) return;
    // Without its query, `#/item?id=3` may show nothing.
    if (fragment[route.length] === '?') state.routeQueries.set(next, fragment.slice(route.length, 2000));
    const url = `${page}#${/^!?\/?/.exec(route)?.[0]}${PROBE_NAME}`;
    if (frontier.scope.startRefusal(url) === null) state.addDiscovery({ url, purpose: 'made-up' });
  }
}
