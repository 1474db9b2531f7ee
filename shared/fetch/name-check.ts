import type { Clock } from '../model/clock.ts';
import { literalAddress } from '../url/url-parts.ts';
import { addressesOf } from './names.ts';

/** A name that exists for as long as DNS does. It is looked up, never requested. */
const LASTING_NAME = 'a.root-servers.net';
const FRESH_MS = 5000;

/** RFC 6761, 6.4: no name server needs to be asked about these. */
export function neverExists(hostname: string): boolean {
  return /\.invalid\.?$/.test(hostname);
}

/**
 * Makes a test of whether names resolve at all. Without a network some systems say "no such host" of every name, so
 * that answer is believed only while a name that is known to exist can be found.
 */
export function nameCheck(siteOrigins: () => string[], clock: Clock): () => Promise<boolean> {
  let last = { at: Number.NEGATIVE_INFINITY, result: Promise.resolve(true) };
  const anyResolves = async (): Promise<boolean> => {
    const siteNames = siteOrigins().map((origin) => new URL(origin).hostname);
    const fromDns = siteNames.filter(
      (name) => name.includes('.') && !literalAddress(name) && !/\.local(host)?$/.test(name),
    );
    for (const name of [...fromDns.slice(0, 1), LASTING_NAME]) {
      if ((await addressesOf(name)).length > 0) return true;
    }
    return false;
  };
  return () => {
    if (clock.elapsed() - last.at > FRESH_MS) last = { at: clock.elapsed(), result: anyResolves() };
    return last.result;
  };
}
