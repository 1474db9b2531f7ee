import type { Excerpt } from '../../../ranking.ts';
import { counted, day, grouped, reasonName, size } from '../../../wording.ts';
import type { DatedPage, ListedUrl, RedirectChain, WordCount } from '../../report-view.ts';
import { type Content, html } from '../markup.ts';
import { siteText } from '../site-text.ts';
import { documentLayout } from './document-layout.ts';
import { adviceLayout, findingLayout } from './finding-layout.ts';
import { type Column, type ListLayout, numberColumn, type RowContext } from './list-layout.ts';
import { ownerLayout } from './owner-layout.ts';
import { pageLayout } from './page-layout.ts';
import { sectionLayout } from './section-layout.ts';

type Titled = Pick<ListedUrl, 'url' | 'title'>;

function titled({ url, title }: Titled, { link }: RowContext): Content {
  return [link(url), title && html`<small>${siteText(title)}</small>`];
}

function outcomeName(outcome: string): string {
  return outcome === 'ok' ? 'OK' : outcome === 'skipped' ? 'Not checked' : reasonName(outcome);
}

function outcomeDetail({ status, reason }: ListedUrl): string {
  return reason === null || reason === 'http-error' ? String(status ?? '') : reasonName(reason);
}

function renderOutcome(listed: ListedUrl): Content {
  const { outcome } = listed;
  return html`<span class="outcome ${outcome}">${outcomeName(outcome)}</span> <span class="line">${outcomeDetail(listed)}</span>`;
}

const ADDRESS: Column<Titled> = { title: 'URL', role: 'main', cell: titled, sortKey: ({ url }) => url };
const kindOf = ({ kind }: ListedUrl): string => kind ?? '';
const KIND: Column<ListedUrl> = { title: 'Kind', role: 'label', cell: kindOf, sortKey: kindOf };
const SIZE = numberColumn<ListedUrl>('Size', ({ bytes }) => bytes, size);
const INLINKS = numberColumn<ListedUrl>('Linked from', ({ inlinks }) => inlinks ?? null);
const OUTCOME: Column<ListedUrl> = {
  title: 'Outcome',
  role: 'label',
  cell: renderOutcome,
  sortKey: ({ outcome, status }) => `${outcome} ${status}`,
};

function urlLayout(columns: Column<ListedUrl>[]): ListLayout<ListedUrl> {
  return {
    columns,
    filters: [
      { title: 'Outcome', choiceOf: ({ outcome }) => outcomeName(outcome) },
      { title: 'Kind', choiceOf: ({ kind }) => kind ?? 'unknown' },
    ],
    texts: (listed) => [
      listed.url,
      listed.title,
      listed.kind,
      columns.includes(OUTCOME) ? outcomeDetail(listed) : null,
    ],
  };
}

const plain: ListLayout<string> = {
  columns: [{ title: 'URL', role: 'main', cell: (url, { link }) => link(url), sortKey: (url) => url }],
  filters: [],
  texts: (url) => [url],
};

const redirects: ListLayout<RedirectChain> = {
  columns: [
    {
      title: 'Chain',
      role: 'main',
      cell: ({ hops }, { link }) => html`<ol class="hops">${hops.map((hop) => html`<li>${link(hop)}</li>`)}</ol>`,
      sortKey: ({ hops }) => hops[0] ?? '',
    },
    numberColumn('Status', ({ status }) => status),
    numberColumn('Hops', ({ hops }) => hops.length - 1),
    numberColumn('Pages', ({ pages }) => pages),
  ],
  filters: [{ title: 'Length', choiceOf: ({ hops }) => counted(hops.length - 1, 'hop') }],
  texts: ({ hops }) => hops,
};

const duplicates: ListLayout<Excerpt<string>> = {
  columns: [
    {
      title: 'Pages with the same bytes',
      role: 'main',
      cell: ({ items, total }, { link }) => [
        html`<ul>${items.map((url) => html`<li>${link(url)}</li>`)}</ul>`,
        total > items.length && html`<small>and ${grouped(total - items.length)} more</small>`,
      ],
      sortKey: ({ items }) => items[0] ?? '',
    },
    numberColumn('Copies', ({ total }) => total),
  ],
  filters: [],
  texts: ({ items }) => items,
};

const wordPages: ListLayout<WordCount> = {
  columns: [ADDRESS, numberColumn('Count', ({ count }) => count)],
  filters: [],
  texts: ({ url, title }) => [url, title],
};

const dateSource = ({ isSeen }: DatedPage): string => (isSeen ? 'Seen by a run' : 'Given by the site');

const unedited: ListLayout<DatedPage> = {
  columns: [
    ADDRESS,
    { title: 'Last edited', role: 'label', cell: ({ editedAt }) => day(editedAt), sortKey: ({ editedAt }) => editedAt },
    { title: 'Date', role: 'label', cell: dateSource, sortKey: dateSource },
  ],
  filters: [
    { title: 'Year', choiceOf: ({ editedAt }) => editedAt.slice(0, 4) },
    { title: 'Date', choiceOf: dateSource },
  ],
  texts: ({ url, title }) => [url, title],
};

/** The page names a list's layout by its key here. */
export const LAYOUTS = {
  variedFindings: findingLayout('varied'),
  alikeFindings: findingLayout('alike'),
  advice: adviceLayout,
  pages: pageLayout,
  owners: ownerLayout,
  sections: sectionLayout,
  documents: documentLayout,
  urls: urlLayout([ADDRESS, OUTCOME, KIND, SIZE, INLINKS, numberColumn('Depth', ({ depth }) => depth)]),
  orphans: urlLayout([ADDRESS, OUTCOME, KIND, SIZE]),
  largest: urlLayout([ADDRESS, KIND, SIZE]),
  plain,
  redirects,
  duplicates,
  wordPages,
  unedited,
};

export type LayoutName = keyof typeof LAYOUTS;
export type ItemOf<Name extends LayoutName> = (typeof LAYOUTS)[Name] extends ListLayout<infer Item> ? Item : never;
