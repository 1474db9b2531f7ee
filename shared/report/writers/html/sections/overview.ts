import { dead as deadRule } from '../../../../rules/dead.ts';
import { RULES } from '../../../../rules/rules.ts';
import { wrongTarget } from '../../../../rules/wrong-target.ts';
import type { Report } from '../../../report-format.ts';
import { findingsOf, type ReportView } from '../../../report-view.ts';
import {
  counted,
  duration,
  grouped,
  moment,
  reasonName,
  reasonSentence,
  STOPS,
  signed,
  size,
} from '../../../wording.ts';
import { renderShares } from '../charts/bars.ts';
import { type Content, html, type Markup } from '../markup.ts';
import { urlLink } from '../url-link.ts';
import { CHANGES } from './changes.ts';

const MARKS = {
  good: 'M7 12.5l3.5 3.5L17 9',
  warn: 'M12 7v6m0 3.9v.1',
  bad: 'M8.5 8.5l7 7m0-7l-7 7',
};

export function verdict(view: ReportView): string {
  const { total } = findingsOf(view, deadRule);
  const { stoppedBy, complete, gaps } = view.report;
  if (stoppedBy === 'unreachable')
    return total > 0 ? `Inconclusive, with ${counted(total, 'dead link')}` : 'Inconclusive';
  if (total > 0) return counted(total, 'dead link');
  const wrong = findingsOf(view, wrongTarget).total;
  if (wrong > 0) return counted(wrong, wrongTarget.wording.noun);
  return complete && gaps.length === 0 ? 'No dead links' : 'No dead links in the part that was checked';
}

function toneOf(view: ReportView): keyof typeof MARKS {
  const severities = RULES.filter((rule) => findingsOf(view, rule).total > 0).map(({ severity }) => severity);
  if (severities.includes('error')) return 'bad';
  return view.report.complete && view.report.gaps.length === 0 && severities.every((severity) => severity === 'unknown')
    ? 'good'
    : 'warn';
}

function whereDead({ counts: { dead, externalDead }, reasons }: Report): string {
  if (dead > 0 && reasons.skipped.external) return 'Only links within the site were checked. ';
  if (dead > 0 && externalDead > 0) {
    return `${grouped(dead)} on this site and ${grouped(externalDead)} on other sites. `;
  }
  if (dead + externalDead === 0) return '';
  const [subject, elsewhere] = dead + externalDead === 1 ? ['It is', 'another site'] : ['All are', 'other sites'];
  return `${subject} on ${dead > 0 ? 'this site' : elsewhere}. `;
}

function allClear({ complete, counts: { skipped }, stoppedBy }: Report): Content {
  if (stoppedBy === 'unreachable') return null;
  const left =
    complete && skipped > 0 && html` The crawl left <a href="#skipped">${counted(skipped, 'URL')}</a> unchecked.`;
  return ['Every link that was checked works.', left];
}

function otherFindings(view: ReportView): Content {
  const hasDead = findingsOf(view, deadRule).total > 0;
  const found = RULES.filter((rule) => rule !== deadRule && findingsOf(view, rule).total > 0);
  if (found.length === 0) return !hasDead && allClear(view.report);
  const links = found.map((rule, index) => {
    const [one, many] = rule.wording.phrases ?? [rule.wording.noun];
    const link = html`<a href="#${rule.id}">${counted(findingsOf(view, rule).total, one, many)}</a>`;
    return [index > 0 && (index === found.length - 1 ? ' and ' : ', '), link];
  });
  return html`The crawl ${hasDead ? 'also found' : 'did find'} ${links}.`;
}

/** New breakage, or else whichever fixes more: the dead link that is on the most pages, or the page that has the most dead links. */
function firstToFix(view: ReportView, origin: string): Content {
  const dead = findingsOf(view, deadRule);
  const [link] = dead.items;
  if (!link || dead.total < 2) return null;
  if (link.isNew) return html`<p>Start with ${urlLink(link.url, origin)}, which is new.</p>`;
  if (link.isAccepted) return null;
  if (view.report.list) return null;
  const held = new Map<string, number>();
  for (const { places } of dead.items) {
    for (const page of new Set(places.items.map((place) => place.page))) held.set(page, (held.get(page) ?? 0) + 1);
  }
  const [page, count] = [...held].reduce((most, next) => (next[1] > most[1] ? next : most), ['', 0]);
  if (Math.max(count, link.pages) < 2) return null;
  if (link.pages >= count) {
    return html`<p>Start with ${urlLink(link.url, origin)}, which ${grouped(link.pages)} pages link to.</p>`;
  }
  const isExact =
    dead.items.length === dead.total &&
    dead.items.every(({ pages, places }) => pages === 1 || places.items.length === places.total);
  return html`<p>Start with the page ${urlLink(page, origin)}, which holds ${!isExact && 'at least '}${grouped(count)} of the dead links.</p>`;
}

