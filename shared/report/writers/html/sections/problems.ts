import { dead } from '../../../../rules/dead.ts';
import type { Rule } from '../../../../rules/rule.ts';
import { ADVICE, RULES } from '../../../../rules/rules.ts';
import { clipped } from '../../../findings/gate-wording.ts';
import { isForEditors } from '../../../findings/written-places.ts';
import { isWidespread } from '../../../widespread-advice.ts';
import { counted, inPlaces, reasonName, reasonSentence } from '../../../wording.ts';
import { type FindingGroup, findingsOf, type ReportView } from '../../report-view.ts';
import { renderList } from '../lists/render-list.ts';
import { findingsFrom, type PageToEdit, type ShownFinding, type ShownFindings } from '../lists/shown-findings.ts';
import { html } from '../markup.ts';
import { readable } from '../url-link.ts';
import { renderFold, type Section } from './section.ts';

/** Each has a section of its own. */
export const CHECKS = RULES.filter(({ isAdvice }) => !isAdvice);

/** How many links a rule found, without the accepted ones. A chain of redirects is one. */
export function openLinks(view: ReportView, rule: Rule): number {
  const { internal, external } = findingsOf(view, rule).links;
  return internal + external;
}

export function acceptedLinks(view: ReportView, rules: Rule[] = RULES): number {
  return rules.reduce((sum, rule) => sum + findingsOf(view, rule).links.accepted, 0);
}

function changeOf({ isNew, deadSince, hops = [] }: FindingGroup, rule: Rule, now: string): ShownFinding['change'] {
  if (!isNew || !isForEditors(rule)) return undefined;
  if (rule !== dead) return 'broken';
  return [{ deadSince }, ...hops].some((hop) => hop.deadSince === now) ? undefined : 'spread';
}

function shownFindingsOf(view: ReportView, rule: Rule, origin: string): ShownFinding[] {
  const { noun, showsReasons, textExplains, file = 'problems.csv' } = rule.wording;
  const shown = {
    id: rule.id,
    name: noun.charAt(0).toUpperCase() + noun.slice(1),
    // urls.csv has no places.
    file: file === 'urls.csv' ? null : file,
    showsReasons,
    textExplains,
    isForEditors: isForEditors(rule),
  };
  return findingsOf(view, rule)
    .items.filter(({ isInChain }) => !isInChain)
    .map(({ deadSince, detail, ...group }) => ({
      ...group,
      rule: shown,
      change: changeOf({ ...group, deadSince }, rule, view.report.startedAt),
      detail: detail && clipped(detail.replaceAll(`${origin}/`, '/').replace(/(%\w\w)+/g, readable), 1000),
      // "Dead since this very run" tells a reader nothing.
      deadSince: deadSince === view.report.startedAt ? undefined : deadSince,
    }));
}

export function shownFindings(view: ReportView, origin: string): ShownFindings {
  return {
    findings: RULES.filter(({ id }) => !isWidespread(view.report, id)).flatMap((rule) =>
      shownFindingsOf(view, rule, origin),
    ),
    titles: new Map(view.urls.items.flatMap(({ url, title }) => (title ? [[url, title]] : []))),
  };
}

function ruleSection(view: ReportView, shown: ShownFindings, rule: Rule, origin: string): Section {
  const count = openLinks(view, rule);
  const { title, lead, noun, showsReasons, file = 'problems.csv' } = rule.wording;
  const { total, links, openPlaces } = findingsOf(view, rule);
  const isError = rule.severity === 'error';
  const list = { items: findingsFrom(shown, rule.id), total: count };
  const options = { label: title, origin, file, rows: isError ? 10 : 5, source: rule.id, printsAll: true };
  const body = renderList(showsReasons ? 'variedFindings' : 'alikeFindings', list, options);
  const inChains = total - count - links.accepted;
  const leads = [
    openPlaces > count && html`<b>${counted(count, noun)}${inPlaces(count, openPlaces)}.</b> `,
    lead,
    inChains > 0 && ' A chain of redirects counts as one link.',
  ];
  return { id: rule.id, title, lead: leads, tone: isError ? 'bad' : 'warn', count, body };
}

