import type { Report, UrlRow } from '../../format/report-format.ts';

/** Deeper URLs share one figure, which keeps `report.json` small for a chain of any length. */
const DEPTHS_APART = 20;

function add(tally: Record<string, number>, key: string | number, amount = 1): void {
  tally[key] = (tally[key] ?? 0) + amount;
}

/** Names counts that are in the order of the settings' words. */
export const byWord = (words: string[], counts: number[]): Record<string, number> =>
  Object.fromEntries(words.map((word, index) => [word, counts[index] ?? 0]));

export const isDistinctPage = ({ internal, outcome, kind, noindex, sameAs }: UrlRow): boolean =>
  internal && outcome === 'ok' && kind === 'html' && !noindex && sameAs === undefined;

/** The figures of `report.json`. */
export class Totals {
  counts = { urls: 0, dead: 0, external: 0, externalDead: 0, unsure: 0, skipped: 0, redirects: 0, orphans: 0 };
  kinds: Report['kinds'] = { html: 0, doc: 0, pdf: 0 };
  bytes: Report['bytes'] = { html: 0, doc: 0, pdf: 0 };
  statuses: Report['statuses'] = {};
  depths: Report['depths'] = {};
  reasons: Report['reasons'] = { dead: {}, unsure: {}, skipped: {} };
  /** In the order of the settings' words. */
  words: number[] = [];
  documentWords: number[] = [];
  unchanged = 0;
  distinct = { pages: 0, words: [] as number[] };

  count(row: UrlRow, words: number[] = [], documentWords: number[] = []): void {
    const { counts } = this;
    const { outcome, internal, depth, kind } = row;
    counts[internal ? 'urls' : 'external']++;
    if (outcome === 'dead') counts[internal ? 'dead' : 'externalDead']++;
    if (outcome === 'unsure' || outcome === 'skipped') counts[outcome]++;
    if (outcome !== 'ok' && outcome !== 'redirect') add(this.reasons[outcome], row.reason ?? 'error');
    if (!internal || outcome === 'skipped') return;

    if (outcome === 'redirect') counts.redirects++;
    if (depth === null) counts.orphans++;
    if (row.status !== null) add(this.statuses, row.status);
    add(this.depths, depth === null ? 'orphan' : depth < DEPTHS_APART ? depth : `${DEPTHS_APART}+`);
    if (outcome !== 'ok' || kind === null) return;
    add(this.kinds, kind);
    add(this.bytes, kind, row.bytes ?? 0);
    for (const [index, count] of words.entries()) this.words[index] = (this.words[index] ?? 0) + count;
    for (const [index, count] of documentWords.entries())
      this.documentWords[index] = (this.documentWords[index] ?? 0) + count;
    if (!isDistinctPage(row)) return;
    const { distinct } = this;
    distinct.pages++;
    for (const [index, count] of words.entries()) distinct.words[index] = (distinct.words[index] ?? 0) + count;
  }
}
