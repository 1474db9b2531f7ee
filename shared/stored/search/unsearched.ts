import { allUrlRows, upgraded } from '../../format/read-rows.ts';
import type { StoredReport } from '../../format/report-format.ts';
import type { UrlRow } from '../../format/row-format.ts';
import { documentFormat, isDocumentKind, kindByName } from '../../model/kind.ts';
import type { Folder } from '../../model/ports.ts';
import { isUnreadReason } from '../../model/reason.ts';
import { reasonSentence } from '../../report/wording.ts';
import type { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { pathOf } from '../../url/url-parts.ts';

/** A cause for which part of the site was not searched, or not all of it. */
export interface Unsearched {
  /** `not-stored`, `not-read`, or a reason that the report gives. */
  reason: string;
  meaning: string;
  count: number;
  /** The first few URLs. */
  examples: string[];
}

const EXAMPLES = 5;
const OWN_MEANINGS: Record<string, string> = {
  'not-stored': 'The report has no copy of it that could be read.',
  'not-read': 'Files of its format are not read.',
};
/** Another URL stands for such a one. */
const STOOD_FOR = ['duplicate', 'too-many-redirects', 'view'];
/** These gaps hide text, and show in no row. */
const ROWLESS = ['needs-browser', 'partly-rendered', 'same-page', 'unlinked', 'sitemap-unread', 'page-cut-short'];

function whyUnsearched(row: UrlRow, searched: FingerprintSet, withDocuments: boolean): string | null {
  const { url, internal, outcome, reason } = row;
  if (!internal || outcome === 'dead' || outcome === 'redirect' || STOOD_FOR.includes(reason ?? '')) return null;
  const named = kindByName(pathOf(url));
  const kind = (outcome === 'ok' && row.kind) || named || 'html';
  if (kind !== 'html' && !(withDocuments && (isDocumentKind(kind) || kind === 'text'))) return null;
  if (outcome !== 'ok' || isUnreadReason(reason)) return reason ?? 'error';
  if (searched.find(url) >= 0) return null;
  return kind === 'html' || documentFormat(kind, pathOf(url)) ? 'not-stored' : 'not-read';
}

/** What may hold a text without being among the files that are `searched`. The largest cause comes first. */
export async function findUnsearched(
  folder: Folder,
  report: StoredReport,
  searched: FingerprintSet,
  withDocuments: boolean,
): Promise<Unsearched[]> {
  const causes = new Map<string, Unsearched>();
  function add(reason: string, url: string, count = 1): void {
    const meaning = OWN_MEANINGS[reason] ?? reasonSentence(reason);
    const cause = causes.get(reason) ?? { reason, meaning, count: 0, examples: [] };
    causes.set(reason, cause);
    cause.count += count;
    if (cause.examples.length < EXAMPLES) cause.examples.push(url);
  }
  for await (const rows of allUrlRows(folder)) {
    for (const row of rows) {
      const reason = whyUnsearched(row, searched, withDocuments);
      if (reason) add(reason, row.url);
    }
  }
  for (const { reason, count, example } of upgraded(report).gaps) {
    const more = count - (causes.get(reason)?.count ?? 0);
    if (ROWLESS.includes(reason) && more > 0 && !causes.get(reason)?.examples.includes(example))
      add(reason, example, more);
  }
  return [...causes.values()].sort((a, b) => b.count - a.count);
}
