import type { Report } from '../../../report-format.ts';
import { grouped, signed, size } from '../../../wording.ts';
import { renderShares } from '../charts/bars.ts';
import { type Content, html, type Markup } from '../markup.ts';
import { siteText } from '../site-text.ts';

/** The section on words has the rest. */
const MOST_WORDS = 8;

function figure(name: Content, value: string, change = 0, note: Content = null): Markup {
  return html`<div><dt>${name}</dt><dd>${value}${change !== 0 && html` <small>${signed(change)}</small>`}</dd>${note && html`<dd class="note">${note}</dd>`}</div>`;
}

function renderFigures({ counts, kinds, bytes, changes }: Report): Markup {
  const kind = (name: string, key: string): Markup => figure(name, grouped(kinds[key] ?? 0), changes?.kinds[key]);
  return html`<dl class="figures">${[
    kind('Pages', 'html'),
    kind('PDFs', 'pdf'),
    kind('Word files', 'doc'),
    kind('Pictures', 'image'),
    figure('URLs on the site', grouped(counts.urls), changes?.counts.urls),
    figure('URLs elsewhere', grouped(counts.external), changes?.counts.external),
    figure('Size', size(Object.values(bytes).reduce((sum, each) => sum + each, 0))),
  ]}</dl>`;
}

function renderWords({ words, changes }: Report): Content {
  const moved = new Map(Object.entries(changes?.words ?? {}));
  const figures = Object.entries(words)
    .slice(0, MOST_WORDS)
    .map(([word, count]) => figure(html`<a href="#words">“${siteText(word)}”</a>`, grouped(count), moved.get(word)));
  return figures.length > 0 && html`<dl class="figures words">${figures}</dl>`;
}

function renderOutcomes({ counts: { urls, external, dead, externalDead, unsure, skipped } }: Report): Markup {
  return renderShares([
    { label: 'working', value: urls + external - dead - externalDead - unsure - skipped, tone: 'good' },
    { label: 'dead', value: dead + externalDead, tone: 'bad' },
    { label: 'unsure', value: unsure, tone: 'warn' },
    { label: 'not checked', value: skipped, tone: 'quiet' },
  ]);
}

/** The census at a glance. */
export function renderGlance(report: Report): Markup {
  return html`<div class="card glance">${renderFigures(report)}${renderOutcomes(report)}${renderWords(report)}</div>`;
}
