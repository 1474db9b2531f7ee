import { find } from './find.ts';

// The view is kept in the fragment, as in `#dead?q=law&section=/hr/`. A query would spoil a signed link to the file.

export interface Address {
  anchor: string;
  params: URLSearchParams;
}

function parse(hash: string): Address {
  const [, anchor = '', params] = /^#?([^?]*)\??(.*)/s.exec(hash) ?? [];
  return { anchor, params: new URLSearchParams(params) };
}

function format({ anchor, params }: Address): string {
  return `#${anchor}${params.size > 0 ? `?${String(params).replaceAll('%2F', '/')}` : ''}`;
}

export class PageAddress {
  #current = parse(window.location.hash);
  #lastChanged = '';

  constructor(private readonly show: (params: URLSearchParams) => void) {}

  /** Shows the view that the address names, now and whenever it changes. */
  follow(): void {
    window.addEventListener('popstate', () => {
      this.#current = parse(window.location.hash);
      this.#lastChanged = '';
      this.show(this.#current.params);
    });
    document.addEventListener('click', (event) => this.#click(event));
    if (this.#current.params.size === 0) return;
    this.show(this.#current.params);
    document.getElementById(this.#current.anchor)?.scrollIntoView();
  }

  /** `anchor` is the part of the page that the reader is at. Typing a search is one step back, and not one a letter. */
  set(key: string, value: string, anchor = ''): void {
    const params = new URLSearchParams(this.#current.params);
    if ((params.get(key) ?? '') === value) return;
    if (value === '') params.delete(key);
    else params.set(key, value);
    this.#go({ anchor, params }, key === 'q' && this.#lastChanged === key);
    this.#lastChanged = key;
    if (anchor === '') window.scrollTo(0, 0);
  }

  /** A link within the page keeps the view, unless it has a `?` and so names its own. */
  #click(event: MouseEvent): void {
    const href = (event.target as Element).closest('a[href^="#"]')?.getAttribute('href');
    if (!href || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const { anchor, params } = parse(href);
    this.#go({ anchor, params: href.includes('?') ? params : this.#current.params }, false);
    this.#lastChanged = '';
    const target = document.querySelector<HTMLElement>(`#${anchor}:not([hidden])`) ?? find('main');
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  }

  #go(address: Address, replaces: boolean): void {
    this.#current = address;
    try {
      window.history[replaces ? 'replaceState' : 'pushState'](null, '', format(address));
    } catch {
      // A mail program's preview has no address of its own to change.
    }
    this.show(address.params);
  }
}
