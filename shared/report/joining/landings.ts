import type { Entry } from '../../model/entry.ts';
import type { CrawledUrls } from '../../model/finished-crawl.ts';
import { NO_URL } from '../../model/url-number.ts';
import { MOST_REDIRECTS } from '../../model/visit.ts';
import { Column } from '../../tables/column.ts';
import { TextColumn } from '../../tables/text-column.ts';
import { namesSvgElement } from '../../url/fragment.ts';
import type { Scope } from '../../url/scope.ts';

/** A page on which a link ends. */
export interface Landing {
  page: number;
  /** What took the place of the link's fragment on the way, if anything did. */
  fragment: string | null;
}

const REFRESH = { none: 0, always: 1, withoutScripts: 2 };

/** Where a browser ends up, through redirects and instant refreshes. */
export class Landings {
  private readonly refreshes = new Column(Uint8Array);
  private readonly refreshTargets = new Column(Int32Array);
  /** An index into `fragments`, plus 1. */
  private readonly fragmentOf = new Column(Int32Array);
  private readonly fragments = new TextColumn();
  private readonly svgFiles = new Column(Uint8Array);

  read(urls: CrawledUrls, scope: Scope, { taskId, page, svgIds, redirectFragment }: Entry): void {
    if (svgIds !== undefined) this.svgFiles.set(taskId, 1);
    const refresh = page?.refresh;
    if (refresh) {
      this.refreshes.set(taskId, refresh.isInNoscript ? REFRESH.withoutScripts : REFRESH.always);
      this.refreshTargets.set(taskId, urls.find(scope.dropParams(refresh.url)));
    }
    const fragment = redirectFragment ?? refresh?.fragment;
    if (fragment !== undefined) this.fragmentOf.set(taskId, this.fragments.push(fragment) + 1);
  }

  /** The fragment that a URL's redirect or refresh puts in the place of the link's, if any. */
  fragmentSetBy(number: number): string | undefined {
    const index = this.fragmentOf.get(number) - 1;
    return index < 0 ? undefined : this.fragments.get(index);
  }

  /**
   * One page, or more where a refresh in `noscript` takes only some visitors on. None if the way ends anywhere but on
   * a page or SVG file of the site, or never ends.
   */
  of(urls: CrawledUrls, target: number): Landing[] {
    const landings: Landing[] = [];
    let fragment: string | null = null;
    for (let page = target, hops = 0; page !== NO_URL && hops <= MOST_REDIRECTS; hops++) {
      const refresh = this.refreshes.get(page);
      if (urls.redirectsTo(page) === NO_URL) {
        if (this.svgFiles.get(page) === 1)
          return fragment === null || namesSvgElement(fragment) ? [...landings, { page, fragment }] : [];
        if (urls.kind(page) !== 'html' || !urls.isSite(page)) break;
        if (refresh !== REFRESH.always) landings.push({ page, fragment });
        if (refresh === REFRESH.none) return landings;
      }
      fragment = this.fragmentSetBy(page) ?? fragment;
      page = refresh === REFRESH.none ? urls.redirectsTo(page) : this.refreshTargets.get(page);
    }
    return [];
  }
}
