import { RULE_COUNTS } from '../../../../rules/rules.ts';
import type { Report } from '../../../report-format.ts';
import type { ReportView } from '../../../report-view.ts';
import { signed } from '../../../wording.ts';
import { renderList } from '../lists/render-list.ts';
import { html, type Markup } from '../markup.ts';
import { renderFold, type Section } from './section.ts';

export const CHANGES = [
  ['newlyDead', 'Newly dead', 'Dead now, and not known to be dead before.', 'bad'],
  ['fixed', 'Fixed', 'Dead before, and now answering or no longer on the pages that held it.', 'good'],
  ['added', 'Added', 'Unknown to the earlier run.', ''],
  ['removed', 'Removed', 'No longer linked or listed.', ''],
] as const;

const COUNT_NAMES: Record<string, string> = {
  urls: 'URLs on the site',
  dead: 'Dead on the site',
  external: 'URLs on other sites',
  externalDead: 'Dead on other sites',
  ...Object.fromEntries(RULE_COUNTS.map(({ key, wording }) => [key, wording.title])),
  unsure: 'Unsure',
  skipped: 'Not checked',
  redirects: 'Redirects',
  orphans: 'Orphans',
};

function movements({ counts, kinds, words }: NonNullable<Report['changes']>): Markup[] {
  return [
    ...Object.entries(COUNT_NAMES).map(([key, name]) => ({ name, change: counts[key] ?? 0 })),
    ...Object.entries(kinds).map(([kind, change]) => ({ name: `${kind} files`, change })),
    ...Object.entries(words).map(([word, change]) => ({ name: `“${word}”`, change })),
  ]
    .filter(({ change }) => change !== 0)
    .map(({ name, change }) => html`<li><span>${name}</span> <b>${signed(change)}</b></li>`);
}

/** Nothing without a baseline, or where nothing changed. */
export function changesSection({ changes, report }: ReportView, origin: string): Section[] {
  const folds = CHANGES.filter(([change]) => changes[change].total > 0).map(([change, label, note]) => {
    const list = renderList('plain', changes[change], { label, origin, file: 'changes.jsonl' });
    return renderFold(label, note, changes[change].total, list);
  });
  const moved = report.changes ? movements(report.changes) : [];
  if (folds.length + moved.length === 0) return [];
  const body = [
    folds,
    moved.length > 0 && html`<ul class="pairs moved" aria-label="How the figures moved">${moved}</ul>`,
  ];
  return [{ id: 'changes', title: 'Changes', body }];
}
