import { raw } from 'hono/html';
import type { ReportView } from '../report-view.ts';
import type { Writer } from '../writer.ts';
import { SCRIPT } from './assets.generated.ts';
import { LOGO, renderHead } from './head.ts';
import { renderData } from './lists/render-list.ts';
import { pack } from './lists/shown-findings.ts';
import { html } from './markup.ts';
import { aboutSection } from './sections/about.ts';
import { censusSections } from './sections/census.ts';
import { changesSection } from './sections/changes.ts';
import { verdict } from './sections/headline.ts';
import { renderOverview } from './sections/overview.ts';
import { problemSections, shownFindings } from './sections/problems.ts';
import { hasContent, renderSection, renderSectionLink } from './sections/section.ts';
import { tally } from './tally.ts';

/** Where most of the site is. The start URL may only redirect there. */
function mainOrigin({ urls, report }: ReportView): string {
  const all = [...report.startUrls.slice(0, 1), ...urls.items.map(({ url }) => url)];
  return tally(all.map((url) => url.split('/', 3).join('/')))[0]?.[0] ?? '';
}

export const reportHtml: Writer = { file: 'report.html', end: renderReport };

/** One page that needs no network, and can be read with scripts off. */
function renderReport(view: ReportView): string {
  const origin = mainOrigin(view);
  const shown = shownFindings(view, origin);
  const problems = [...changesSection(view, origin), ...problemSections(view, shown, origin)].filter(hasContent);
  const census = censusSections(view, origin).filter(hasContent);
  const about = aboutSection(view.report);
  const groups = [[{ id: 'overview', title: 'Overview' }, ...problems], census, [about]];

  return String(html`<!doctype html>
<html lang="en">
${renderHead(`${verdict(view)} · ${origin.replace(/^https?:\/\//, '')}`)}
<body data-origin="${origin}">
<a class="skip" href="#report">Skip to the report</a>
<header><div>
<a class="brand" href="#overview" aria-label="sitecensus: to the overview">${raw(LOGO)}<span>sitecensus</span></a>
<input id="search" class="scripted" type="search" aria-label="Search the report" aria-keyshortcuts="/" placeholder="Search links, pages and titles" autocomplete="off" spellcheck="false">
<button id="theme" class="scripted" type="button" aria-label="Dark theme" title="Light or dark"><svg viewBox="0 0 24 24" aria-hidden="true"><circle cx="12" cy="12" r="8"/><path d="M12 4a8 8 0 0 1 0 16z"/></svg></button>
</div></header>
<div class="frame">
<nav aria-label="Contents">${groups.map((group) => html`<div>${group.map(renderSectionLink)}</div>`)}</nav>
<main id="report">
<p id="found" role="status"></p>
${renderOverview(view, shown, origin)}
${[...problems, ...census, about].map(renderSection)}
</main>
</div>
${renderData(pack(shown), 'findings')}
<script>${raw(SCRIPT.text)}</script>
</body>
</html>
`);
}
