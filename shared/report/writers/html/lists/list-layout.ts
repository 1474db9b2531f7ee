import { grouped } from '../../../wording.ts';
import { type Content, html, type Markup } from '../markup.ts';

export interface RowContext {
  /** The site's main origin, which is left off the URLs. */
  origin: string;
  /** The search's terms, in lower case. */
  terms: string[];
}

export interface Column<Item> {
  title: string;
  /** The main column takes the spare width. A number sorts from the largest down. */
  role: 'main' | 'label' | 'number';
  cell(item: Item, context: RowContext): Content;
  sortKey(item: Item): string | number;
}

export interface Filter<Item> {
  title: string;
  choiceOf(item: Item): string;
}

/** How a list is shown. The first rows are rendered into the file, and the browser renders the rest the same way. */
export interface ListLayout<Item> {
  columns: Column<Item>[];
  filters: Filter<Item>[];
  /** What the search looks through. */
  texts(item: Item): (string | null)[];
}

export function numberColumn<Item>(title: string, of: (item: Item) => number | null, format = grouped): Column<Item> {
  return {
    title,
    role: 'number',
    sortKey: (item) => of(item) ?? -1,
    cell(item) {
      const value = of(item);
      return value !== null && format(value);
    },
  };
}

export function renderRows<Item>({ columns }: ListLayout<Item>, items: Item[], context: RowContext): Markup {
  const cells = (item: Item): Markup[] =>
    columns.map(({ title, role, cell }) => html`<td class="${role}" data-title="${title}">${cell(item, context)}</td>`);
  return html`${items.map((item) => html`<tr>${cells(item)}</tr>`)}`;
}

export function showing(shown: number, of: number): string {
  return shown < of ? `Showing ${grouped(shown)} of ${grouped(of)}` : '';
}
