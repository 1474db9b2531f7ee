import { hash, randomBytes, timingSafeEqual } from 'node:crypto';
import { isIPv6 } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import type { SiteRecord } from '../service/sites/site-record.ts';
import { isLoopback } from '../url/loopback.ts';

/** Who is asking: whoever has the console's token, or else one owner of one site. */
export type Viewer = { owner?: undefined; site?: undefined } | { owner: string; site: string };

const EVERYWHERE = ['0.0.0.0', '::'];

export const newToken = (): string => randomBytes(24).toString('base64url');
export const digestOf = (token: string): string => hash('sha256', token);

/** It names its site, so that one record is all that has to be looked at. */
export const newOwnerToken = (site: string): string => `${Buffer.from(site).toString('base64url')}~${newToken()}`;

const matches = (token: string, digest: string): boolean =>
  digest.length === 64 && timingSafeEqual(Buffer.from(digestOf(token)), Buffer.from(digest, 'latin1'));

/** `null` for a stranger. */
export async function viewerOf(
  authorization: string | undefined,
  consoleToken: string,
  findSite: (name: string) => Promise<SiteRecord | null>,
): Promise<Viewer | null> {
  const token = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1] ?? '';
  if (matches(token, digestOf(consoleToken))) return {};
  const named = /^([\w-]+)~[\w-]+$/.exec(token)?.[1];
  const site = named && (await findSite(Buffer.from(named, 'base64url').toString()));
  const [owner] = (site && Object.entries(site.ownerLinks).find(([, digest]) => matches(token, digest))) || [];
  return site && owner !== undefined ? { owner, site: site.name } : null;
}

const inUrl = (host: string): string => (isIPv6(host) ? `[${host}]` : host);

/**
 * The origins under which a console that listens on `host` is reached, the best one first. A page of any other name
 * that comes to resolve to this machine is kept out by them.
 */
export function ownOrigins(host: string, port: number): string[] {
  const addresses = Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address));
  const local = isLoopback(new URL(`http://${inUrl(host)}`)) ? ['localhost', '127.0.0.1', '::1'] : [];
  const names = EVERYWHERE.includes(host) ? [hostname(), 'localhost', ...addresses, host] : [host, ...local];
  return names.flatMap((name) => URL.parse(`http://${inUrl(name)}:${port}`)?.origin ?? []);
}
