import { grouped } from '../../../wording.ts';
import { LAYOUTS, type LayoutName } from '../lists/layouts.ts';
import { type ListLayout, linkAmong, type RowContext, renderRows, showing } from '../lists/list-layout.ts';
import { holdsAll, type Narrowing } from '../lists/narrowing.ts';
import { tally } from '../tally.ts';
import type { PageAddress } from './address.ts';
import { find, findAll } from './find.ts';
import { itemsOf } from './list-items.ts';
import { ORIGIN } from './query.ts';

const ROWS_A_CLICK = 100;
const FEWEST_ROWS = 5;
const collator = new Intl.Collator('en', { numeric: true });

export const WHOLE: Narrowing = { terms: [] };

/** Adds filters, sorting and further rows to a rendered list. It reads its data only when first used. */
export class LiveList {
  readonly #layout: ListLayout<unknown>;
  readonly #firstRows: number;
  readonly #body: HTMLTableSectionElement;
  readonly #selects: HTMLSelectElement[];
  #items: unknown[] | undefined;
  #narrowed: { by: Narrowing; items: unknown[] } | undefined;
  #matching: unknown[] | undefined;
  #rowsBeforePrint: Element[] | undefined;
  #link: RowContext['link'] | undefined;
  /** What the rows show now. */
  #narrowing = WHOLE;
  #choices = '';

  constructor(
    readonly element: HTMLElement,
    address: PageAddress,
  ) {
    this.#layout = LAYOUTS[element.dataset.layout as LayoutName];
    this.#body = find('tbody', element);
    this.#selects = findAll('select', element);
    this.#firstRows = Math.max(FEWEST_ROWS, this.#body.rows.length);

    const set = (name: string, value: string): void =>
      address.set(this.#keyOf(name), value, element.closest('section')?.id);
    for (const select of this.#selects) select.addEventListener('change', () => set(select.name, select.value));
    for (const heading of findAll('th', element)) {
      heading.addEventListener('click', () => {
        const before = heading.getAttribute('aria-sort');
        const ascending = before ? before === 'descending' : !heading.matches('.number');
        set('sort', `${ascending ? '' : '-'}${heading.dataset.title}`);
      });
    }
    find('.more', element).addEventListener('click', () => this.#showMore());
    element.addEventListener('click', ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.places) this.#showPlaces(target);
    });
  }

  /** What its own filters leave, in a sentence. Empty if none is set. */
  get filtering(): string {
    const chosen = this.#selects.flatMap(({ name, value }) => (value ? `${name}: ${value}` : []));
    return chosen.length > 0 ? `${find('table', this.element).ariaLabel}, only ${chosen.join(', ')}.` : '';
  }

  get isNarrowed(): boolean {
    return this.#narrowing !== WHOLE || this.filtering !== '';
  }

  get printsAll(): boolean {
    return this.element.dataset.printsAll !== undefined;
  }

  /** The rows that the page's search and filters leave. Its own filters may hide some of those, but stay in reach. */
  within(by: Narrowing): unknown[] {
    if (by === WHOLE) return this.#all;
    if (this.#narrowed?.by === by) return this.#narrowed.items;
    const { narrowed, texts } = this.#layout;
    let items: unknown[] = [];
    if (narrowed) items = this.#all.flatMap((item) => narrowed(item, by) ?? []);
    else if (!by.covers) items = this.#all.filter((item) => holdsAll(texts(item), by.terms));
    this.#narrowed = { by, items };
    return items;
  }

  show(narrowing: Narrowing, params: URLSearchParams): void {
    for (const select of this.#selects) {
      select.value = params.get(this.#keyOf(select.name)) ?? '';
      select.selectedIndex = Math.max(0, select.selectedIndex);
    }
    const order = params.get(this.#keyOf('sort')) ?? '';
    if (narrowing === this.#narrowing && this.filtering + order === this.#choices) return;
    [this.#narrowing, this.#choices] = [narrowing, this.filtering + order];
    this.#matching = this.#sorted(this.#filtered(this.within(narrowing)), order);
    this.#body.replaceChildren();
    this.#append(this.#firstRows);
  }

  /** Shows every row with every place, until `fold`. */
  unfold(): void {
    this.#rowsBeforePrint ??= [...this.#body.rows];
    this.#body.innerHTML = this.#render(this.#listed, Number.POSITIVE_INFINITY);
    this.#count();
  }

  fold(): void {
    if (!this.#rowsBeforePrint) return;
    this.#body.replaceChildren(...this.#rowsBeforePrint);
    this.#rowsBeforePrint = undefined;
    this.#count();
  }

  #keyOf(name: string): string {
    return `${find('table', this.element).ariaLabel}.${name}`.toLowerCase().replaceAll(' ', '-');
  }

  get #listed(): unknown[] {
    return this.#matching ?? this.#all;
  }

  get #all(): unknown[] {
    this.#items ??= itemsOf(this.element);
    return this.#items;
  }

  /** Also counts each filter's choices among these items. */
  #filtered(items: unknown[]): unknown[] {
    let left = items;
    for (const { name, value, options } of this.#selects) {
      const filter = this.#layout.filters.find(({ title }) => title === name);
      const choicesOf = (item: unknown): string[] => [filter?.choiceOf(item) ?? []].flat();
      const counts = new Map(tally(items.flatMap(choicesOf)));
      for (const option of options)
        option.text = option.text.replace(/\([\d,]+\)$/, `(${grouped(counts.get(option.value) ?? 0)})`);
      if (value !== '') left = left.filter((item) => choicesOf(item).includes(value));
    }
    return left;
  }

  /** `order` is a column's title, after a minus if it descends. */
  #sorted(items: unknown[], order: string): unknown[] {
    const ascending = !order.startsWith('-');
    const position = this.#layout.columns.findIndex(({ title }) => title === order.slice(ascending ? 0 : 1));
    for (const [index, heading] of findAll('th', this.element).entries())
      heading.ariaSort = index === position ? (ascending ? 'ascending' : 'descending') : null;
    const sortKey = this.#layout.columns[position]?.sortKey;
    if (!sortKey) return items;
    return items.toSorted((first, second) => {
      const [a, b] = [sortKey(first), sortKey(second)];
      const difference = typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(`${a}`, `${b}`);
      return ascending ? difference : -difference;
    });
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
    return String(renderRows(this.#layout, items, { origin: ORIGIN, link: this.#link, places }));
  }

  #count(): void {
    const [shown, all] = [this.#body.rows.length, this.#listed.length];
    find('.more', this.element).hidden = shown === all;
    find('output', this.element).textContent = all === 0 ? 'Nothing matches these filters.' : showing(shown, all);
  }
}
