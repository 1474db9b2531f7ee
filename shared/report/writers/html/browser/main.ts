import { find, findAll } from './find.ts';
import { LiveList } from './live-list.ts';
import { enableSearch } from './search.ts';

/** The theme is the system's until the button is pressed. */
function enableThemeButton(): void {
  const button = find('#theme');
  const scheme = find<HTMLMetaElement>('[name=color-scheme]');
  const system = window.matchMedia('(prefers-color-scheme: dark)');
  const isDark = (): boolean => (scheme.content === 'light dark' ? system.matches : scheme.content === 'dark');
  const show = (): void => button.setAttribute('aria-pressed', String(isDark()));
  button.addEventListener('click', () => {
    scheme.content = isDark() ? 'light' : 'dark';
    show();
  });
  system.addEventListener('change', show);
  show();
}

/** A link from a section to its pages sets their filter. Where that lacks the section, it has no need of it. */
function enableSectionLinks(): void {
  document.addEventListener('click', ({ target }) => {
    if (!(target instanceof HTMLElement) || target.dataset.section === undefined) return;
    const filter = document.querySelector<HTMLSelectElement>('#pages select');
    if (!filter) return;
    filter.value = target.dataset.section;
    if (filter.selectedIndex < 0) filter.value = '';
    filter.dispatchEvent(new Event('change', { bubbles: true }));
  });
}

function markCurrentSection(): void {
  const links = findAll<HTMLAnchorElement>('nav a');
  const inView = new Set<Element>();
  const observer = new IntersectionObserver(
    (changes) => {
      for (const { target, isIntersecting } of changes) inView[isIntersecting ? 'add' : 'delete'](target);
      const current = links.find(({ hash }) => inView.has(find(hash)));
      for (const link of links) link.setAttribute('aria-current', String(link === current));
    },
    { rootMargin: '-120px 0px 0px 0px' },
  );
  for (const section of findAll('section')) observer.observe(section);
}

enableSearch(findAll('.list').map((element) => new LiveList(element)));
enableSectionLinks();
enableThemeButton();
markCurrentSection();
document.body.classList.add('live');
