// A route is a page of a single-page app whose name stands after `#/` or `#!`. It is the only URL with a hash.

export function withoutHash(url: string): string {
  const hash = url.indexOf('#');
  return hash < 0 ? url : url.slice(0, hash);
}

/** The route that a fragment names, without its `#`, its query and its own fragment. Empty for the page itself. */
export function routeOf(fragment: string): string {
  if (fragment[0] !== '/' && fragment[0] !== '!') return '';
  return /^(?!!?\/?(?:[?#]|$))[/!][^?#]*/.exec(fragment)?.[0] ?? '';
}

/** An address bar's URL as the census names it. */
export function pageAt(location: string): string {
  const page = withoutHash(location);
  const route = routeOf(location.slice(page.length + 1));
  return route === '' ? page : `${page}#${route}`;
}
