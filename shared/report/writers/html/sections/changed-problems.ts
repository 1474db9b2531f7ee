import { RULE_COUNTS } from '../../../../rules/rules.ts';
import { counted, grouped } from '../../../wording.ts';
import type { ReportView } from '../../report-view.ts';
import { renderList } from '../lists/render-list.ts';
import { findingsFrom, type ShownFindings } from '../lists/shown-findings.ts';
import { html, type Markup } from '../markup.ts';
import { renderFold } from './section.ts';

// What has changed for a reader, though no URL died or came back.

const CHANGES = [
  ['broken', 'Newly broken', 'Problems other than dead links, such as a fragment, that the earlier run did not have.'],
  ['spread', 'Dead on more pages', 'Known to be dead, and now also on these pages.'],
] as const;

const renderBadge = (text: string, tone: string): Markup => html`<a class="badge ${tone}" href="#changes">${text}</a>`;

/** The page lists only so many of a type, and the report has counted all but the suspected ones. */
function totalOf({ changes }: ReportView['report'], shown: ShownFindings, change: 'broken' | 'spread'): number {
  const counts = (change === 'broken' && changes?.newlyBroken) || {};
  const uncounted = findingsFrom(shown, change).filter(({ rule }) => counts[rule.id] === undefined);
  return Object.values(counts).reduce((sum, count) => sum + count, uncounted.length);
}

export function changedProblemBadges({ report }: ReportView, shown: ShownFindings): Markup[] {
  const broken = new Set(findingsFrom(shown, 'broken').map(({ rule }) => rule.id));
  const listed = CHANGES.flatMap(([change, label]) => {
    const total = totalOf(report, shown, change);
    return total > 0 ? renderBadge(`${grouped(total)} ${label.toLowerCase()}`, 'bad') : [];
  });
  const counts = RULE_COUNTS.flatMap(({ id, key, wording: { noun } }) => {
    const change = report.changes?.counts[key] ?? 0;
    if (change < 0) return renderBadge(counted(-change, `fewer ${noun}`), 'good');
    return change > 0 && !broken.has(id) ? renderBadge(counted(change, `more ${noun}`), 'warn') : [];
  });
  return [...listed, ...counts];
}

export function changedProblemFolds(report: ReportView['report'], shown: ShownFindings, origin: string): Markup[] {
  return CHANGES.flatMap(([source, label, note]) => {
    const [items, total] = [findingsFrom(shown, source), totalOf(report, shown, source)];
    const list = renderList('variedFindings', { items, total }, { label, origin, file: 'problems.csv', source });
    return total > 0 ? renderFold(label, note, total, list) : [];
  });
}
