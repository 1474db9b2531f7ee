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

export function changedProblemBadges({ report }: ReportView, shown: ShownFindings): Markup[] {
  const broken = new Set(findingsFrom(shown, 'broken').map(({ rule }) => rule.id));
  const listed = CHANGES.flatMap(([change, label]) => {
    const { length } = findingsFrom(shown, change);
    return length > 0 ? renderBadge(`${grouped(length)} ${label.toLowerCase()}`, 'bad') : [];
  });
  const counts = RULE_COUNTS.flatMap(({ id, key, wording: { noun } }) => {
    const change = report.changes?.counts[key] ?? 0;
    if (change < 0) return renderBadge(counted(-change, `fewer ${noun}`), 'good');
    return change > 0 && !broken.has(id) ? renderBadge(counted(change, `more ${noun}`), 'warn') : [];
  });
  return [...listed, ...counts];
}

export function changedProblemFolds(shown: ShownFindings, origin: string): Markup[] {
  return CHANGES.flatMap(([source, label, note]) => {
    const items = findingsFrom(shown, source);
    const list = renderList('variedFindings', { items }, { label, origin, file: 'problems.csv', source });
    return items.length > 0 ? renderFold(label, note, items.length, list) : [];
  });
}