function pagesSection(view: ReportView, items: PageToEdit[], origin: string, printsAll: boolean): Section {
  const held = items.reduce((sum, { problems }) => sum + problems.length, 0);
  const sum = (key: 'openPlaces' | 'templatePlaces'): number =>
    RULES.filter(isForEditors).reduce((total, rule) => total + (findingsOf(view, rule)[key] ?? 0), 0);
  const all = sum('openPlaces') - sum('templatePlaces');
  const lead = [
    'The problems page by page, each from its top down.',
    sum('templatePlaces') > 0 &&
      html` <span class="template-note">What is in the template is fixed once, and is not listed here.</span>`,
    held < all &&
      html` <span class="partial">This report holds ${counted(held, 'place')} of ${counted(all, 'place')}. All are in <code>problems.csv</code>.</span>`,
  ];
  const options = { label: 'Problems by page', origin, file: 'problems.csv', rows: 5, source: 'pages', printsAll };
  return {
    id: 'pages',
    title: 'Pages to edit',
    count: items.length,
    lead,
    body: renderList('pages', { items }, options),
  };
}

const listedAdvice = ({ report }: ReportView): Rule[] => ADVICE.filter(({ id }) => !isWidespread(report, id));

export const adviceCount = (view: ReportView): number =>
  listedAdvice(view).reduce((sum, rule) => sum + openLinks(view, rule), 0);

/** Advice stays folded, unless it fails the run. */
function adviceSection(view: ReportView, shown: ShownFindings, origin: string): Section {
  const fails = ({ id }: Rule): boolean => Boolean(view.report.gate.failedByType[id]);
  const folds = listedAdvice(view)
    .filter((rule) => openLinks(view, rule) > 0)
    .map((rule) => {
      const { title, lead, file = null } = rule.wording;
      const list = { items: findingsFrom(shown, rule.id), total: openLinks(view, rule) };
      const options = { label: title, origin, file, rows: 5, source: rule.id, printsAll: fails(rule) };
      const name = [title, fails(rule) && html` <span class="badge bad">Fails the run</span>`];
      return renderFold(name, lead, list.total, renderList('advice', list, options), fails(rule));
    });
  const lead = 'Nothing here is a dead link, but a visitor or a search engine would be better served without it.';
  const tone = ADVICE.some(fails) ? 'bad' : undefined;
  return { id: 'advice', title: 'Advice', count: adviceCount(view), tone, lead, body: folds };
}

function acceptedSection(view: ReportView, shown: ShownFindings, origin: string): Section {
  const count = acceptedLinks(view);
  const list = { items: findingsFrom(shown, 'accepted'), total: count };
  const options = { label: 'Accepted', origin, file: 'problems.csv', rows: 5, source: 'accepted', printsAll: true };
  const lead = 'The settings accept these. They are still checked, and fail nothing.';
  return { id: 'accepted', title: 'Accepted', count, lead, body: renderList('variedFindings', list, options) };
}

export function skippedSection({ skipped, report }: ReportView, origin: string): Section {
  const folds = Object.entries(skipped)
    .sort(([, a], [, b]) => b.total - a.total)
    .map(([reason, urls]) => {
      const label = reasonName(reason);
      const list = renderList('plain', urls, { label, origin, file: 'urls.csv' });
      return renderFold(label, reasonSentence(reason), urls.total, list);
    });
  const lead = 'These were found but not requested, so nothing is known about them.';
  return { id: 'skipped', title: 'Not checked', count: report.counts.skipped, lead, body: folds };
}

/** What needs fixing. Paper gets it whole by link, and for an editor also `printsByPage`. */
export function findingSections(
  view: ReportView,
  shown: ShownFindings,
  toEdit: PageToEdit[],
  { origin, printsByPage = false }: { origin: string; printsByPage?: boolean },
): { byLink: Section[]; byPage: Section } {
  return {
    byLink: [
      ...CHECKS.map((rule) => ruleSection(view, shown, rule, origin)),
      adviceSection(view, shown, origin),
      acceptedSection(view, shown, origin),
    ],
    byPage: pagesSection(view, toEdit, origin, printsByPage),
  };
}
