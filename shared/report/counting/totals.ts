import type { Report } from '../../format/report-format.ts';
import type { UrlRow } from '../../format/row-format.ts';

/** Deeper URLs share one figure, which keeps `report.json` small for a chain of any length. */
const DEPTHS_APART = 20;

function add(tally: Record<string, number>, key: string | number, amount = 1): void {
  tally[key] = (tally[key] ?? 0) + amount;
}

/** A baseline's rows are not checked for their words, so a count may be anything. */
function addWords(totals: Map<string, number>, counts: UrlRow['words']): void {
  for (const word in counts) totals.set(word, (totals.get(word) ?? 0) + (Number(counts[word]) || 0));
}

/** Has each of the words, also one that no row had. */
export const byWord = (words: string[], totals: Map<string, number>): Record<string, number> =>
  Object.fromEntries(words.map((word) => [word, totals.get(word) ?? 0]));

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
  words = new Map<string, number>();
  documentWords = new Map<string, number>();
  unchanged = 0;
  /** The dead URLs, less the ends of redirects that no page links to. */
  deadLinks = 0;
  distinct = { pages: 0, words: new Map<string, number>() };

  count(row: UrlRow): void {
    const { counts } = this;
    const { outcome, internal, depth, kind } = row;
    counts[internal ? 'urls' : 'external']++;
    if (outcome === 'dead') counts[internal ? 'dead' : 'externalDead']++;
    if (outcome === 'dead' && (row.holders !== 0 || row.foundOn === null)) this.deadLinks++;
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
    addWords(this.words, row.words);
    addWords(this.documentWords, row.documentWords);
    if (!isDistinctPage(row)) return;
    this.distinct.pages++;
    addWords(this.distinct.words, row.words);
  }
}
