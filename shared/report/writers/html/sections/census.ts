import type { Report } from '../../../../format/report-format.ts';
import type { Excerpt } from '../../../ranking.ts';
import { counted, grouped, kindName, signed, size } from '../../../wording.ts';
import type { ReportView } from '../../report-view.ts';
import { type Bar, renderBars } from '../charts/bars.ts';
import { renderTrend } from '../charts/trend.ts';
import type { ItemOf, LayoutName } from '../lists/layouts.ts';
import { renderList } from '../lists/render-list.ts';
import { type Content, html } from '../markup.ts';
import { siteText } from '../site-text.ts';
import { renderFold, type Section } from './section.ts';

const LEADS: Record<string, string> = {
  documents: 'PDF and office files. Those that could not be read come first, then those that the most pages link to.',
  unedited: 'The oldest come first. A page is listed if a run saw it edited, or it or the sitemap gives a date.',
  redirects: 'A link straight to the end of a chain saves readers the wait. The longest come first.',
  orphans: 'Only a sitemap leads to these: no reader can click through to them from the start.',
  duplicates: 'Each group is one page under several URLs.',
};

function barsOf(tally: Record<string, number>): Bar[] {
  return Object.entries(tally).map(([label, value]) => ({ label, value }));
}

function largestFirst(tally: Record<string, number>): Bar[] {
  return barsOf(tally).sort((a, b) => b.value - a.value);
}

function statusTone(status: string): Bar['tone'] {
  return status.startsWith('2') ? 'good' : /^[45]/.test(status) ? 'bad' : 'quiet';
}

function renderCharts({ kinds, bytes, statuses, depths, trend }: Report): Content {
  const named = (bar: Bar): Bar => ({ ...bar, label: `${kindName(bar.label)}s` });
  const bySize = largestFirst(bytes).flatMap((bar) => (bar.value > 0 ? named(bar) : []));
  const byStatus = barsOf(statuses).map((bar) => ({ ...bar, tone: statusTone(bar.label) }));
  return html`<div class="charts">${[
    trend.length > 1 && [
      renderTrend('Dead links, run by run', trend, 'dead', 'bad'),
      renderTrend('Pages, run by run', trend, 'pages', 'plain'),
    ],
    renderBars('Kinds by count', largestFirst(kinds).map(named), grouped),
    renderBars('Kinds by size', bySize, size),
    renderBars('URLs by HTTP status', byStatus, grouped),
    renderBars('URLs by clicks from the start', barsOf(depths), grouped),
  ]}</div>`;
}

function distinctNote({ words, distinct }: Report, word: string): string {
  const count = distinct.words[word] ?? 0;
  return count < (words[word] ?? 0) ? `, ${counted(count, 'time')} on distinct ones` : '';
}

function renderWords({ wordPages, report }: ReportView, origin: string): Content {
  const changes = new Map(Object.entries(report.changes?.words ?? {}));
  return wordPages.map(({ word, pages, documents }) => {
    const change = changes.get(word);
    const note = [
      pages.total > 0 ? `on ${counted(pages.total, 'page')}` : 'on no page',
      distinctNote(report, word),
      change ? `, ${signed(change)} since the earlier run` : '',
    ];
    const fold = (name: string, list: typeof pages, note: Content, count = 0, file = 'urls.csv'): Content => {
      const body =
        list.total > 0
          ? renderList('wordPages', list, { label: `${name} with ${word}`, origin, file, rows: 5 })
          : html`<p class="list-end">No page has it in its visible text.</p>`;
      return renderFold(siteText(word), note, count, body, wordPages.length <= 2 && list.total > 0);
    };
    const inDocuments = `in ${counted(documents.total, 'document')}`;
    return [
      fold('Pages', pages, note, report.words[word]),
      documents.total > 0 && fold('Documents', documents, inDocuments, report.documentWords[word], 'urls.jsonl'),
    ];
  });
}

/** What the site is made of. */
export function censusSections(view: ReportView, origin: string): Section[] {
  const { documents, redirects, orphans, duplicates, largest, urls, wordPages } = view;
  const listSection = <Id extends LayoutName>(id: Id, title: string, list: Excerpt<ItemOf<Id>>, options = {}) => {
    const body = renderList(id, list, { label: title, origin, file: 'urls.csv', rows: 5, ...options });
    return { id, title, count: list.total, lead: LEADS[id], body };
  };
  const lead = html`How often each occurs in visible text, and the pages and documents that hold it. <code>sitecensus words --where</code> quotes the passages.`;
  return [
    { id: 'charts', title: 'Site in figures', body: renderCharts(view.report) },
    ...(wordPages.length > 0 ? [{ id: 'words', title: 'Words', lead, body: renderWords(view, origin) }] : []),
    listSection('documents', 'Documents', documents, { file: 'documents.csv', rows: 10 }),
    listSection('unedited', 'Longest unedited', view.unedited),
    listSection('redirects', 'Redirects', redirects),
    listSection('orphans', 'Orphans', orphans),
    listSection('duplicates', 'Duplicates', duplicates, { file: null }),
    ...(largest.total > 0 ? [{ ...listSection('largest', 'Largest files', largest), count: undefined }] : []),
    listSection('urls', "The site's URLs", urls, { rows: 10 }),
  ];
}
