import type { UrlRow } from '../../format/row-format.ts';
import type { Entry } from '../../model/entry.ts';
import type { CrawledUrls } from '../../model/finished-crawl.ts';
import { isDocumentKind } from '../../model/kind.ts';
import { isUrl, NO_URL } from '../../model/url-number.ts';
import { documentFingerprint, type Fingerprint, parseFingerprint, writeFingerprint } from '../../read/fingerprint.ts';
import { statedDate } from '../../read/stated-properties.ts';
import { Column } from '../../tables/column.ts';
import { isDistinctPage } from '../counting/totals.ts';
import { type Excerpt, newRanking, offer, ranked } from '../ranking.ts';
import type { DatedPage } from '../writers/report-view.ts';
import { EditJudge } from './edit-judge.ts';
import { hidesContent } from './page-fates.ts';
import type { RunPair } from './run-pair.ts';

type EditFields = Pick<UrlRow, 'editedAt' | 'dateModified' | 'fingerprint'>;

/** `carried`: this run did not read the file, and hands the baseline's fingerprint on. */
const MARK = { page: 1, main: 2, document: 4, carried: 8 };
const OLDEST_SHOWN = 500;
/** A date without a zone may be that far ahead of UTC. A later one is no date of an edit. */
const DAY_MS = 86_400_000;

/** Pages also write a space for the `T`, and a zone without its colon. */
function timeOf(stated: string | null | undefined): number {
  const iso = stated
    ?.trim()
    .replace(' ', 'T')
    .replace(/ ?([+-]\d\d)(\d\d)$/, '$1:$2');
  return iso ? Date.parse(statedDate(iso) ?? '') || 0 : 0;
}

const isoOf = (time: number): string | undefined => (time ? new Date(time).toISOString() : undefined);

/** Which pages and documents were edited since the baseline, and when each was last. Times are 0 where unknown. */
export class Edits {
  private readonly judge = new EditJudge();
  private readonly marks = new Column(Uint8Array);
  private readonly hashes = new Column(Int32Array);
  private readonly sums = new Column(Int32Array);
  private readonly inSitemap = new Column(Float64Array);
  /** When an earlier run saw an edit. */
  private readonly seen = new Column(Float64Array);
  private oldest = newRanking<DatedPage>(OLDEST_SHOWN);
  /** The pages that both runs read, and whose rows an earlier release wrote. */
  uncompared = 0;

  readEntry(urls: CrawledUrls, entry: Entry): void {
    const { taskId, page, documentFormat, fileDigest, bytes, isCutShort, links, viewOf } = entry;
    links?.dates?.split('\n').forEach((date, position) => {
      const target = links.targets[position] ?? NO_URL;
      if (date !== '' && target !== NO_URL) this.inSitemap.set(target, timeOf(date));
    });
    if (!isUrl(taskId) || urls.outcome(taskId) !== 'ok' || viewOf !== undefined) return;
    if (documentFormat) this.keep(taskId, documentFingerprint(fileDigest, bytes), MARK.document);
    // What is missing from a page that was partly rendered was not taken out of it.
    else if (page && !(isCutShort && urls.isRendered(taskId)))
      this.keep(taskId, page.fingerprint, MARK.page | (page.hasMain ? MARK.main : 0));
  }

  /** Takes a row of the baseline, after all entries. `number` is its URL's in this crawl. */
  readRow({ urls, isMemberAndGuest }: RunPair, row: UrlRow, number: number): void {
    if (number === NO_URL || !row.internal) return;
    const outcome = urls.outcome(number);
    if (outcome !== 'ok' && !hidesContent(outcome, urls.status(number))) return;
    if (row.editedAt && row.editedAt !== row.dateModified) this.seen.set(number, Date.parse(row.editedAt) || 0);
    // Such a page's fingerprint is not handed on either, or the next run would compare its own with it.
    if (isMemberAndGuest && !isDocumentKind(row.kind) && !this.marks.has(number, MARK.document)) return;
    const before = parseFingerprint(row.fingerprint);
    const now = this.fingerprintOf(number);
    if (this.marks.has(number, MARK.document)) {
      // An earlier release gave only the size.
      const known = before ?? (row.outcome === 'ok' && documentFingerprint(undefined, row.bytes));
      if (known) this.judge.compareDocument(number, known, now);
    } else if (!this.marks.has(number, MARK.page)) {
      if (before) this.keep(number, before, MARK.carried);
    } else if (!before) {
      if (row.editedAt === undefined && row.outcome === 'ok') this.uncompared++;
    } else if (Boolean(row.rendered) === urls.isRendered(number)) {
      this.judge.comparePage(number, before, now, this.marks.has(number, MARK.main));
    }
  }

  /** After all rows of the baseline. */
  isEdited(number: number): boolean {
    return this.judge.isEdited(number);
  }

  /** What a URL's row says of edits. Without `isCompared`, whatever was read of a damaged baseline is passed over. */
  fields(number: number, entry: Entry | undefined, startedAt: string, isCompared: boolean): EditFields {
    const isRead = this.marks.has(number, MARK.page | MARK.document);
    const stated = [
      timeOf(entry?.page?.dateModified ?? entry?.document?.properties?.modified),
      this.inSitemap.get(number),
    ];
    const dateModified = isRead
      ? isoOf(stated.find((time) => time > 0 && time < Date.parse(startedAt) + DAY_MS) ?? 0)
      : undefined;
    const seenAt = isCompared ? (this.isEdited(number) ? startedAt : isoOf(this.seen.get(number))) : undefined;
    const hasFingerprint = isRead || (isCompared && this.marks.has(number, MARK.carried));
    return {
      editedAt: seenAt ?? dateModified ?? null,
      dateModified,
      fingerprint: hasFingerprint ? writeFingerprint(this.fingerprintOf(number)) : undefined,
    };
  }

  addRow(row: UrlRow): void {
    const { url, title = null, editedAt, dateModified } = row;
    if (editedAt && isDistinctPage(row))
      offer(this.oldest, -Date.parse(editedAt), () => ({ url, title, editedAt, isSeen: editedAt !== dateModified }));
  }

  /** The distinct pages that have a date, those that have gone longest without an edit first. */
  longestUnedited(): Excerpt<DatedPage> {
    return ranked(this.oldest);
  }

  private keep(number: number, [hash, sum]: Fingerprint, marks: number): void {
    this.hashes.set(number, hash);
    this.sums.set(number, sum);
    this.marks.set(number, marks);
  }

  private fingerprintOf(number: number): Fingerprint {
    return [this.hashes.get(number), this.sums.get(number)];
  }
}
