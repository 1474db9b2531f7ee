import type { Format } from '../model/document.ts';
import { keptUrl } from '../model/link-list.ts';
import { routeOf, withoutHash } from '../url/route.ts';
import { readingWork } from './stored-files.ts';
import { scopeOf } from './typed-url.ts';

/** A stored file's links in columns, which cross from a thread far faster than objects do. */
export interface FileLinks {
  url: string;
  format: Format | null;
  /** Absent if it could not be read. `urls` has one a line. */
  links?: { urls: string; texts: string[]; lines: number[]; loaded: boolean[]; routes: Map<number, string> };
}

export const linkReading = readingWork('links', (report) => {
  const scope = scopeOf(report);
  return ({ url, format, document }): FileLinks => {
    if (!document) return { url, format };
    const [urls, texts, lines, loaded] = [[] as string[], [] as string[], [] as number[], [] as boolean[]];
    const routes = new Map<number, string>();
    for (const link of document.links) {
      const [page, route] = [scope.dropParams(keptUrl(link.url)), link.fragment && routeOf(link.fragment)];
      // As in the crawl, a route's `#place` is no link to the page that started the app.
      if (link.malformed || (!route && page === withoutHash(url))) continue;
      if (route) routes.set(urls.length, `${page}#${route}`);
      urls.push(page);
      texts.push(link.text);
      lines.push(link.line);
      loaded.push(link.isLoaded === true);
    }
    return { url, format, links: { urls: urls.join('\n'), texts, lines, loaded, routes } };
  };
});
