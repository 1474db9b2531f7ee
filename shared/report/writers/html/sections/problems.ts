import type { Excerpt, Finding, ReportView } from '../../../report-view.ts';
import { reasonName, reasonSentence } from '../../../wording.ts';
import { renderList } from '../lists/render-list.ts';
import { renderFold, type Section } from './section.ts';

const FINDINGS = [
  {
    id: 'dead',
    title: 'Dead links',
    tone: 'bad',
    layout: 'dead',
    file: 'problems.csv',
    lead: 'These lead to an error. Those that the most pages link to come first.',
  },
  {
    id: 'fragments',
    title: 'Broken fragments',
    tone: 'warn',
    layout: 'faulty',
    file: 'problems.csv',
    lead: 'The page opens, but has no place by the name after the #, so readers land at its top.',
  },
  {
    id: 'malformed',
    title: 'Malformed links',
    tone: 'warn',
    layout: 'faulty',
    file: 'problems.csv',
    lead: 'These are not valid URLs, so a browser cannot follow them.',
  },
  {
    id: 'suspected',
    title: 'Suspected missing',
    tone: 'warn',
    layout: 'suspected',
    file: 'suspected.jsonl',
    lead: "These report success, but answer like the site's page for missing URLs. They are not counted as dead.",
  },
  {
    id: 'unsure',
    title: 'Unsure',
    tone: 'warn',
    layout: 'unsure',
    file: 'urls.csv',
    lead: 'These gave no clear answer, so they count as neither dead nor working. Try them in a browser.',
  },
] as const;

/** "Dead since this very run" tells a reader nothing. */
function withEarlierDates({ items, total }: Excerpt<Finding>, startedAt: string): Excerpt<Finding> {
  return { items: items.map((item) => (item.since === startedAt ? { ...item, since: null } : item)), total };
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
  const findings = FINDINGS.filter(({ id }) => view[id].total > 0).map(({ layout, file, ...section }) => ({
    ...section,
    count: view[section.id].total,
    body: renderList(layout, withEarlierDates(view[section.id], view.report.startedAt), {
      label: section.title,
      origin,
      file,
      rows: section.id === 'dead' ? 10 : 5,
    }),
  }));
  return [...findings, ...skippedSection(view, origin)];
}
