import { CensusError } from '../../model/census-error.ts';

/** The proxy that a URL is requested through, if any. */
export type ProxyChoice = (url: URL) => URL | null;

/** Lower case wins, as with curl. An empty variable is an unset one: CI systems set many that way. */
function variable(name: string): string {
  return process.env[name]?.trim() || process.env[name.toUpperCase()]?.trim() || '';
}

function namedProxy(name: string): URL | null {
  const value = variable(name);
  if (value === '') return null;
  // As with curl, a proxy may be named without a scheme.
  const proxy = URL.parse(value.replace(/^(?!\w+:\/\/)/, 'http://'));
  if (proxy && /^(https?|socks5?h?):$/.test(proxy.protocol)) return proxy;
  throw new CensusError('HTTP_PROXY or HTTPS_PROXY is not a proxy URL.');
}

export function portOf({ port, protocol }: URL): number {
  return Number(port) || ({ 'http:': 80, 'https:': 443 }[protocol] ?? 1080);
}

/** What the environment says. An entry of `NO_PROXY` covers a host and its subdomains, on any port or the one it names. */
export function environmentsProxies(): ProxyChoice {
  const forHttp = namedProxy('http_proxy');
  const forHttps = namedProxy('https_proxy') ?? forHttp;
  const entries: string[] =
    variable('no_proxy')
      .toLowerCase()
      .match(/[^,\s]+/g) ?? [];
  const exempt = entries.map((entry) => entry.replace(/^(\*?\.)?/, '.'));
  if (!forHttps || entries.includes('*')) return () => null;
  return (url) => {
    const names = [`.${url.hostname}`, `.${url.hostname}:${portOf(url)}`];
    if (exempt.some((ending) => names.some((name) => name.endsWith(ending)))) return null;
    return url.protocol === 'https:' ? forHttps : forHttp;
  };
}
