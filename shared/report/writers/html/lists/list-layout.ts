import { grouped } from '../../../wording.ts';
import { type Content, html, type Markup } from '../markup.ts';
import { differencesAmong, isLong, urlLink } from '../url-link.ts';
import type { Narrowing, Texts } from './narrowing.ts';

export interface RowContext {
  /** Shows a URL so that it can be told from the others of its list. */
  link(url: string): Markup;
  origin: string;
  /** How many places a row shows, unfolded, once the reader has asked for more. */
  places?: number;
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
  /** An item may fall under several choices, or none. */
  choiceOf(item: Item): string | string[];
}

/** How a list is shown. The first rows are rendered into the file, and the browser renders the rest the same way. */
export interface ListLayout<Item> {
  columns: Column<Item>[];
  filters: Filter<Item>[];
  /** For a list whose filters must be there however short it is. */
  fewestToFilter?: number;
  /** What a row shows, which the search looks through unless the layout has `narrowed`. */
  texts(item: Item): Texts;
  /** For a row of places: the row with just those that are asked for, or nothing if none is. */
  narrowed?(item: Item, narrowing: Narrowing): Item | undefined;
}

function textsOf<Item>(layout: ListLayout<Item>, item: Item): string[] {
  return layout.texts(item).filter((text) => typeof text === 'string');
}

/** `origin` is the site's main one, which is left off the URLs. */
export function linkAmong<Item>(layout: ListLayout<Item>, items: Item[], origin: string): RowContext['link'] {
  const differences = differencesAmong(
    items.flatMap((item) => textsOf(layout, item).filter(isLong)),
    origin,
  );
  return (url) => urlLink(url, origin, differences);
}

export function numberColumn<Item>(title: string, of: (item: Item) => number | null, format = grouped): Column<Item> {
  const sortKey = (item: Item): number => of(item) ?? -1;
  return { title, role: 'number', sortKey, cell: (item) => of(item) !== null && format(sortKey(item)) };
}

export function renderRows<Item>({ columns }: ListLayout<Item>, items: Item[], context: RowContext): Markup {
  const cells = (item: Item): Markup[] =>
    columns.map(({ title, role, cell }) => html`<td class="${role}" data-title="${title}">${cell(item, context)}</td>`);
  return html`${items.map((item) => html`<tr>${cells(item)}</tr>`)}`;
}

export function showing(shown: number, of: number): string {
  return shown < of ? `Showing ${grouped(shown)} of ${grouped(of)}` : '';
}
