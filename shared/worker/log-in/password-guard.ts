import { environmentsProxies } from '../../fetch/connections/proxy-variables.ts';
import { addressesOf } from '../../fetch/names.ts';
import { twinOrigins } from '../../fetch/request-headers.ts';
import { CensusError } from '../../model/census-error.ts';
import { isPublicAddress } from '../../url/public-address.ts';
import { literalAddress } from '../../url/url-parts.ts';

/** Whether a URL is on one of these sites, or on its https or `www.` twin. */
export const isOnSites = (url: URL, sites: URL[]): boolean =>
  sites.some(({ origin }) => twinOrigins(origin).includes(url.origin));

/** `hosts` has the addresses of each host that would see the password in clear. One without any may be anywhere. */
export function staysPrivate(hosts: string[][]): boolean {
  return hosts.every((addresses) => addresses.length > 0 && !addresses.some(isPublicAddress));
}

/** Throws a `CensusError` unless the form on `page` may send a password to `action`. */
export async function checkDestination(page: URL, action: URL): Promise<void> {
  if (!isOnSites(action, [page]))
    throw new CensusError(`The form goes to ${action.protocol}//${action.host}, which is not its own site.`);
  if (action.protocol === 'https:') return;
  const hosts = [action, environmentsProxies()(action)].flatMap((url) => url?.hostname ?? []);
  if (!staysPrivate(await Promise.all(hosts.map((host) => addressesOf(literalAddress(host) ?? host)))))
    throw new CensusError('The form goes over plain http to an address that is not private. Give its https address.');
}
