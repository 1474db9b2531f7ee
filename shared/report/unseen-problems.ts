import type { ProblemRecord } from '../format/report-format.ts';
import { NO_URL } from '../plan/url-table.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import type { BlindSpots, Sight } from './blind-spots.ts';

const MOST_KEPT = 100_000;
/** Records in the first rows of `urls.jsonl`; more where there are too few rows. */
const RECORDS_A_ROW = 100;

/** Known problems that this run could not look at, handed on so that the next does not call them new. See also `KnownDead`. */
export class UnseenProblems {
  private readonly keys = new FingerprintSet();
  private records: ProblemRecord[] = [];
  private handedOn = 0;

  /** Keeps a known problem if its page, or the one that it links to, was not read. `isOld`: the baseline did not see it either. */
  offer(sight: Sight, blindSpots: BlindSpots, record: ProblemRecord, isOld: boolean): void {
    const { type, url, page } = record;
    const isUnread = (one: string): boolean => blindSpots.fateOf(sight, one, isOld) === 'unread';
    const target = url.replace(/#.*/s, '');
    const isUnseen = isUnread(page) || (sight.urls.find(target) !== NO_URL && isUnread(target));
    if (isUnseen && this.records.length < MOST_KEPT && !this.keys.repeats(`${type} ${url}\n${page}`))
      this.records.push(record);
  }

  /** The next row's share. `rows` is how many the file has. */
  take(rows: number): ProblemRecord[] | undefined {
    const start = this.handedOn;
    if (start >= this.records.length) return undefined;
    this.handedOn += Math.max(RECORDS_A_ROW, Math.ceil(this.records.length / rows));
    return this.records.slice(start, this.handedOn);
  }
}
