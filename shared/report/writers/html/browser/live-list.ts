import { LAYOUTS, type LayoutName } from '../lists/layouts.ts';
import {
  type Column,
  type ListLayout,
  linkAmong,
  type RowContext,
  renderRows,
  showing,
  textsOf,
} from '../lists/list-layout.ts';
import { find, findAll } from './find.ts';
import { itemsOf } from './list-items.ts';
import { ORIGIN, searchText } from './query.ts';

const ROWS_A_CLICK = 100;
const FEWEST_ROWS = 5;
const collator = new Intl.Collator('en', { numeric: true });

/** Adds search, filters, sorting and further rows to a rendered list. It reads its data only when first used. */
export class LiveList {
  readonly #layout: ListLayout<unknown>;
  readonly #firstRows: number;
  readonly #body: HTMLTableSectionElement;
  /** Made at the first search. */
  readonly #texts = new Map<unknown, string>();
  #items: unknown[] | undefined;
  #matching: unknown[] | undefined;
  #rowsBeforePrint: Element[] | undefined;
  #link: RowContext['link'] | undefined;
  #terms: string[] = [];

  constructor(readonly element: HTMLElement) {
    this.#layout = LAYOUTS[element.dataset.layout as LayoutName];
    this.#body = find('tbody', element);
    this.#firstRows = Math.max(FEWEST_ROWS, this.#body.rows.length);

    window.addEventListener('beforeprint', () => this.#unfold());
    window.addEventListener('afterprint', () => this.#fold());
    element.addEventListener('change', () => this.#refresh());
    find('.more', element).addEventListener('click', () => this.#showMore());
    element.addEventListener('click', ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.places) this.#showPlaces(target);
    });
    for (const [index, heading] of findAll('th', element).entries()) {
      const column = this.#layout.columns[index];
      if (column) heading.addEventListener('click', () => this.#sort(heading, column));
    }
  }

  /** Keeps the rows that hold every term, and counts them. A filter may hide some of those, but stays in reach. */
  search(terms: string[]): number {
    this.#terms = terms;
    this.#refresh();
    return this.#all.filter((item) => this.#holdsTerms(item)).length;
  }

  /** Paper has no buttons, so it gets every row and place of a list of problems, or of one that the reader has narrowed. */
  #unfold(): void {
    const isNarrowed =
      this.#terms.length > 0 || findAll<HTMLSelectElement>('select', this.element).some(({ value }) => value);
    if (!isNarrowed && this.element.dataset.printsAll === undefined) return;
    this.#rowsBeforePrint ??= [...this.#body.rows];
    this.#body.innerHTML = this.#render(this.#listed, Number.POSITIVE_INFINITY);
    this.#count();
  }

  #fold(): void {
    if (!this.#rowsBeforePrint) return;
    this.#body.replaceChildren(...this.#rowsBeforePrint);
    this.#rowsBeforePrint = undefined;
    this.#count();
  }

  get #listed(): unknown[] {
    return this.#matching ?? this.#all;
  }

  get #all(): unknown[] {
    this.#items ??= itemsOf(this.element);
    return this.#items;
  }

  #holdsTerms(item: unknown): boolean {
    return this.#terms.every((term) => {
      if (!this.#texts.has(item)) this.#texts.set(item, searchText(textsOf(this.#layout, item)));
      return this.#texts.get(item)?.includes(term);
    });
  }

  #sort(heading: HTMLElement, { role, sortKey }: Column<unknown>): void {
    const before = heading.getAttribute('aria-sort');
    const ascending = before ? before === 'descending' : role !== 'number';
    for (const each of findAll('th', this.element)) each.removeAttribute('aria-sort');
    heading.setAttribute('aria-sort', ascending ? 'ascending' : 'descending');

    this.#all.sort((first, second) => {
      const [a, b] = [sortKey(first), sortKey(second)];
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
      (item) =>
        chosen.every(({ filter, value }) => [filter?.choiceOf(item, ORIGIN)].flat().includes(value)) &&
        this.#holdsTerms(item),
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

  #showPlaces(button: HTMLElement): void {
    const index = (button.closest('tr') as HTMLTableRowElement).sectionRowIndex;
    const firstNew = (button.closest('ul') as HTMLElement).children.length;
    const row = (): HTMLElement => this.#body.rows[index] as HTMLElement;
    row().outerHTML = this.#render(this.#listed.slice(index, index + 1), Number(button.dataset.places));
    const place = find(`ul > :nth-child(${firstNew})`, row());
    place.tabIndex = -1;
    place.focus({ preventScroll: true });
  }

  #append(count: number): void {
    const { length } = this.#body.rows;
    this.#body.insertAdjacentHTML('beforeend', this.#render(this.#listed.slice(length, length + count)));
    this.#count();
  }

  #render(items: unknown[], places?: number): string {
    if (items.length === 0) return '';
    this.#link ??= linkAmong(this.#layout, this.#all, ORIGIN);
    const score = (texts: string[]): number => this.#terms.filter((term) => searchText(texts).includes(term)).length;
    const context = { origin: ORIGIN, link: this.#link, score: this.#terms.length > 0 ? score : undefined, places };
    return String(renderRows(this.#layout, items, context));
  }

  #count(): void {
    const [shown, all] = [this.#body.rows.length, this.#listed.length];
    find('.more', this.element).hidden = shown === all;
    find('output', this.element).textContent = all === 0 ? 'Nothing matches these filters.' : showing(shown, all);
  }
}