function renderPartial({ complete, stoppedBy, reasons, whyInconclusive }: Report): Content {
  if (complete) return null;
  if (whyInconclusive)
    return html`<p class="notice"><b>This audit gives no verdict on the site.</b> ${whyInconclusive}</p>`;
  const left = stoppedBy && reasons.skipped[stoppedBy];
  return html`<p class="notice"><b>This is a partial report.</b> ${stoppedBy && STOPS[stoppedBy]} ${
    left
      ? html`It left <a href="#skipped">${counted(left, 'known URL')}</a> unchecked, and`
      : 'The figures cover only what it reached, and'
  } the rest of the site may hold more problems.</p>`;
}

function renderGaps({ gaps }: Report, origin: string): Content {
  const items = gaps.map(
    ({ reason, count, example }) =>
      html`<li>${reasonName(reason)}: ${count > 1 && `${grouped(count)}, such as `}${urlLink(example, origin)} <small>${reasonSentence(reason)}</small></li>`,
  );
  return gaps.length > 0 && html`<div class="notice"><b>Not seen</b><ul aria-label="Gaps">${items}</ul></div>`;
}

function renderChanges({ changes }: Report): Content {
  if (!changes) return null;
  const badges = CHANGES.filter(([change]) => changes[change] > 0).map(
    ([change, label, , tone]) =>
      html`<a class="badge ${tone}" href="#changes">${grouped(changes[change])} ${label.toLowerCase()}</a>`,
  );
  const since = moment(changes.baseline.startedAt);
  return badges.length > 0
    ? html`<p class="since"><span>Since ${since}</span>${badges}</p>`
    : html`<p class="since">No URL has died, been fixed, come or gone since ${since}.</p>`;
}

function renderFigures({ counts, kinds, bytes, changes }: Report): Markup {
  const figure = (name: string, value: string, change = 0): Markup =>
    html`<div><dt>${name}</dt><dd>${value}${change !== 0 && html` <small>${signed(change)}</small>`}</dd></div>`;
  return html`<dl class="figures">${[
    figure('Pages', grouped(kinds.html ?? 0), changes?.kinds.html),
    figure('URLs on the site', grouped(counts.urls), changes?.counts.urls),
    figure('URLs on other sites', grouped(counts.external), changes?.counts.external),
    figure('Size', size(Object.values(bytes).reduce((sum, each) => sum + each, 0))),
  ]}</dl>`;
}

function renderOutcomes({ counts: { urls, external, dead, externalDead, unsure, skipped } }: Report): Markup {
  return renderShares([
    { label: 'working', value: urls + external - dead - externalDead - unsure - skipped, tone: 'good' },
    { label: 'dead', value: dead + externalDead, tone: 'bad' },
    { label: 'unsure', value: unsure, tone: 'warn' },
    { label: 'not checked', value: skipped, tone: 'quiet' },
  ]);
}

export function renderOverview(view: ReportView, origin: string): Markup {
  const { report } = view;
  const tone = toneOf(view);
  const seconds = (Date.parse(report.finishedAt) - Date.parse(report.startedAt)) / 1000;
  return html`<section id="overview" aria-label="Overview">
<p class="run">${urlLink(origin, '')} <span>${moment(report.startedAt)}</span> <span>took ${duration(seconds)}</span></p>
<h1><svg class="mark ${tone}" viewBox="0 0 24 24" aria-hidden="true"><circle cx="12" cy="12" r="12"/><path d="${MARKS[tone]}"/></svg>${verdict(view)}</h1>
<div class="summary"><p>${whereDead(report)}${otherFindings(view)}</p>${firstToFix(view, origin)}</div>
${renderPartial(report)}${renderGaps(report, origin)}${renderChanges(report)}
<div class="card">${renderFigures(report)}${renderOutcomes(report)}</div>
${report.notes.length > 0 && html`<ul class="notes" aria-label="Notes">${report.notes.map((note) => html`<li>${note}</li>`)}</ul>`}
</section>`;
}
