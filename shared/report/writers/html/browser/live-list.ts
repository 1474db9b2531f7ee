import { LAYOUTS, type LayoutName } from '../lists/layouts.ts';
import { type Column, type ListLayout, renderRows, showing } from '../lists/list-layout.ts';
import { readable } from '../url-link.ts';
import { find, findAll } from './find.ts';

const ROWS_A_CLICK = 100;
const FEWEST_ROWS = 5;
const collator = new Intl.Collator('en', { numeric: true });

interface Entry {
  item: unknown;
  /** Made at the first search. */
  text?: string;
}

/** Adds search, filters, sorting and further rows to a rendered list. It reads its data only when first used. */
export class LiveList {
  readonly #layout: ListLayout<unknown>;
  readonly #firstRows: number;
  #entries: Entry[] | undefined;
  #matching: Entry[] | undefined;
  #terms: string[] = [];

  constructor(readonly element: HTMLElement) {
    this.#layout = LAYOUTS[element.dataset.layout as LayoutName];
    this.#firstRows = Math.max(FEWEST_ROWS, this.#body.rows.length);

    element.addEventListener('change', () => this.#refresh());
    find('.more', element).addEventListener('click', () => this.#showMore());
    for (const [index, heading] of findAll('th', element).entries()) {
      const column = this.#layout.columns[index];
      if (column) heading.addEventListener('click', () => this.#sort(heading, column));
    }
  }

  /** Keeps the rows that hold every term, and counts them. A filter may hide some of those, but stays in reach. */
  search(terms: string[]): number {
    this.#terms = terms;
    this.#refresh();
    return this.#all.filter((entry) => this.#holdsTerms(entry)).length;
  }

  get #body(): HTMLTableSectionElement {
    return find<HTMLTableSectionElement>('tbody', this.element);
  }

  get #all(): Entry[] {
    this.#entries ??= (JSON.parse(find('script', this.element).textContent) as unknown[]).map((item) => ({ item }));
    return this.#entries;
  }

  #holdsTerms(entry: Entry): boolean {
    return this.#terms.every((term) => {
      entry.text ??= this.#searchText(entry.item);
      return entry.text.includes(term);
    });
  }

  /** A URL is found both as it is shown and as it is copied from an address bar. */
  #searchText(item: unknown): string {
    const text = this.#layout.texts(item).join('\n');
    const shown = readable(text);
    return (shown === text ? text : `${text}\n${shown}`).toLowerCase();
  }

  #sort(heading: HTMLElement, { role, sortKey }: Column<unknown>): void {
    const before = heading.getAttribute('aria-sort');
    const ascending = before ? before === 'descending' : role !== 'number';
    for (const each of findAll('th', this.element)) each.removeAttribute('aria-sort');
    heading.setAttribute('aria-sort', ascending ? 'ascending' : 'descending');

    this.#all.sort((first, second) => {
      const [a, b] = [sortKey(first.item), sortKey(second.item)];
      const order = typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(`${a}`, `${b}`);
      return ascending ? order : -order;
    });
    this.#refresh();
  }

  #refresh(): void {
    const chosen = findAll<HTMLSelectElement>('select', this.element)
      .filter(({ value }) => value !== '')
      .map(({ dataset, value }) => ({ filter: this.#layout.filters[Number(dataset.filter)], value }));
    this.#matching = this.#all.filter(
      (entry) => chosen.every(({ filter, value }) => filter?.choiceOf(entry.item) === value) && this.#holdsTerms(entry),
    );
    this.#body.replaceChildren();
    this.#append(this.#firstRows);
  }

  #showMore(): void {
    const firstNew = this.#body.rows.length;
    this.#append(ROWS_A_CLICK);
    // The keyboard goes on from the new rows, and is not lost when the button goes.
    const row = this.#body.rows[firstNew];
    row?.setAttribute('tabindex', '-1');
    row?.focus({ preventScroll: true });
  }

  #append(count: number): void {
    const matching = this.#matching ?? this.#all;
    const { rows } = this.#body;
    const items = matching.slice(rows.length, rows.length + count).map(({ item }) => item);
    const context = { origin: document.body.dataset.origin ?? '', terms: this.#terms };
    this.#body.insertAdjacentHTML('beforeend', String(renderRows(this.#layout, items, context)));

    find('.more', this.element).hidden = rows.length === matching.length;
    find('output', this.element).textContent =
      matching.length === 0 ? 'Nothing matches these filters.' : showing(rows.length, matching.length);
  }
}
