import { isPublicAddress } from '../../url/public-address.ts';
import { hostOf, literalAddress } from '../../url/url-parts.ts';
import type { JoinedCrawl } from '../rule.ts';
import { advice, remark } from './advice.ts';

const LOOPBACK_ADDRESS = /^127(\.\d+){3}$/;
const OWN_COMPUTER = /^((.+\.)?localhost|0\.0\.0\.0|\[::1?\])$/;
/** RFC 6762, RFC 8375, and the name that ICANN keeps for private use. */
const PRIVATE_NAME = /\.(local|home\.arpa|internal)$/;

const hostnameOf = (url: string): string => hostOf(url).replace(/\.?(:\d+)?$/, '');
const isOwnComputer = (name: string): boolean => LOOPBACK_ADDRESS.test(name) || OWN_COMPUTER.test(name);

function isPrivate(name: string): boolean {
  const address = literalAddress(name);
  return address ? !isPublicAddress(address) : PRIVATE_NAME.test(name);
}

/** `null` if whoever can reach the site can reach this host too. */
function whereLocal(name: string, { startUrl, mayReachIntranet }: JoinedCrawl): string | null {
  if (!isOwnComputer(name) && !isPrivate(name)) return null;
  const site = hostnameOf(startUrl);
  if (name === site || (LOOPBACK_ADDRESS.test(name) && LOOPBACK_ADDRESS.test(site))) return null;
  if (isOwnComputer(name)) return "the visitor's own computer";
  // A site on this computer is a preview of a public one.
  return mayReachIntranet && !isOwnComputer(site) ? null : 'a private network';
}

export const localLink = advice({
  id: 'local-link',
  wording: {
    title: 'Local links',
    lead: "These lead to localhost or a private network. They may work for the author, but not for the site's visitors.",
    noun: 'local link',
  },
  checkUrl(crawl, number) {
    if (!crawl.isLinked(number)) return null;
    for (const hop of crawl.hops(number)) {
      const where = crawl.isSite(hop) ? null : whereLocal(hostnameOf(crawl.url(hop)), crawl);
      if (where) return remark(crawl.url(number), `It leads to ${hostOf(crawl.url(hop))}, on ${where}.`);
    }
    return null;
  },
});
