import { raw } from 'hono/html';
import { grouped } from '../../../wording.ts';
import { type Content, html, type Markup } from '../markup.ts';
import { tally } from '../tally.ts';
import { type ItemOf, LAYOUTS, type LayoutName } from './layouts.ts';
import { type Filter, type ListLayout, linkAmong, renderRows, showing } from './list-layout.ts';

export interface ListOptions {
  /** For screen readers, and its name in the page's address. No other list has it. */
  label: string;
  origin: string;
  /** The file that has the whole list, if one does. */
  file: string | null;
  /** How many rows show at first, and at all where scripts are off. */
  rows?: number;
  /** The part of the report's findings that it shows, in place of data of its own. */
  source?: string;
  /** Paper gets every row and every place, not only those on show. */
  printsAll?: boolean;
}

/** A shorter list is taken in at a glance. */
const FEWEST_TO_FILTER = 4;

function renderFilter<Item>({ title, choiceOf }: Filter<Item>, items: Item[]): Content {
  const counts = tally(items.flatMap((item) => choiceOf(item)));
  if (counts.every(([, count]) => count === items.length)) return null;
  const options = counts.map(
    ([choice, count]) => html`<option value="${choice}">${choice} (${grouped(count)})</option>`,
  );
  return html`<label>${title} <select name="${title}" autocomplete="off"><option value="">All</option>${options}</select></label>`;
}

/** Rows as JSON cost the browser next to nothing until someone searches, sorts or asks for more. */
export function renderData(data: unknown, id?: string): Markup {
  return html`<script type="application/json"${id && html` id="${id}"`}>${raw(JSON.stringify(data).replaceAll('<', '\\u003c'))}</script>`;
}

export function renderList<Name extends LayoutName>(
  name: Name,
  { items, total = items.length }: { items: ItemOf<Name>[]; total?: number },
  { label, origin, file, rows = 10, source, printsAll }: ListOptions,
): Markup {
  const layout = LAYOUTS[name] as ListLayout<ItemOf<Name>>;
  // A button that would reveal only a row or two is not worth the click.
  const first = items.length <= rows + 3 ? items : items.slice(0, rows);
  const filters =
    items.length < (layout.fewestToFilter ?? FEWEST_TO_FILTER)
      ? []
      : layout.filters.map((filter) => renderFilter(filter, items));
  const headings = layout.columns.map(
    ({ title, role }) =>
      html`<th scope="col" class="${role}" data-title="${title}"><button type="button">${title}</button></th>`,
  );
  return html`<div class="list" data-layout="${name}"${source && html` data-source="${source}"`}${printsAll && ' data-prints-all'}>
${filters.some(Boolean) && html`<div class="filters scripted">${filters}</div>`}
<table aria-label="${label}"><thead><tr>${headings}</tr></thead><tbody>${renderRows(layout, first, { origin, link: linkAmong(layout, items, origin) })}</tbody></table>
<div class="list-end"><button type="button" class="more scripted"${first.length === items.length && ' hidden'}>Show more</button><output>${showing(first.length, items.length)}</output>${
    total > items.length &&
    html`<p class="partial">This report holds the first ${grouped(items.length)} of ${grouped(total)}.${file && html` All are in <code>${file}</code>.`}</p>`
  }${first.length < items.length && file && html`<noscript>Scripts are off. The rest are in <code>${file}</code>.</noscript>`}</div>
${!source && renderData(items)}</div>`;
}
