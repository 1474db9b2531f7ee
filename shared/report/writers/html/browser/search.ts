import { counted } from '../../../wording.ts';
import { find, findAll } from './find.ts';
import type { LiveList } from './live-list.ts';
import { termsOf } from './query.ts';

const TYPING_PAUSE_MS = 120;

function describe(query: string, matches: number): string {
  const found = `${matches === 0 ? 'No matches' : counted(matches, 'match', 'matches')} for “${query}”.`;
  const isPartial = document.querySelector('.partial') !== null;
  return isPartial ? `${found} Long lists are searched only as far as this report holds them.` : found;
}

/** One box searches every list. While it holds a query, only what matches stays on the page. */
export function enableSearch(lists: LiveList[]): void {
  const box = find<HTMLInputElement>('#search');
  let openedBySearch: HTMLDetailsElement[] = [];
  let timer = 0;

  function search(): void {
    const query = box.value.trim();
    const terms = termsOf(query);
    const counts = new Map(lists.map((list) => [list.element, list.search(terms)]));
    const matchesIn = (part: HTMLElement): number =>
      findAll('.list', part).reduce((sum, list) => sum + (counts.get(list) ?? 0), 0);

    for (const part of findAll('section, .fold')) part.hidden = query !== '' && matchesIn(part) === 0;
    for (const link of findAll<HTMLAnchorElement>('nav a')) link.hidden = find(link.hash).hidden;
    for (const fold of openedBySearch) fold.open = false;
    openedBySearch = query ? findAll('.fold:not([open], [hidden])') : [];
    for (const fold of openedBySearch) fold.open = true;
    document.body.classList.toggle('searching', query !== '');
    find('#found').textContent = query && describe(query, matchesIn(document.body));
    window.scrollTo(0, 0);
  }

  function clear(): void {
    if (box.value === '') return;
    box.value = '';
    search();
  }

  box.addEventListener('input', () => {
    window.clearTimeout(timer);
    timer = window.setTimeout(search, TYPING_PAUSE_MS);
  });
  find('.brand').addEventListener('click', clear);
  document.addEventListener('keydown', (event) => {
    if (event.key === 'Escape' && event.target === box) clear();
    if (event.key !== '/' || event.target === box || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    box.select();
    box.focus();
  });
}
