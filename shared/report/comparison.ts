import type { Outcome } from '../model/visit.ts';
import { NO_URL, type UrlTable } from '../plan/url-table.ts';
import { Column } from '../tables/column.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import type { ChangeRow, UrlRow } from './report-format.ts';
import type { Verdicts } from './verdicts.ts';

const BEFORE = { absent: 0, listed: 1, dead: 2 };

export interface Coverage {
  isComplete: boolean;
  hasReadSitemaps: boolean;
}

const isOpen = (outcome: Outcome): boolean => outcome === 'unsure' || outcome === 'skipped';

/** What the baseline says of each URL of this crawl. */
export class Comparison {
  private readonly before = new Column(Uint8Array);
  /** An index into `dates`, plus 1. */
  private readonly deadSince = new Column(Int32Array);
  private dates: string[] = [];
  /** The baseline's URLs that this crawl may have missed, because it could not read what led to them. */
  private readonly cutOff = new FingerprintSet();

  /** Takes the baseline's rows in their order. Says whether this one's URL was removed from the site. */
  read(row: UrlRow, baselineStart: string, urls: UrlTable, verdicts: Verdicts, coverage: Coverage): boolean {
    const number = urls.find(row.url);
    if (number !== NO_URL) {
      this.before.set(number, row.outcome === 'dead' ? BEFORE.dead : BEFORE.listed);
      const since = row.deadSince ?? (row.outcome === 'dead' ? baselineStart : null);
      if (since !== null) this.deadSince.set(number, this.dates.indexOf(since) + 1 || this.dates.push(since));
      return false;
    }
    if (!coverage.isComplete || row.outcome === 'skipped') return false;

    const parent = row.foundOn ? urls.find(row.foundOn) : NO_URL;
    const isCutOff =
      parent !== NO_URL
        ? isOpen(verdicts.outcome(parent))
        : this.cutOff.find(row.foundOn ?? '') >= 0 || (row.depth === null && !coverage.hasReadSitemaps);
    if (isCutOff) this.cutOff.add(row.url);
    return !isCutOff;
  }

  changesOf(number: number, outcome: Outcome): ChangeRow['change'][] {
    const before = this.before.get(number);
    if (isOpen(outcome)) return [];
    if (before === BEFORE.dead) return outcome === 'dead' ? [] : ['fixed'];
    const added = before === BEFORE.absent ? (['added'] as const) : [];
    return outcome === 'dead' ? [...added, 'newlyDead'] : [...added];
  }

  /** A run that has no verdict on a dead URL keeps its date for the next. */
  since(number: number, outcome: Outcome, now: string): string | undefined {
    const earlier = this.dates[this.deadSince.get(number) - 1];
    if (outcome === 'dead') return earlier ?? now;
    return isOpen(outcome) ? earlier : undefined;
  }
}
