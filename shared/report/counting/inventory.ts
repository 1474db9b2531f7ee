import { type DocumentRow, documentRow } from '../../format/document-row.ts';
import type { Report } from '../../format/report-format.ts';
import type { UrlRow } from '../../format/row-format.ts';
import type { Entry } from '../../model/entry.ts';
import type { CrawledUrls } from '../../model/finished-crawl.ts';
import { isDocumentKind } from '../../model/kind.ts';
import { isMostOf } from '../../model/shares.ts';
import { isUrl, NO_URL } from '../../model/url-number.ts';
import { ADVICE } from '../../rules/rules.ts';
import { newRanking, offer, ranked } from '../ranking.ts';
import type { ReportView } from '../writers/report-view.ts';

export type ListedDocument = DocumentRow & { yearsOld: number | null };

/** As much of a `ReportJob` as is needed here. */
type Job = { urls: CrawledUrls; state: { inventory: Inventory } };

/** How many `report.html` shows. */
const SHOWN = 5000;
const YEAR_MS = 365.2425 * 86_400_000;
const DOCUMENT_ADVICE = ADVICE.filter(({ ofDocuments }) => ofDocuments);

/** The site's PDF and office files. */
export class Inventory {
  /** For each document that a redirect leads to: how many pages link to it, straight or that way. */
  inlinks = new Map<number, number>();
  private shown = newRanking<ListedDocument>(SHOWN);
  /** By rule: how many documents it could have named. */
  private judged = new Map<string, number>();

  add(row: UrlRow, { taskId, document, documentFormat = '' }: Entry, startedAt: string): DocumentRow {
    const properties = document?.properties;
    const listed = documentRow(
      { ...row, inlinks: this.inlinks.get(taskId) ?? row.inlinks },
      documentFormat,
      properties,
    );
    const { modified, reason, inlinks } = listed;
    const yearsOld = modified === null ? null : Math.floor((Date.parse(startedAt) - Date.parse(modified)) / YEAR_MS);
    offer(this.shown, (reason ? 1e9 : 0) + (inlinks ?? 0), () => ({ ...listed, yearsOld }));
    for (const { id, ofDocuments } of DOCUMENT_ADVICE)
      if (properties && ofDocuments?.judges(properties)) this.judged.set(id, (this.judged.get(id) ?? 0) + 1);
    return listed;
  }

  /** What fails the run is listed file by file, however many it names. */
  summary(advice: Report['advice'], failOn: string[]): Report['documents'] {
    const shares = DOCUMENT_ADVICE.map(({ id }) => ({
      rule: id,
      named: advice[id] ?? 0,
      of: this.judged.get(id) ?? 0,
    }));
    const widespread = shares.filter(({ rule, named, of }) => isMostOf(named, of) && !failOn.includes(rule));
    return { total: this.shown.total, widespread };
  }

  view(): ReportView['documents'] {
    return ranked(this.shown);
  }
}

/** Many sites link to their files through a download page that redirects, and such a file is not unlinked. */
export function findRedirectedDocuments({ urls, state }: Job, numbers: number[]): void {
  for (const number of numbers) {
    const end = urls.redirectsTo(number) === NO_URL ? NO_URL : urls.end(number);
    if (end !== NO_URL && urls.isSite(end) && isDocumentKind(urls.kind(end))) state.inventory.inlinks.set(end, 0);
  }
}

export function countDocumentInlinks({ urls, state }: Job, entries: Entry[]): void {
  const { inlinks } = state.inventory;
  for (const { taskId, links } of entries) {
    if (!isUrl(taskId) || !links) continue;
    const ends = links.targets.map((target) => urls.end(target)).filter((end) => end !== taskId && inlinks.has(end));
    for (const end of new Set(ends)) inlinks.set(end, (inlinks.get(end) ?? 0) + 1);
  }
}
