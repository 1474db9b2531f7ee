import { serveForked } from './forked-server.ts';
import type { ServedSite } from './served-site.ts';

/** A tree of pages with two links to other hosts each. One page in 20 has a dead one. */
export interface EverydaySite {
  pages: number;
  delayMs: number;
  /** Other hosts that answer, and how long they take. */
  hosts: number;
  otherDelayMs: number;
  /** Further pages, which answer 500. */
  failingPages: number;
  /** Further hosts, which take a connection and never answer. */
  silentHosts: number;
}

/** Its log leaves out the other hosts. They need all of 127.0.0.0/8 to be loopback, as it is on Linux. */
export const serveEveryday = (site: EverydaySite): Promise<ServedSite> =>
  serveForked(new URL('everyday-server.ts', import.meta.url), site);
