import type { ChangeRow, UrlRow } from '../../format/row-format.ts';
import { Column } from '../../tables/column.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { append, type Excerpt, emptyExcerpt, newRanking, offer, type Ranking, ranked } from '../ranking.ts';
import type { ListedUrl, RedirectChain, ReportView, WordCount } from '../writers/report-view.ts';
import { isDistinctPage } from './totals.ts';

/** How much of each list `report.html` shows. */
const SHOWN = {
  skipped: 200,
  changes: 500,
  wordPages: 200,
  redirects: 500,
  orphans: 500,
  duplicateGroups: 200,
  duplicates: 10,
  largest: 50,
  urls: 5000,
};

function listed({ url, outcome, status, reason, kind, bytes, depth, title, inlinks }: UrlRow): ListedUrl {
  return { url, outcome, status, reason, kind, bytes, depth, title: title ?? null, inlinks };
}

function rankByWords(rankings: Map<string, Ranking<WordCount>>, row: UrlRow, counts: UrlRow['words'] = {}): void {
  const { url, title = '' } = row;
  for (const [word, count] of Object.entries(counts)) {
    const ranking = rankings.get(word) ?? newRanking(SHOWN.wordPages);
    rankings.set(word, ranking);
    if (count > 0) offer(ranking, count + (isDistinctPage(row) ? 1e9 : 0), () => ({ url, title, count }));
  }
}

/** Gathers the bounded lists that the page shows, while the rows stream by. */
export class Highlights {
  private skipped: ReportView['skipped'] = {};
  changes: ReportView['changes'] = {
    newlyDead: emptyExcerpt(),
    fixed: emptyExcerpt(),
    edited: emptyExcerpt(),
    added: emptyExcerpt(),
    removed: emptyExcerpt(),
  };
  private wordPages = new Map<string, Ranking<WordCount>>();
  private wordDocuments = new Map<string, Ranking<WordCount>>();
  private redirects = newRanking<RedirectChain>(SHOWN.redirects);
  private largest = newRanking<ListedUrl>(SHOWN.largest);
  private orphans = emptyExcerpt<ListedUrl>();
  private urls = emptyExcerpt<ListedUrl>();
  private readonly digests = new FingerprintSet();
  private readonly copies = new Column(Int32Array);
  private duplicateGroups = new Map<number, Excerpt<string>>();
  private duplicateGroupCount = 0;

  countDigest(digest: string): void {
    this.copies.add(this.digests.add(digest), 1);
  }

  /** Call after every digest is in, and before any row. */
  choose(): void {
    const groups = newRanking<number>(SHOWN.duplicateGroups);
    for (let group = 0; group < this.copies.length; group++) {
      if (this.copies.get(group) > 1) offer(groups, this.copies.get(group), () => group);
    }
    this.duplicateGroups = new Map(ranked(groups).items.map((group) => [group, emptyExcerpt()]));
    this.duplicateGroupCount = groups.total;
  }

  addChange({ change, url }: ChangeRow): void {
    append(this.changes[change], SHOWN.changes, () => url);
  }

  addRedirect(hops: number, pages: number, make: () => RedirectChain): void {
    offer(this.redirects, hops * 1e9 + pages, make);
  }

  addRow(row: UrlRow, digest?: string): void {
    const { url } = row;
    if (row.outcome === 'skipped') {
      const excerpt = this.skipped[String(row.reason)] ?? emptyExcerpt();
      this.skipped[String(row.reason)] = excerpt;
      append(excerpt, SHOWN.skipped, () => url);
    }
    if (!row.internal) return;
    append(this.urls, SHOWN.urls, () => listed(row));
    if (row.depth === null && row.outcome !== 'skipped') append(this.orphans, SHOWN.orphans, () => listed(row));
    if (row.outcome === 'ok' && row.bytes !== null) offer(this.largest, row.bytes, () => listed(row));
    rankByWords(this.wordDocuments, row, row.documentWords);
    rankByWords(this.wordPages, row, row.words);
    const group = digest && this.duplicateGroups.get(this.digests.find(digest));
    if (group) append(group, SHOWN.duplicates, () => url);
  }

  view(words: string[]): Omit<ReportView, 'report' | 'unedited' | 'findings' | 'judged' | 'documents'> {
    return {
      skipped: this.skipped,
      changes: this.changes,
      wordPages: words.map((word) => ({
        word,
        pages: ranked(this.wordPages.get(word) ?? newRanking(0)),
        documents: ranked(this.wordDocuments.get(word) ?? newRanking(0)),
      })),
      redirects: ranked(this.redirects),
      orphans: this.orphans,
      duplicates: { items: [...this.duplicateGroups.values()], total: this.duplicateGroupCount },
      largest: ranked(this.largest),
      urls: this.urls,
    };
  }
}
