import type { Place } from '../../../../model/finding.ts';
import type { FindingGroup } from '../../../report-view.ts';
import { counted, day, faultName, grouped, position, reasonSentence } from '../../../wording.ts';
import { type Content, html, type Markup } from '../markup.ts';
import { readable, urlLink } from '../url-link.ts';
import { type Column, type ListLayout, numberColumn, type RowContext } from './list-layout.ts';

function renderPlace(place: Place, origin: string): Markup {
  const { page, file, text } = place;
  return html`${urlLink(page, origin)} ${file && html`in <code>${file}</code> `}<span class="line">${position(place)}</span> ${text && html`<q>${text}</q>`}`;
}

/** Someone who searches for a page wants to see that page, not the first of many. */
function matchesFirst(places: Place[], terms: string[]): Place[] {
  if (terms.length === 0) return places;
  const score = ({ page, text }: Place): number =>
    terms.filter((term) => `${page} ${readable(page)} ${text}`.toLowerCase().includes(term)).length;
  return places.toSorted((a, b) => score(b) - score(a));
}

function renderPlaces({ places }: FindingGroup, { origin, terms }: RowContext, file: string | null): Markup {
  const [first, ...rest] = matchesFirst(places.items, terms);
  if (!first) return html`<p class="place">No page links straight to it.</p>`;
  const unlisted = places.total - places.items.length;
  const where = file ? html`, in <code>${file}</code>` : ', not listed';
  return html`<p class="place">on ${renderPlace(first, origin)}</p>${
    places.total > 1 &&
    html`<details class="places"><summary>${counted(places.total - 1, 'more place')}</summary><ul>${rest.map(
      (place) => html`<li>${renderPlace(place, origin)}</li>`,
    )}${unlisted > 0 && html`<li>and ${grouped(unlisted)} more${where}</li>`}</ul></details>`
  }`;
}

function linkColumn(file: string | null): Column<FindingGroup> {
  return {
    title: 'Link',
    role: 'main',
    sortKey: ({ url }) => url,
    cell(finding, context) {
      const { url, isNew, isAccepted, fix } = finding;
      return [
        html`<p class="target">${urlLink(url, context.origin)} ${isNew && html`<span class="badge bad">New</span>`}${isAccepted && html` <span class="badge">Accepted</span>`}</p>`,
        fix && html`<p class="fix"><b>Likely fix</b> ${urlLink(fix, context.origin)}</p>`,
        renderPlaces(finding, context, file),
      ];
    },
  };
}

function renderFault(finding: FindingGroup): Content {
  const { reason, status, deadSince } = finding;
  const isStatus = reason === 'http-error' || reason === null;
  return [
    html`<span class="fault">${faultName(finding)}</span>`,
    !isStatus && html`<small>${reasonSentence(reason)}${status !== null && status >= 400 && ` (${status})`}</small>`,
    deadSince && html`<small>since ${day(deadSince)}</small>`,
  ];
}

const FAULT: Column<FindingGroup> = { title: 'Problem', role: 'label', cell: renderFault, sortKey: faultName };
const PAGES = numberColumn<FindingGroup>('Pages', ({ pages }) => pages);

/** `file` holds every place, if any file does. Where all rows have the same fault, the section's heading names it. */
export function findingLayout(file: string | null, faults: 'varied' | 'alike'): ListLayout<FindingGroup> {
  return {
    columns: faults === 'varied' ? [linkColumn(file), FAULT, PAGES] : [linkColumn(file), PAGES],
    filters: [
      { title: 'Where', choiceOf: ({ internal }) => (internal ? 'This site' : 'Other sites') },
      { title: 'Problem', choiceOf: faultName },
      { title: 'Age', choiceOf: ({ isNew }) => (isNew ? 'New' : 'Known') },
      { title: 'Fix', choiceOf: ({ fix }) => (fix ? 'Likely fix' : 'No fix found') },
    ],
    texts: (finding) => [
      finding.url,
      finding.fix,
      faultName(finding),
      ...finding.places.items.flatMap(({ page, text }) => [page, text]),
    ],
  };
}
