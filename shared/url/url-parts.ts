import { isIPv4, isIPv6 } from 'node:net';

// These take serialised http(s) URLs without user name or fragment, and are much cheaper than parsing them again.

function pathStart(url: string): number {
  const slash = url.indexOf('/', 8);
  return slash < 0 ? url.length : slash;
}

export function originOf(url: string): string {
  return url.slice(0, pathStart(url));
}

/** The name, and the port unless it is the default. */
export function hostOf(url: string): string {
  return url.slice(url.indexOf('//') + 2, pathStart(url));
}

/** Path and query. */
export function targetOf(url: string): string {
  return url.slice(pathStart(url));
}

export function pathOf(url: string): string {
  const query = url.indexOf('?');
  return url.slice(pathStart(url), query < 0 ? undefined : query);
}

/** With its `?`, or empty. */
export function queryOf(url: string): string {
  const query = url.indexOf('?');
  return query < 0 ? '' : url.slice(query);
}

export function withoutWww(host: string): string {
  return host.replace(/^www\./, '');
}

/** The address in a URL's host name, if it is a literal one. */
export function literalAddress(hostname: string): string | null {
  // Node's pattern for IPv6 takes milliseconds to compile.
  const bare = hostname.startsWith('[') ? hostname.slice(1, -1) : hostname;
  return (bare.includes(':') ? isIPv6(bare) : isIPv4(bare)) ? bare : null;
}
