import { raw } from 'hono/html';
import { moment } from '../../wording.ts';
import type { ReportView } from '../report-view.ts';
import type { Writer } from '../writer.ts';
import { SCRIPT } from './assets.generated.ts';
import { LOGO, renderHead } from './head.ts';
import { renderData } from './lists/render-list.ts';
import { pack, pagesToEdit, type ShownFindings } from './lists/shown-findings.ts';
import { type Content, html, type Markup } from './markup.ts';
import { renderOwnerFilter, renderSectionFilter } from './scope-filters.ts';
import { aboutSection } from './sections/about.ts';
import { censusSections } from './sections/census.ts';
import { changesSection } from './sections/changes.ts';
import { foldersSection } from './sections/folders.ts';
import { verdict } from './sections/headline.ts';
import { renderOverview } from './sections/overview.ts';
import { ownersSection, renderOwnerOverview } from './sections/owners.ts';
import { findingSections, shownFindings, skippedSection } from './sections/problems.ts';
import { hasContent, renderSection, renderSectionLink, type Section } from './sections/section.ts';
import { defused } from './site-text.ts';
import { tally } from './tally.ts';

interface Page {
  /** Whose it is, if not the whole site's. */
  owner?: string;
  origin: string;
  shown: ShownFindings;
  filters: Content;
  overview: Markup;
  /** The side bar sets each group apart, under its title. */
  groups: [title: string, sections: Section[]][];
}

/** Where most of the site is. The start URL may only redirect there. */
function mainOrigin({ urls, report }: ReportView): string {
  const all = [...report.startUrls.slice(0, 1), ...urls.items.map(({ url }) => url)];
  return tally(all.map((url) => url.split('/', 3).join('/')))[0]?.[0] ?? '';
}

export const reportHtml: Writer = { file: 'report.html', end: renderReport };

function renderReport(view: ReportView): string {
  const { report } = view;
  const origin = mainOrigin(view);
  const shown = shownFindings(view, origin);
  // A list's rows all stand in one file.
  const toEdit = report.list ? [] : pagesToEdit(shown);
  const { byLink, byPage } = findingSections(view, shown, toEdit, { origin });
  return renderPage(view, {
    origin,
    shown,
    filters: !report.list && [renderSectionFilter(shown, report.sections, origin), renderOwnerFilter(report)],
    overview: renderOverview(view, shown, origin),
    groups: [
      ['', changesSection(view, shown, origin)],
      ['Found', byLink],
      ['For editors', [byPage, ownersSection(report, origin), ...foldersSection(report, toEdit, origin)]],
      ['The site', censusSections(view, origin)],
      ['The run', [skippedSection(view, origin), aboutSection(report)]],
    ],
  });
}

/** `view` has only this owner's findings. */
export function renderOwnerPage(owner: string, view: ReportView): string {
  const origin = mainOrigin(view);
  const shown = shownFindings(view, origin);
  const { byLink, byPage } = findingSections(view, shown, pagesToEdit(shown), { origin, printsByPage: true });
  return renderPage(view, {
    owner,
    origin,
    shown,
    filters: renderSectionFilter(shown, [], origin),
    overview: renderOwnerOverview(owner, view, origin),
    groups: [
      ['', [byPage]],
      ['By link', byLink],
    ],
  });
}

/** One page that needs no network, and can be read with scripts off. */
function renderPage(view: ReportView, { owner, origin, shown, filters, overview, groups }: Page): string {
  const site = [owner && defused(owner), origin.replace(/^https?:\/\//, '')].filter(Boolean).join(' · ');
  const contents = groups.map(([title, sections]) => {
    const links = sections.filter(hasContent).map(renderSectionLink);
    if (title === '') return html`<div>${renderSectionLink({ id: 'overview', title: 'Overview' })}${links}</div>`;
    return links.length > 0 && html`<div><p>${title}</p>${links}</div>`;
  });
  return String(html`<!doctype html>
<html lang="en">
${renderHead(`${verdict(view)} · ${site}`)}
<body data-origin="${origin}">
<a class="skip" href="#report">Skip to the report</a>
<header><div>
<a class="brand" href="#overview?" aria-label="sitecensus: to the overview">${raw(LOGO)}<span>sitecensus</span></a>
<input id="search" class="scripted" type="search" aria-label="Search the report" aria-keyshortcuts="/" placeholder="Search, or paste a URL" autocomplete="off" spellcheck="false">
${filters}
<button id="theme" class="scripted" type="button" aria-label="Dark theme" title="Light or dark"><svg viewBox="0 0 24 24" aria-hidden="true"><circle cx="12" cy="12" r="8"/><path d="M12 4a8 8 0 0 1 0 16z"/></svg></button>
</div></header>
<div class="frame">
<nav aria-label="Contents">${contents}</nav>
<main id="report">
<div class="narrowed"><p class="site" role="heading" aria-level="1"><b>${site}</b> ${moment(view.report.startedAt)}</p><p id="found" role="status"></p><a class="scripted" href="#overview?">Show all</a></div>
${overview}
${groups.flatMap(([, sections]) => sections.filter(hasContent).map(renderSection))}
</main>
</div>
${renderData(pack(shown), 'findings')}
<script>${raw(SCRIPT.text)}</script>
</body>
</html>
`);
}
