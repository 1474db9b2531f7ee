import type { Report } from '../../../../format/report-format.ts';
import { dead as deadRule } from '../../../../rules/dead.ts';
import { describeGate } from '../../../findings/gate-wording.ts';
import { widespreadAdvice } from '../../../widespread-advice.ts';
import { counted, duration, gapPhrase, grouped, inPlaces, moment, reasonSentence, STOPS } from '../../../wording.ts';
import { findingsOf, type ReportView } from '../../report-view.ts';
import { findingsFrom, type ShownFindings } from '../lists/shown-findings.ts';
import { type Content, html, type Markup } from '../markup.ts';
import { defused } from '../site-text.ts';
import { tally } from '../tally.ts';
import { urlLink } from '../url-link.ts';
import { renderSince } from './changes.ts';
import { renderGlance } from './glance.ts';
import { renderHeadline } from './headline.ts';
import { acceptedLinks, adviceCount, CHECKS, openLinks } from './problems.ts';

function whereDead(view: ReportView): string {
  const { internal, external } = findingsOf(view, deadRule).links;
  if (internal > 0 && view.report.reasons.skipped.external) return 'Only links within the site were checked. ';
  if (internal > 0 && external > 0)
    return `${grouped(internal)} on this site and ${grouped(external)} on other sites. `;
  if (internal + external === 0) return '';
  const [subject, elsewhere] = internal + external === 1 ? ['It is', 'another site'] : ['All are', 'other sites'];
  return `${subject} on ${internal > 0 ? 'this site' : elsewhere}. `;
}

function allClear({ complete, counts: { skipped }, stoppedBy }: Report, isWhole: boolean): Content {
  if (stoppedBy === 'unreachable') return null;
  if (!isWhole) return 'The crawl found nothing for you to fix.';
  const left =
    complete && skipped > 0 && html` The crawl left <a href="#skipped">${counted(skipped, 'URL')}</a> unchecked.`;
  return ['Every link that was checked works.', left];
}

function otherFindings(view: ReportView, isWhole: boolean): Content {
  const hasDead = openLinks(view, deadRule) > 0;
  const found = CHECKS.filter((rule) => rule !== deadRule && openLinks(view, rule) > 0).map((rule) => {
    const [one, many] = rule.wording.phrases ?? [rule.wording.noun];
    const count = openLinks(view, rule);
    return html`<a href="#${rule.id}">${counted(count, one, many)}</a>${inPlaces(count, findingsOf(view, rule).openPlaces)}`;
  });
  const accepted = acceptedLinks(view);
  if (accepted > 0) found.push(html`<a href="#accepted">${counted(accepted, 'accepted problem')}</a>`);
  if (found.length === 0) return !hasDead && allClear(view.report, isWhole);
  const links = found.map((link, index) => [index > 0 && (index === found.length - 1 ? ' and ' : ', '), link]);
  return html`The crawl ${hasDead ? 'also found' : 'did find'} ${links}.`;
}

/** New breakage, or else whichever fixes more: the dead link that is on the most pages, or the page that has the most dead links. */
function firstToFix(view: ReportView, shown: ShownFindings, origin: string): Content {
  const dead = { items: findingsFrom(shown, deadRule.id), total: openLinks(view, deadRule) };
  const [link] = dead.items;
  if (!link || dead.total < 2) return null;
  if (link.isNew) return html`<p>Start with ${urlLink(link.url, origin)}, which is new.</p>`;
  if (view.report.list) return null;
  if (link.isInTemplate)
    return html`<p>Start with ${urlLink(link.url, origin)}, which is in the template of ${counted(link.pages, 'page')}.</p>`;
  const holders = dead.items.flatMap(({ places }) => [...new Set(places.items.map(({ page }) => page))]);
  const [page, count] = tally(holders)[0] ?? ['', 0];
  if (Math.max(count, link.pages) < 2) return null;
  if (link.pages >= count) {
    return html`<p>Start with ${urlLink(link.url, origin)}, which ${grouped(link.pages)} pages link to.</p>`;
  }
  const isExact =
    dead.items.length === dead.total &&
    dead.items.every(({ pages, places }) => pages === 1 || places.items.length === places.total);
  return html`<p>Start with the page ${urlLink(page, origin)}, which holds ${!isExact && 'at least '}${grouped(count)} of the dead links.</p>`;
}

function renderWidespread(report: Report): Content {
  const shares = widespreadAdvice(report).map(({ named, text }) => `${named} ${text}`);
  return shares.length > 0 && html`<p>${shares.join('; ')}. See the <a href="#documents">documents</a>.</p>`;
}

function renderPartial({ complete, stoppedBy, reasons, whyInconclusive }: Report): Content {
  if (complete) return null;
  if (whyInconclusive)
    return html`<p class="notice"><b>This audit gives no verdict on the site.</b> ${defused(whyInconclusive)}</p>`;
  const left = stoppedBy && reasons.skipped[stoppedBy];
  return html`<p class="notice"><b>This is a partial report.</b> ${stoppedBy && STOPS[stoppedBy]} ${
    left
      ? html`It left <a href="#skipped">${counted(left, 'known URL')}</a> unchecked, and`
      : 'The figures cover only what it reached, and'
  } the rest of the site may hold more problems.</p>`;
}

function renderGaps(report: Report, origin: string): Content {
  // The notice above has told of the limit.
  const gaps = report.gaps.filter(({ reason }) => reason !== report.stoppedBy);
  const items = gaps.map(
    (gap) =>
      html`<li><b>${gapPhrase(gap)}</b>${gap.count > 1 ? ', such as' : ':'} ${urlLink(gap.example, origin)} <small>${reasonSentence(gap.reason)}</small></li>`,
  );
  return gaps.length > 0 && html`<ul class="card gaps" aria-label="What was not seen">${items}</ul>`;
}

/** What was found beside the headline's. `isWhole` is false for one owner's share. */
export function renderFindingsInBrief(view: ReportView, isWhole: boolean): Markup {
  const { gate } = view.report;
  const advice = adviceCount(view);
  const seeAlso = html` See also <a href="#advice">${counted(advice, 'piece of advice', 'pieces of advice')}</a>.`;
  // A red mark beside "No dead links" needs its reason.
  const needsReason = isWhole && gate.failed > 0 && openLinks(view, deadRule) === 0;
  return html`<p>${whereDead(view)}${otherFindings(view, isWhole)}${advice > 0 && seeAlso}</p>${needsReason && html`<p><b>${describeGate(gate)}</b></p>`}`;
}

export function renderOverview(view: ReportView, shown: ShownFindings, origin: string): Markup {
  const { report } = view;
  const seconds = (Date.parse(report.finishedAt) - Date.parse(report.startedAt)) / 1000;
  return html`<section id="overview" aria-label="Overview">
<p class="run">${urlLink(origin, '')} <span>${moment(report.startedAt)}</span> <span>took ${duration(seconds)}</span></p>
${renderHeadline(view)}
<div class="summary">${renderFindingsInBrief(view, true)}${firstToFix(view, shown, origin)}${renderWidespread(report)}</div>
${renderPartial(report)}${renderGaps(report, origin)}${renderSince(view, shown)}
${renderGlance(view)}
${report.notes.length > 0 && html`<ul class="notes" aria-label="Notes">${report.notes.map((note) => html`<li>${defused(note)}</li>`)}</ul>`}
</section>`;
}
