import type { Fault } from '../../../../model/finding.ts';
import { counted, day, faultName, reasonSentence } from '../../../wording.ts';
import type { ShownPlace } from '../../report-view.ts';
import { type Content, html, type Markup } from '../markup.ts';
import { siteText } from '../site-text.ts';
import { type Column, type ListLayout, numberColumn, type RowContext } from './list-layout.ts';
import { holdsAll, type Narrowing, type Texts, termsLeftBy } from './narrowing.ts';
import { renderFile, renderLinkText, renderPosition, renderSome } from './places.ts';
import { type ShownFinding, withPlaces } from './shown-findings.ts';

const FIRST_PLACES = 10;

/** A redirect to a dead URL has the fault, and so the fix, of its end. */
const endOf = (finding: ShownFinding): Fault =>
  (finding.reason === 'redirect-to-dead' && finding.hops?.at(-1)) || finding;

export const fixOf = (finding: ShownFinding): string | null => finding.fix ?? endOf(finding).fix;

/** As words and not as a URL: a row is not that of the page which it might have meant. */
export const fixText = (finding: ShownFinding): string | null => fixOf(finding) && `Likely fix ${fixOf(finding)}`;

export function problemName(finding: ShownFinding): string {
  return finding.rule.showsReasons ? faultName(endOf(finding)) : finding.rule.name;
}

const placeTexts = ({ page, file = '', text }: ShownPlace): string[] => [page, file, text];

function renderPlaces(finding: ShownFinding, context: RowContext): Markup {
  const { places, pages, via, rule, isAccepted, isInTemplate } = finding;
  const render = (place: ShownPlace): Markup =>
    html`${context.link(place.page)} ${renderFile(place.file)}${renderPosition(place)} ${renderLinkText(place, rule)}${
      place.accepted && !isAccepted && html` <span class="badge">Accepted</span>`
    }`;
  const [first, ...items] = places.items;
  if (!first && isInTemplate) return html`<p class="place"><b>In the template</b> of ${counted(pages, 'page')}</p>`;
  if (!first)
    return html`<p class="place">${via ? html`${context.link(via)} redirects to it.` : 'No page links to it.'}</p>`;
  const total = places.total - 1;
  return html`<p class="place">${first.template && html`<b>In the template</b>, such as `}on ${render(first)}</p>${
    total > 0 &&
    html`<details class="places"${context.places !== undefined && ' open'}><summary>${counted(total, 'more place')}</summary>${renderSome({ items, total }, context.places ?? FIRST_PLACES, render, rule.file)}</details>`
  }`;
}

/** Advice on a page itself has no place but, at most, a line of that page. */
function renderOwnPlace({ places: { items } }: ShownFinding): Content {
  const [place] = items.filter(({ file, line }) => file || line > 1);
  return place && html`<p class="place">${renderFile(place.file)}${place.line > 1 && renderPosition(place)}</p>`;
}

function renderHops({ hops, reason }: ShownFinding, { link }: RowContext): Content {
  const items = hops?.map(({ url, status }) => html`<li>${link(url)} <span class="line">${status}</span></li>`);
  const loop = reason === 'redirect-loop' && html`<li>and so on, without end</li>`;
  return items && html`<ol class="chain" aria-label="Redirects">${items}${loop}</ol>`;
}

const LINK: Column<ShownFinding> = {
  title: 'Link',
  role: 'main',
  sortKey: ({ url }) => url,
  cell(finding, context) {
    const { url, isNew, isAccepted, acceptedBecause, detail, places } = finding;
    const fix = fixOf(finding);
    return [
      html`<p class="target">${context.link(url)} ${isNew && html`<span class="badge ${isAccepted ? 'quiet' : 'bad'}">New</span>`}</p>`,
      detail
        ? html`<p class="detail">${siteText(detail)}</p>`
        : [renderHops(finding, context), fix && html`<p class="fix"><b>Likely fix</b> ${context.link(fix)}</p>`],
      finding.archived && html`<p class="fix"><a href="${finding.archived}">Look for an archived copy</a></p>`,
      isAccepted && acceptedBecause && html`<p class="because"><b>Accepted</b> ${siteText(acceptedBecause)}</p>`,
      detail && places.total === 1 && places.items[0]?.page === url
        ? renderOwnPlace(finding)
        : renderPlaces(finding, context),
    ];
  },
};

function renderFault(finding: ShownFinding): Content {
  const end = endOf(finding);
  const { reason, status } = end;
  const isPlain = reason === 'http-error' || reason === null || !finding.rule.showsReasons;
  return [
    html`<span class="fault">${problemName(finding)}</span>`,
    end !== finding && html`<small>after ${counted(finding.hops?.length ?? 0, 'redirect')}</small>`,
    !isPlain && html`<small>${reasonSentence(reason)}${status !== null && status >= 400 && ` (${status})`}</small>`,
    finding.deadSince && html`<small>since ${day(finding.deadSince)}</small>`,
  ];
}

const FAULT: Column<ShownFinding> = { title: 'Problem', role: 'label', cell: renderFault, sortKey: problemName };
const PAGES = numberColumn<ShownFinding>('Pages', ({ pages }) => pages);

function narrowed(finding: ShownFinding, texts: Texts, { terms, covers }: Narrowing): ShownFinding | undefined {
  const { places, via } = finding;
  const left = termsLeftBy(texts, terms);
  if (left.length === 0 && !covers) return finding;
  if (places.items.length === 0)
    return left.length === 0 && via !== undefined && covers?.({ page: via }) ? finding : undefined;
  return withPlaces(finding, (place) => (covers?.(place) ?? true) && holdsAll(placeTexts(place), left));
}

/** Where all rows have the same fault, the section's heading names it. */
export function findingLayout(faults: 'varied' | 'alike'): ListLayout<ShownFinding> {
  const ownTexts = (finding: ShownFinding): Texts => [
    finding.url,
    fixText(finding),
    finding.via,
    finding.detail,
    finding.isAccepted ? finding.acceptedBecause : null,
    faults === 'varied' ? problemName(finding) : null,
    ...(finding.hops ?? []).map(({ url }) => url),
  ];
  return {
    columns: faults === 'varied' ? [LINK, FAULT, PAGES] : [LINK, PAGES],
    filters: [
      { title: 'Where', choiceOf: ({ internal }) => (internal ? 'This site' : 'Other sites') },
      { title: 'Problem', choiceOf: problemName },
      { title: 'Age', choiceOf: ({ isNew }) => (isNew ? 'New' : 'Known') },
      { title: 'Fix', choiceOf: (finding) => (fixOf(finding) ? 'Likely fix' : 'No fix found') },
    ],
    texts: (finding) => [fixOf(finding), ...ownTexts(finding), ...finding.places.items.flatMap(placeTexts)],
    narrowed: (finding, narrowing) => narrowed(finding, ownTexts(finding), narrowing),
  };
}

export const adviceLayout: ListLayout<ShownFinding> = {
  ...findingLayout('alike'),
  columns: [{ ...LINK, title: 'URL' }],
  filters: [],
};
