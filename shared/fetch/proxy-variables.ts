import { type Agent, type Dispatcher, EnvHttpProxyAgent, type ProxyAgent } from 'undici';
import { CensusError } from '../model/census-error.ts';

/** Lower case wins, as with curl. An empty variable is an unset one: CI systems set many that way. */
function variable(name: string): string {
  return process.env[name]?.trim() || process.env[name.toUpperCase()]?.trim() || '';
}

export function hasProxy(): boolean {
  return Boolean(variable('http_proxy') || variable('https_proxy'));
}

/** Sends each request through the proxy that the environment names for it, if any. */
export function proxyAgent(options: Agent.Options & Pick<ProxyAgent.Options, 'proxyTls' | 'proxyTunnel'>): Dispatcher {
  // As with curl, a proxy may be named without a scheme.
  const proxy = (name: string): string => variable(name).replace(/^(?!\w+:\/\/|$)/, 'http://');
  try {
    const proxies = { httpProxy: proxy('http_proxy'), httpsProxy: proxy('https_proxy'), noProxy: variable('no_proxy') };
    return new EnvHttpProxyAgent({ ...options, ...proxies });
  } catch {
    throw new CensusError('HTTP_PROXY or HTTPS_PROXY is not a proxy URL.');
  }
}
