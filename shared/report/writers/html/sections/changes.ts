import type { Report } from '../../../../format/report-format.ts';
import { RULE_COUNTS } from '../../../../rules/rules.ts';
import { changedLinks } from '../../../link-figures.ts';
import { counted, grouped, kindName, moment, signed } from '../../../wording.ts';
import type { ReportView } from '../../report-view.ts';
import { renderList } from '../lists/render-list.ts';
import type { ShownFindings } from '../lists/shown-findings.ts';
import { type Content, html, type Markup } from '../markup.ts';
import { siteText } from '../site-text.ts';
import { changedProblemBadges, changedProblemFolds } from './changed-problems.ts';
import { renderFold, type Section } from './section.ts';

const CHANGES = [
  ['newlyDead', 'Newly dead', 'Dead now, and not known to be dead before.', 'bad'],
  ['fixed', 'Fixed', 'Dead before, and now answering or no longer on the pages that held it.', 'good'],
  ['added', 'Added', 'Unknown to the earlier run.', ''],
  ['removed', 'Removed', 'No longer linked or listed.', ''],
  [
    'edited',
    'Edited',
    'Pages whose own content differs, and documents that were replaced. sitecensus diff shows how.',
    '',
  ],
] as const;

const COUNT_NAMES: Record<string, string> = {
  urls: 'URLs on the site',
  dead: 'Dead URLs on the site',
  external: 'URLs on other sites',
  externalDead: 'Dead URLs on other sites',
  ...Object.fromEntries(
    RULE_COUNTS.map(({ key, of, wording }) => [key, `${wording.title}${of === 'places' ? ', by place' : ''}`]),
  ),
  unsure: 'Unsure',
  skipped: 'Not checked',
  redirects: 'Redirects',
  orphans: 'Orphans',
};

function movements({ counts, kinds, words }: NonNullable<Report['changes']>): Markup[] {
  return [
    ...Object.entries(COUNT_NAMES).map(([key, name]) => ({ name, change: counts[key] ?? 0 })),
    ...Object.entries(kinds).map(([kind, change]) => ({ name: `${kindName(kind)}s`, change })),
    ...Object.entries(words).map(([word, change]) => ({ name: html`“${siteText(word)}”`, change })),
  ]
    .filter(({ change }) => change !== 0)
    .map(({ name, change }) => html`<li><span>${name}</span> <b>${signed(change)}</b></li>`);
}

/** What kept the comparison from covering the whole site. */
function limitsOfComparison({ comparison, report: { complete, trend } }: ReportView): string[] {
  const unjudged = comparison?.unjudged ?? 0;
  const limits = [
    unjudged > 0 && `Not compared: ${counted(unjudged, 'URL')} that the earlier run checked and this one did not.`,
    unjudged === 0 && !complete && 'Not compared: what this run did not reach.',
    trend.at(-2)?.complete === false &&
      'The earlier run was cut short, so what it did not reach is not compared, and counts as new if it is dead.',
  ];
  return limits.filter((limit) => limit !== false);
}

/** The changes in a line, for the overview. */
export function renderSince(view: ReportView, shown: ShownFindings): Content {
  if (!view.report.changes) return null;
  const changes = changedLinks(view.report.changes);
  const badges = CHANGES.filter(([change]) => changes[change]).map(
    ([change, label, , tone]) =>
      html`<a class="badge ${tone}" href="#changes">${grouped(changes[change] ?? 0)} ${label.toLowerCase()}</a>`,
  );
  const since = moment(changes.baseline.startedAt);
  badges.splice(changes.newlyDead > 0 ? 1 : 0, 0, ...changedProblemBadges(view, shown));
  const limits = limitsOfComparison(view);
  const compared = counted(view.comparison?.compared ?? 0, 'URL');
  const among = limits.length > 0 && `, among the ${compared} that could be compared`;
  return [
    badges.length > 0
      ? html`<p class="since"><span>Since ${since}${among}</span>${badges}</p>`
      : html`<p class="since">No link has broken or been fixed, and no URL has come or gone, since ${since}${among}.</p>`,
    limits.length > 0 && html`<p class="uncompared">${limits.join(' ')}</p>`,
  ];
}

/** Nothing without a baseline, or where nothing changed. */
export function changesSection({ changes, report }: ReportView, shown: ShownFindings, origin: string): Section[] {
  const folds = CHANGES.filter(([change]) => changes[change].total > 0).map(([change, label, note]) => {
    const list = renderList('plain', changes[change], { label, origin, file: 'changes.jsonl' });
    return renderFold(label, note, changes[change].total, list);
  });
  folds.splice(changes.newlyDead.total > 0 ? 1 : 0, 0, ...changedProblemFolds(report, shown, origin));
  const moved = report.changes ? movements(report.changes) : [];
  if (folds.length + moved.length === 0) return [];
  const body = [
    folds,
    moved.length > 0 && html`<ul class="pairs moved" aria-label="How the figures moved">${moved}</ul>`,
  ];
  return [{ id: 'changes', title: 'Changes', body }];
}
