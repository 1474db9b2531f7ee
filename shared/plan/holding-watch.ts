import { unescape as percentDecode } from 'node:querystring';
import type { Visit } from '../model/visit.ts';
import { Column } from '../tables/column.ts';
import { isLogInUrl } from '../url/log-in-url.ts';
import { originOf, pathOf, queryOf } from '../url/url-parts.ts';
import { NO_URL, type UrlTable } from './url-table.ts';

const TEMPORARY = [302, 303, 307];
const REDIRECTS_IN_A_ROW = 10;
const MOST_SUSPECTS = 4;
/** Stands for every page that reads like a notice of maintenance, since each may have its own request id. */
const NOTICE = 'notice';

/** Where a URL is redirected to, less a query that only says where the visitor came from. */
function destination(url: string, target: string): string {
  return percentDecode(queryOf(target)).includes(pathOf(url)) ? originOf(target) + pathOf(target) : target;
}

function shownBy({ url, redirectsTo, page }: Visit): string | null {
  if (redirectsTo !== null) return destination(url, redirectsTo);
  return page?.isNotice ? NOTICE : null;
}

/**
 * Watches for a holding page: one that a closed site shows with a 200 in the place of its own pages, or redirects them
 * to. It proves to be one if, at the end, a URL that showed it no longer does, or a page that did not now does.
 */
export class HoldingWatch {
  private readonly notices = new Column(Uint8Array);
  private lastPage = NO_URL;
  private run = { destination: '', length: 0 };
  /** By what was shown: the last URL that showed it, and the last ordinary page before that. */
  private suspects = new Map<string, { sign: number; pageBefore: number }>();
  /** By URL: what it showed when it was crawled. `null` for an ordinary page. */
  private witnesses = new Map<string, string | null>();
  private proven = new Set<string>();

  /** Call for each of the site's visits, once it is in the table. */
  saw(urls: UrlTable, number: number, visit: Visit): void {
    const shown = shownBy(visit);
    if (shown === NOTICE) {
      const parent = urls.parent.get(number);
      const isTarget = parent >= 0 && urls.redirectsTo(parent) === number;
      if (isTarget) this.suspect(destination(urls.url(parent), visit.url), parent);
      else this.suspect(NOTICE, number);
      if (!isTarget) this.notices.set(number, 1);
    } else if (shown !== null && TEMPORARY.includes(visit.status ?? 0)) {
      if (shown !== this.run.destination) this.run = { destination: shown, length: 0 };
      if (++this.run.length >= REDIRECTS_IN_A_ROW && !isLogInUrl(shown)) this.suspect(shown, number);
    } else if (visit.page && visit.url !== this.run.destination) {
      this.lastPage = number;
      this.run.length = 0;
    }
  }

  /** The URLs to ask for again when nothing else is left. It gives them once, and none without a suspect. */
  callWitnesses(urls: UrlTable): string[] {
    if (this.witnesses.size > 0) return [];
    for (const [shown, { sign, pageBefore }] of this.suspects) {
      this.witnesses.set(urls.url(sign), shown).set(urls.url(pageBefore), null);
    }
    return [...this.witnesses.keys()];
  }

  /** Takes a witness's new answer, and says whether the site is closed now. */
  hear(visit: Visit): boolean {
    const [before, now] = [this.witnesses.get(visit.url), shownBy(visit)];
    if (before && before !== now && ['ok', 'redirect'].includes(visit.outcome)) this.proven.add(before);
    if (before !== null || now === null || !this.suspects.has(now)) return false;
    this.proven.add(now);
    return true;
  }

  /** Whether a URL gave a holding page in the place of its own answer, or was one and is gone. */
  hides(urls: UrlTable, number: number): boolean {
    if (this.proven.size === 0) return false;
    const target = urls.redirectsTo(number);
    if (target !== NO_URL) return this.proven.has(destination(urls.url(number), urls.url(target)));
    if (this.notices.get(number) !== 0) return this.proven.has(NOTICE);
    const parent = urls.parent.get(number);
    const isTarget = parent >= 0 && urls.redirectsTo(parent) === number;
    return isTarget && urls.outcome(number) === 'dead' && this.hides(urls, parent);
  }

  private suspect(shown: string, sign: number): void {
    if (this.lastPage === NO_URL || (this.suspects.size >= MOST_SUSPECTS && !this.suspects.has(shown))) return;
    this.suspects.set(shown, { sign, pageBefore: this.lastPage });
  }
}
