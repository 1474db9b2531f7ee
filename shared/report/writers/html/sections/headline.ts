import { dead } from '../../../../rules/dead.ts';
import { RULES } from '../../../../rules/rules.ts';
import { unsure } from '../../../../rules/unsure.ts';
import { isForEditors } from '../../../findings/written-places.ts';
import { counted, gapPhrase, grouped } from '../../../wording.ts';
import { findingsOf, type ReportView } from '../../report-view.ts';
import { html, type Markup } from '../markup.ts';
import { acceptedLinks, openLinks } from './problems.ts';

const MARKS = {
  good: 'M7 12.5l3.5 3.5L17 9',
  warn: 'M12 7v6m0 3.9v.1',
  bad: 'M8.5 8.5l7 7m0-7l-7 7',
};

const GAPS_NAMED = 3;

/** Other sites' unsure URLs are no gap, and most sites have a few. Over a tenth of all answers are too many to pass over. */
function unsureElsewhere(view: ReportView): number {
  const { urls, external, skipped } = view.report.counts;
  const count = findingsOf(view, unsure).links.external;
  return 10 * count > urls + external - skipped ? count : 0;
}

function isAllSeen(view: ReportView): boolean {
  return view.report.complete && view.report.gaps.length === 0 && unsureElsewhere(view) === 0;
}

export function verdict(view: ReportView): string {
  const error = RULES.find((rule) => rule.severity === 'error' && openLinks(view, rule) > 0);
  const found = error && counted(openLinks(view, error), error.wording.noun);
  if (view.report.stoppedBy === 'unreachable') return found ? `Inconclusive, with ${found}` : 'Inconclusive';
  if (found) return found;
  const accepted = acceptedLinks(view, [dead]);
  const where = isAllSeen(view) ? '' : ' in the part that was checked';
  return `No dead links${where}${accepted > 0 ? `, apart from ${grouped(accepted)} accepted` : ''}`;
}

export function toneOf(view: ReportView): keyof typeof MARKS {
  const found = RULES.filter((rule) => openLinks(view, rule) > 0);
  if (view.report.gate.failed > 0 || found.some(({ severity }) => severity === 'error')) return 'bad';
  return isAllSeen(view) && !found.some(isForEditors) ? 'good' : 'warn';
}

function gapsInBrief(view: ReportView): string {
  const { gaps } = view.report;
  const elsewhere = unsureElsewhere(view);
  const parts = [
    ...gaps.slice(0, GAPS_NAMED).map(gapPhrase),
    ...(gaps.length > GAPS_NAMED ? [counted(gaps.length - GAPS_NAMED, 'more cause')] : []),
    ...(elsewhere > 0 ? [`${counted(elsewhere, 'URL')} of other sites without a clear answer`] : []),
  ];
  return parts.join(', ');
}

export function renderHeadline(view: ReportView): Markup {
  const tone = toneOf(view);
  const gaps = gapsInBrief(view);
  return html`<h1><svg class="mark ${tone}" viewBox="0 0 24 24" aria-hidden="true"><circle cx="12" cy="12" r="12"/><path d="${MARKS[tone]}"/></svg><span>${verdict(view)}${gaps && html` <small>Not seen: ${gaps}</small>`}</span></h1>`;
}
