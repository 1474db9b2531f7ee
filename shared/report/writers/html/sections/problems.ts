import { isProblem, type Rule } from '../../../../rules/rule.ts';
import { RULES } from '../../../../rules/rules.ts';
import { findingsOf, type ReportView } from '../../../report-view.ts';
import { reasonName, reasonSentence } from '../../../wording.ts';
import { renderList } from '../lists/render-list.ts';
import { renderFold, type Section } from './section.ts';

function ruleSection(view: ReportView, rule: Rule, origin: string): Section[] {
  const { items, total } = findingsOf(view, rule);
  if (total === 0) return [];
  const { title, lead, showsReasons, file = 'problems.csv' } = rule.wording;
  const isError = rule.severity === 'error';
  // "Dead since this very run" tells a reader nothing.
  const dated = items.map((item) =>
    item.deadSince === view.report.startedAt ? { ...item, deadSince: undefined } : item,
  );
  const layout = `${showsReasons ? 'varied' : 'alike'}${isProblem(rule) ? 'Problems' : 'Findings'}` as const;
  const body = renderList(layout, { items: dated, total }, { label: title, origin, file, rows: isError ? 10 : 5 });
  return [{ id: rule.id, title, lead, tone: isError ? 'bad' : 'warn', count: total, body }];
}

function skippedSection({ skipped, report }: ReportView, origin: string): Section[] {
  const folds = Object.entries(skipped)
    .filter(([, urls]) => urls.total > 0)
    .sort(([, a], [, b]) => b.total - a.total)
    .map(([reason, urls]) => {
      const label = reasonName(reason);
      const list = renderList('plain', urls, { label, origin, file: 'urls.csv' });
      return renderFold(label, reasonSentence(reason), urls.total, list);
    });
  const lead = 'These were found but not requested, so nothing is known about them.';
  return folds.length > 0
    ? [{ id: 'skipped', title: 'Not checked', count: report.counts.skipped, lead, body: folds }]
    : [];
}

/** What needs fixing and what is unknown. A section with nothing to show is left out. */
export function problemSections(view: ReportView, origin: string): Section[] {
  return [...RULES.flatMap((rule) => ruleSection(view, rule, origin)), ...skippedSection(view, origin)];
}
