import type { Report } from '../../../../format/report-format.ts';
import { dead as deadRule } from '../../../../rules/dead.ts';
import { unsure as unsureRule } from '../../../../rules/unsure.ts';
import { grouped, signed, size } from '../../../wording.ts';
import type { ReportView } from '../../report-view.ts';
import { renderShares } from '../charts/bars.ts';
import { type Content, html, type Markup } from '../markup.ts';
import { siteText } from '../site-text.ts';
import { acceptedLinks, openLinks } from './problems.ts';

/** The section on words has the rest. */
const MOST_WORDS = 8;

function figure(name: Content, value: string, change = 0, note: Content = null): Markup {
  return html`<div><dt>${name}</dt><dd>${value}${change !== 0 && html` <small>${signed(change)}</small>`}</dd>${note && html`<dd class="note">${note}</dd>`}</div>`;
}

function renderFigures({ counts, kinds, bytes, changes, distinct }: Report): Markup {
  const kind = (name: string, key: string, note?: Content): Markup =>
    figure(name, grouped(kinds[key] ?? 0), changes?.kinds[key], note);
  return html`<dl class="figures">${[
    kind('Pages', 'html', distinct.pages < (kinds.html ?? 0) && `${grouped(distinct.pages)} distinct`),
    kind('PDFs', 'pdf'),
    kind('Word files', 'doc'),
    kind('Pictures', 'image'),
    figure('Site URLs', grouped(counts.urls), changes?.counts.urls),
    figure('External URLs', grouped(counts.external), changes?.counts.external),
    figure('Size', size(Object.values(bytes).reduce((sum, each) => sum + each, 0))),
  ]}</dl>`;
}

function renderWords({ words, documentWords, distinct, changes }: Report): Content {
  const moved = new Map(Object.entries(changes?.words ?? {}));
  const figures = Object.entries(words)
    .slice(0, MOST_WORDS)
    .map(([word, count]) => {
      const [onDistinct, inDocuments] = [distinct.words[word] ?? 0, documentWords[word] ?? 0];
      const notes = [
        onDistinct < count && `${grouped(onDistinct)} on distinct pages`,
        inDocuments > 0 && `${grouped(inDocuments)} more in documents`,
      ];
      const name = html`<a href="#words">“${siteText(word)}”</a>`;
      return figure(name, grouped(count), moved.get(word), notes.filter(Boolean).join(', '));
    });
  return figures.length > 0 && html`<dl class="figures words">${figures}</dl>`;
}

function renderOutcomes(view: ReportView): Markup {
  const { urls, external, dead, externalDead, unsure, skipped } = view.report.counts;
  const [deadLinks, unsureLinks] = [openLinks(view, deadRule), openLinks(view, unsureRule)];
  const accepted = acceptedLinks(view, [deadRule, unsureRule]);
  const failing = dead + externalDead + unsure;
  const apart = [
    { label: 'accepted', value: accepted, tone: 'quiet' },
    { label: 'only reached by a redirect', value: failing - deadLinks - unsureLinks - accepted, tone: 'quiet' },
  ] as const;
  return renderShares([
    { label: 'working', value: urls + external - failing - skipped, tone: 'good' },
    { label: 'dead', value: deadLinks, tone: 'bad' },
    { label: 'unsure', value: unsureLinks, tone: 'warn' },
    ...apart.filter(({ value }) => value > 0),
    { label: 'not checked', value: skipped, tone: 'quiet' },
  ]);
}

/** The census at a glance. */
export function renderGlance(view: ReportView): Markup {
  return html`<div class="card glance">${renderFigures(view.report)}${renderOutcomes(view)}${renderWords(view.report)}</div>`;
}
