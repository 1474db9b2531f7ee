import { Column } from '../tables/column.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { newRanking, offer, type Ranking, ranked } from './ranking.ts';
import type { ChangeRow, Report, UrlRow } from './report-format.ts';
import type { Excerpt, Finding, ListedUrl, Place, RedirectChain, ReportView } from './report-view.ts';

/** How much of each list `report.html` shows. */
const SHOWN = {
  dead: 2000,
  findings: 1000,
  places: 25,
  skipped: 200,
  changes: 500,
  wordPages: 20,
  redirects: 500,
  orphans: 500,
  duplicateGroups: 200,
  duplicates: 10,
  largest: 50,
  urls: 5000,
};

export type UrlFault = 'dead' | 'unsure' | 'suspected';
export type LinkFault = 'fragments' | 'malformed';

const emptyExcerpt = <Item>(): Excerpt<Item> => ({ items: [], total: 0 });

function append<Item>(excerpt: Excerpt<Item>, size: number, make: () => Item): void {
  if (excerpt.total++ < size) excerpt.items.push(make());
}

function listed({ url, outcome, status, reason, kind, bytes, depth, title }: UrlRow): ListedUrl {
  return { url, outcome, status, reason, kind, bytes, depth, title: title ?? null };
}

const excerptOf = <Item>(ranking: Ranking<Item>): Excerpt<Item> => ({ items: ranked(ranking), total: ranking.total });

/** Gathers the bounded lists that the page shows, while the rows stream by. */
export class Highlights {
  private faulty: Record<UrlFault, Ranking<{ number: number; finding: Finding }>> = {
    dead: newRanking(SHOWN.dead),
    unsure: newRanking(SHOWN.findings),
    suspected: newRanking(SHOWN.findings),
  };
  private findingByNumber = new Map<number, Finding>();
  private findingByUrl: Record<LinkFault, Map<string, Finding>> = { fragments: new Map(), malformed: new Map() };
  private readonly malformedUrls = new FingerprintSet();
  private skipped: ReportView['skipped'] = {};
  changes: ReportView['changes'] = {
    newlyDead: emptyExcerpt(),
    fixed: emptyExcerpt(),
    added: emptyExcerpt(),
    removed: emptyExcerpt(),
  };
  private wordPages: Ranking<{ url: string; title: string; count: number }>[] = [];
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

  /** A new fault is shown however few pages hold it. */
  nominate(fault: UrlFault, number: number, pages: number, isNew: boolean, make: () => Finding): void {
    offer(this.faulty[fault], pages + (isNew ? 1e9 : 0), () => ({ number, finding: make() }));
  }

  /** Call after every digest and faulty URL is in, and before any row or place. */
  choose(): void {
    for (const ranking of Object.values(this.faulty)) {
      for (const { number, finding } of ranked(ranking)) this.findingByNumber.set(number, finding);
    }
    const groups = newRanking<number>(SHOWN.duplicateGroups);
    for (let group = 0; group < this.copies.length; group++) {
      if (this.copies.get(group) > 1) offer(groups, this.copies.get(group), () => group);
    }
    this.duplicateGroups = new Map(ranked(groups).map((group) => [group, emptyExcerpt()]));
    this.duplicateGroupCount = groups.total;
  }

  addPlace(number: number, place: Place): void {
    const finding = this.findingByNumber.get(number);
    if (finding) append(finding.places, SHOWN.places, () => place);
  }

  addLinkFault(
    fault: LinkFault,
    link: Pick<Finding, 'url' | 'status' | 'reason' | 'fix'>,
    place: Place,
    isNewPage: boolean,
  ): void {
    const findings = this.findingByUrl[fault];
    const { url, status, reason, fix } = link;
    if (fault === 'malformed') this.malformedUrls.add(url);
    if (!findings.has(url) && findings.size < SHOWN.findings) {
      findings.set(url, {
        url,
        status,
        reason,
        fix,
        internal: true,
        since: null,
        isNew: false,
        pages: 0,
        places: emptyExcerpt(),
      });
    }
    const finding = findings.get(url);
    if (!finding) return;
    finding.pages += Number(isNewPage);
    append(finding.places, SHOWN.places, () => place);
  }

  addChange({ change, url }: ChangeRow): void {
    append(this.changes[change], SHOWN.changes, () => url);
  }

  addRedirect(hops: number, pages: number, make: () => RedirectChain): void {
    offer(this.redirects, hops * 1e9 + pages, make);
  }

  addRow(row: UrlRow, page?: { words: number[]; digest: string }): void {
    const { url, title = '' } = row;
    if (row.outcome === 'skipped') {
      const excerpt = this.skipped[String(row.reason)] ?? emptyExcerpt();
      this.skipped[String(row.reason)] = excerpt;
      append(excerpt, SHOWN.skipped, () => url);
    }
    if (!row.internal) return;
    append(this.urls, SHOWN.urls, () => listed(row));
    if (row.depth === null && row.outcome !== 'skipped') append(this.orphans, SHOWN.orphans, () => listed(row));
    if (row.outcome === 'ok' && row.bytes !== null) offer(this.largest, row.bytes, () => listed(row));
    if (!page) return;
    for (const [index, count] of page.words.entries()) {
      const ranking = this.wordPages[index] ?? newRanking(SHOWN.wordPages);
      this.wordPages[index] = ranking;
      if (count > 0) offer(ranking, count, () => ({ url, title, count }));
    }
    const group = this.duplicateGroups.get(this.digests.find(page.digest));
    if (group) append(group, SHOWN.duplicates, () => url);
  }

  view(report: Report, words: string[]): ReportView {
    const byPages = (findings: Finding[], total: number): Excerpt<Finding> => ({
      items: findings.sort((a, b) => b.pages - a.pages),
      total,
    });
    const faulty = (fault: UrlFault): Excerpt<Finding> =>
      byPages(
        ranked(this.faulty[fault]).map(({ finding }) => finding),
        this.faulty[fault].total,
      );
    return {
      report,
      dead: faulty('dead'),
      unsure: faulty('unsure'),
      suspected: faulty('suspected'),
      fragments: byPages([...this.findingByUrl.fragments.values()], report.counts.brokenFragments),
      malformed: byPages([...this.findingByUrl.malformed.values()], this.malformedUrls.size),
      skipped: this.skipped,
      changes: this.changes,
      wordPages: words.map((word, index) => ({ word, pages: excerptOf(this.wordPages[index] ?? newRanking(0)) })),
      redirects: excerptOf(this.redirects),
      orphans: this.orphans,
      duplicates: { items: [...this.duplicateGroups.values()], total: this.duplicateGroupCount },
      largest: excerptOf(this.largest),
      urls: this.urls,
    };
  }
}
