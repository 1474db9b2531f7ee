export type Query = Record<string, string | number | null | undefined>;

function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  // A path reads better in an address, and needs no escape there.
  const text = String(new URLSearchParams(Object.fromEntries(given))).replace(/%2F|%3A/g, decodeURIComponent);
  return text ? `${path}?${text}` : path;
}

/** The address of one of a site's screens. Under `/api`, it is that of its data. */
export const sitePath = (site: string, screen = '', query?: Query): string =>
  withQuery(`/sites/${encodeURIComponent(site)}${screen && `/${screen}`}`, query);

/** All that says which view is shown stands in the address. */
export const currentQuery = (): Record<string, string> => Object.fromEntries(new URLSearchParams(location.search));

export function currentScreen(): { site?: string; screen: string } {
  const [, , site, screen = ''] = location.pathname.split('/');
  try {
    return { site: site ? decodeURIComponent(site) : undefined, screen };
  } catch {
    return { site, screen };
  }
}

export function go(address: string, { replace = false } = {}): void {
  const isElsewhere = new URL(address, location.href).pathname !== location.pathname;
  history[replace ? 'replaceState' : 'pushState'](null, '', address);
  if (isElsewhere) scrollTo(0, 0);
  dispatchEvent(new PopStateEvent('popstate'));
}

/** The same view with some of its query changed, from its first row. */
export const narrowedTo = (changes: Query): string =>
  withQuery(location.pathname, { ...currentQuery(), offset: null, ...changes });

/** The console's own links change the view in place, and a site's open beside it. */
export function followLinks(): void {
  document.addEventListener('click', (event) => {
    const link = event.target instanceof Element ? event.target.closest('a') : null;
    if (!link || link.hasAttribute('download') || link.getAttribute('href')?.startsWith('#')) return;
    if (link.origin !== location.origin) return void Object.assign(link, { target: '_blank', rel: 'noreferrer' });
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(link.pathname + link.search);
  });
}
