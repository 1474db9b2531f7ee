import { PageAddress } from './address.ts';
import { find, findAll } from './find.ts';
import { LiveList } from './live-list.ts';
import { PageView } from './page-view.ts';

const TYPING_PAUSE_MS = 120;

function enableSearch(address: PageAddress): void {
  const box = find<HTMLInputElement>('#search');
  let timer = 0;
  function search(): void {
    window.clearTimeout(timer);
    address.set('q', box.value.trim());
  }
  box.addEventListener('input', () => {
    window.clearTimeout(timer);
    timer = window.setTimeout(search, TYPING_PAUSE_MS);
  });
  box.addEventListener('blur', search);
  document.addEventListener('keydown', (event) => {
    if (event.key === 'Escape' && event.target === box) {
      box.value = '';
      search();
    }
    // In a list of sections, a slash is the first letter to type.
    if (event.key !== '/' || (event.target as Element).matches('input, select') || event.ctrlKey || event.metaKey)
      return;
    event.preventDefault();
    box.select();
    box.focus();
  });
}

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

const address = new PageAddress((params) => view.show(params));
const view = new PageView(findAll('.list').map((element) => new LiveList(element, address)));
for (const select of findAll<HTMLSelectElement>('.scope'))
  select.addEventListener('change', () => address.set(select.name, select.value));
enableSearch(address);
enableThemeButton();
markCurrentSection();
document.body.classList.add('live');
address.follow();
