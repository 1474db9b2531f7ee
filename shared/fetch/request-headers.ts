import type { Secrets, Settings } from '../settings/settings.ts';
import { PLACEHOLDER, withSecrets } from '../url/secret-params.ts';
import { literalAddress, originOf } from '../url/url-parts.ts';
import { ACCEPT_ENCODING } from './unpack.ts';

/** A browser's. Some servers fail without the header, and on `*`. */
export const ACCEPT_LANGUAGE = 'en-US,en;q=0.9';

/** An origin with its https and `www.` twins. An https origin has no http twin: that would send secrets in clear. */
export function twinOrigins(origin: string): string[] {
  const { protocol, host, hostname } = new URL(origin);
  const otherName = host.startsWith('www.') ? host.slice(4) : `www.${host}`;
  const hosts = literalAddress(hostname) ? [host] : [host, otherName];
  return [...new Set([protocol, 'https:'])].flatMap((scheme) => hosts.map((name) => `${scheme}//${name}`));
}

/** Gives the headers for a request to an origin. Only the start URLs' origins and their twins get the secrets. */
export function requestHeaders(settings: Settings, secrets: Secrets): (origin: string) => Record<string, string> {
  const common = {
    'user-agent': settings.userAgent,
    accept: 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
    'accept-language': ACCEPT_LANGUAGE,
    'accept-encoding': ACCEPT_ENCODING,
  };
  const trusted = new Map<string, Record<string, string>>();
  for (const origin of new Set(settings.urls.map((url) => new URL(url).origin))) {
    for (const twin of twinOrigins(origin)) {
      const login = secrets.logins[twin] ?? secrets.logins[origin];
      trusted.set(twin, {
        ...common,
        ...trusted.get(twin),
        ...(login && { authorization: login }),
        ...secrets.headers,
      });
    }
  }
  return (origin) => trusted.get(origin) ?? common;
}

/**
 * A URL as it is requested, with secret parameters in the place of their placeholders. A secret goes to
 * its own origin and to a host that a start URL moved to; never to another start URL's, nor from https to http.
 */
export function urlToRequest(url: URL, { urls }: Settings, { params }: Secrets, isSite = true): URL {
  if (params.length === 0 || !PLACEHOLDER.test(url.href)) return url;
  const isTwinOf = (origin: string): boolean => twinOrigins(origin).includes(url.origin);
  const hasMoved = isSite && !urls.map(originOf).some(isTwinOf);
  const owed = params.filter(({ origin }) =>
    hasMoved ? url.protocol === 'https:' || origin.startsWith('http:') : isTwinOf(origin),
  );
  return new URL(withSecrets(url.href, owed));
}
