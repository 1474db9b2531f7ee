import type { Report } from '../../../../format/report-format.ts';
import { counted, moment } from '../../../wording.ts';
import type { ReportView } from '../../report-view.ts';
import { renderList } from '../lists/render-list.ts';
import { html, type Markup } from '../markup.ts';
import { siteText } from '../site-text.ts';
import { urlLink } from '../url-link.ts';
import { renderHeadline } from './headline.ts';
import { renderFindingsInBrief } from './overview.ts';
import type { Section } from './section.ts';

export function ownersSection({ owners = [] }: Report, origin: string): Section {
  const items = owners
    .filter(({ name, problems, advice }) => name !== null || problems + advice > 0)
    .sort((a, b) => b.problems - a.problems);
  const body = renderList('owners', { items }, { label: 'Owners', origin, file: 'report.json' });
  const lead = html`A name leads to that owner's own page in <code>owners/</code>, which you can send to them.`;
  return { id: 'owners', title: 'Owners', count: Math.max(0, owners.length - 1), lead, body };
}

/** `view` has only this owner's findings. Whatever names a page or a setting of the whole site is left out. */
export function renderOwnerOverview(name: string, view: ReportView, origin: string): Markup {
  const { startedAt, complete } = view.report;
  const fresh = Object.values(view.findings).reduce((sum, { newLinks = 0 }) => sum + newLinks, 0);
  return html`<section id="overview" aria-label="Overview">
<p class="run"><b>For ${siteText(name)}</b> ${urlLink(origin, '')} <span>${moment(startedAt)}</span></p>
${renderHeadline(view)}
<div class="summary">${renderFindingsInBrief(view, false)}${fresh > 0 && html`<p>${counted(fresh, 'link is', 'links are')} new since the earlier run.</p>`}</div>
${!complete && html`<p class="notice"><b>The crawl may not have seen all of your pages,</b> so they may hold more problems.</p>`}
</section>`;
}
