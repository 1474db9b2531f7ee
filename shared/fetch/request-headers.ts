import type { Secrets, Settings } from '../settings/settings.ts';
import type { Secret } from '../url/redactor.ts';
import { PLACEHOLDER } from '../url/secret-params.ts';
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
 * Whether a URL that holds a secret is requested with it. A secret goes to its own origin and to a host that a start URL
 * moved to; never to another start URL's, nor from https to http. An ordinary word goes wherever the site links it.
 */
export function mayBeSent(secret: Secret, url: string, isSite: boolean, { urls }: Settings): boolean {
  const { origin, isOrdinary, placeholder } = secret;
  const isStart = (one: string): boolean => urls.some((start) => twinOrigins(originOf(start)).includes(originOf(one)));
  if (isOrdinary || (origin !== '' && twinOrigins(origin).includes(originOf(url)))) return true;
  if (origin === '') return isSite && isStart(url);
  // A log-in service hands its cookie on to the site that sent the crawl there.
  const isHandedOn = !isStart(origin) && !PLACEHOLDER.test(placeholder);
  return isSite && (!isStart(url) || isHandedOn) && (url.startsWith('https:') || origin.startsWith('http:'));
}
