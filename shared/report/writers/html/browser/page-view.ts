import { counted, grouped } from '../../../wording.ts';
import { isInFolder, type Narrowing, NO_OWNER } from '../lists/narrowing.ts';
import { defused } from '../site-text.ts';
import { readable } from '../url-link.ts';
import { find, findAll } from './find.ts';
import { type LiveList, WHOLE } from './live-list.ts';
import { namesUrl, ORIGIN, termsOf } from './query.ts';

type Choices = Record<'q' | 'section' | 'owner', string>;

/** What is in the template is no one section's to fix, though it has an owner. */
function scopeOf({ section, owner }: Choices): Narrowing['covers'] {
  if (section === '' && owner === '') return undefined;
  const folder = section.startsWith('/') ? ORIGIN + section : section;
  return (place) =>
    (owner === '' || (place.owner ?? NO_OWNER) === owner) &&
    (section === '' || (!place.template && isInFolder(place.page, folder)));
}

function describe({ q, section, owner }: Choices, matches: number): string[] {
  const scope = [
    section && `in ${readable(section)}`,
    owner && (owner === NO_OWNER ? 'without an owner' : `of ${defused(owner)}`),
  ].filter(Boolean);
  const has = (selector: string): boolean => document.querySelector(selector) !== null;
  const opening = matches === 0 && q === '' ? 'No problems or advice' : 'Only the problems and advice';
  return [
    scope.length > 0 && `${opening} ${scope.join(', ')}.`,
    q && `${matches === 0 ? 'No matches' : counted(matches, 'match', 'matches')} for “${q}”.`,
    scope.length > 0 && has('.notice, h1 small') && 'The crawl did not see the whole site.',
    section && has('.template-note') && 'What is in the template is left out.',
    (q ? has('.partial') : scope.length > 0 && has('[data-source] .partial, .lead .partial')) &&
      'Long lists count only as far as this report holds them.',
  ].filter((sentence): sentence is string => Boolean(sentence));
}

/** Shows the part of the report that a search and the filters leave, under a line that says so. */
export class PageView {
  #choices: Choices = { q: '', section: '', owner: '' };
  #narrowing = WHOLE;
  #matches = 0;
  /** The folds that the reader did not open, and how many of them were open before a print. */
  #opened: HTMLDetailsElement[] = [];
  #openBeforePrint = 0;

  constructor(private readonly lists: LiveList[]) {
    window.addEventListener('beforeprint', () => this.#toPaper());
    window.addEventListener('afterprint', () => this.#toScreen());
  }

  show(params: URLSearchParams): void {
    const choices = { q: '', section: '', owner: '' };
    for (const key of ['q', 'section', 'owner'] as const) choices[key] = params.get(key) ?? '';
    this.#showChoices(choices);
    if (JSON.stringify(choices) !== JSON.stringify(this.#choices)) this.#narrow(choices);
    for (const list of this.lists) list.show(this.#narrowing, params);

    const filtered = this.lists.filter(({ filtering, element }) => filtering && !element.closest('[hidden]'));
    for (const { element } of filtered) element.closest('.fold')?.setAttribute('open', '');
    const sentences = [...describe(choices, this.#matches), ...filtered.map(({ filtering }) => filtering)];
    find('#found').textContent = sentences.join(' ');
  }

  #showChoices(choices: Choices): void {
    const box = find<HTMLInputElement>('#search');
    if (box.value.trim() !== choices.q) box.value = choices.q;
    for (const select of findAll<HTMLSelectElement>('.scope')) {
      const value = choices[select.name as keyof Choices];
      select.value = value;
      // The address may come from an earlier report.
      if (select.selectedIndex < 0) select.add(new Option(readable(value), value, false, true));
    }
  }

  #narrow(choices: Choices): void {
    this.#choices = choices;
    const isNarrowed = Object.values(choices).some(Boolean);
    const counts = new Map<HTMLElement, number>();
    const matchesIn = (part: HTMLElement): number =>
      findAll('.list', part).reduce((sum, list) => sum + (counts.get(list) ?? 0), 0);
    for (const isLenient of namesUrl(choices.q) ? [false, true] : [false]) {
      this.#narrowing = isNarrowed ? { terms: termsOf(choices.q, isLenient), covers: scopeOf(choices) } : WHOLE;
      for (const list of isNarrowed ? this.lists : []) counts.set(list.element, list.within(this.#narrowing).length);
      this.#matches = matchesIn(document.body);
      if (this.#matches > 0) break;
    }

    const recount = (holder: HTMLElement, part: HTMLElement): void => {
      holder.hidden = isNarrowed && matchesIn(part) === 0;
      const count = holder.querySelector<HTMLElement>(':scope > .count, :scope > h2 .count, :scope > summary .total');
      if (!count) return;
      count.dataset.whole ??= count.textContent;
      count.textContent = isNarrowed ? grouped(matchesIn(part)) : count.dataset.whole;
    };
    for (const part of findAll('section, .fold')) recount(part, part);
    for (const link of findAll<HTMLAnchorElement>('nav a')) recount(link, find(link.hash));
    this.#closeFolds();
    if (isNarrowed) this.#openFolds('.fold');
    document.body.classList.toggle('narrowing', isNarrowed);
  }

  #openFolds(selector: string): void {
    const folds = findAll<HTMLDetailsElement>(`:is(${selector}):not([open], [hidden])`);
    for (const fold of folds) fold.open = true;
    this.#opened.push(...folds);
  }

  #closeFolds(from = 0): void {
    for (const fold of this.#opened.splice(from)) fold.open = false;
  }

  /** Paper has no buttons, so a narrowed list is printed whole. Where none is, the lists of problems are. */
  #toPaper(): void {
    const isWhole = !this.lists.some(({ isNarrowed }) => isNarrowed);
    for (const list of this.lists) if (isWhole ? list.printsAll : list.isNarrowed) list.unfold();
    this.#openBeforePrint = this.#opened.length;
    this.#openFolds('#changes .fold, #advice .fold');
  }

  #toScreen(): void {
    for (const list of this.lists) list.fold();
    this.#closeFolds(this.#openBeforePrint);
  }
}
