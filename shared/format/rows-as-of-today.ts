import type { CrawledUrls } from '../model/finished-crawl.ts';
import { NO_URL } from '../model/url-number.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import type { StoredReport } from './report-format.ts';
import type { UrlRow } from './row-format.ts';

const UNREAD = { status: null, kind: null, redirectsTo: null, deadSince: undefined, blindSpot: undefined };

/** Gives a baseline's rows as this crawl would have written them, so that only the site's own changes are changes. */
export class RowsAsOfToday {
  /** Views and forms for missing pages, and what only they led to. */
  private readonly leftOut = new FingerprintSet();

  /** Takes the rows in their order. `urls` are this crawl's. */
  of(row: UrlRow, urls: Pick<CrawledUrls, 'find' | 'reason'>, baseline: Pick<StoredReport, 'links'>): UrlRow {
    const number = urls.find(row.url);
    const reason = number === NO_URL ? null : urls.reason(number);
    if (reason === 'view' || (number === NO_URL && this.leftOut.find(row.foundOn ?? '') >= 0)) {
      this.leftOut.add(row.url);
      return { ...row, ...UNREAD, outcome: 'skipped', reason: 'view' };
    }
    // A release that wrote no `links` knew no marks either, and took the form for a new page for that page.
    if (reason !== 'marked-missing' || baseline.links !== undefined) return row;
    this.leftOut.add(row.url);
    return { ...row, outcome: 'dead', reason, kind: null };
  }
}
